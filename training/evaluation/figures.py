"""The paper's measures over judged documents."""

from collections.abc import Sequence

import numpy as np

from training.evaluation.protocol import Judged


def figures(documents: Sequence[Judged]) -> dict[str, float]:
    """Means are over all documents, also those with no label of a kind."""
    f1s = {
        f"{kind}_f1@{k or 'M'}": f1(documents, kind == "present", k)
        for kind in ("present", "absent")
        for k in (5, None)
    }
    repeats = [1 - len(set(d.returned)) / len(d.returned) if d.returned else 0 for d in documents]
    return f1s | {
        "phrases": float(np.mean([len(d.predicted) for d in documents])),
        "count_mae": float(np.mean([abs(len(d.predicted) - len(d.labels)) for d in documents])),
        "dup_ratio": float(np.mean(repeats)),
    }


def f1(documents: Sequence[Judged], present: bool, k: int | None) -> float:
    """F1 of mean precision and mean recall. A list shorter than `k` is padded with misses."""
    precision = recall = 0.0
    for document in documents:
        predicted, labels = document.of_kind(present)
        hits = len(labels.intersection(predicted[:k]))
        if hits:
            precision += hits / (k or len(predicted))
            recall += hits / len(labels)
    return 2 * precision * recall / (precision + recall) / len(documents) if recall else 0.0
