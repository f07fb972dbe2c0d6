"""Both papers' measures over judged documents, and how far each can be trusted."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from training.evaluation.protocol import Judged, Phrase

Values = NDArray[np.float64]
_RESAMPLES = 1000


def _ratio(part: Values, whole: Values) -> Values:
    return part / np.maximum(whole, 1e-12)


def _harmonic_mean(precision: Values, recall: Values) -> Values:
    return _ratio(2 * precision * recall, precision + recall)


class Measure(NamedTuple):
    """Each document gives two terms, and the figure combines their means over all documents."""

    terms: Callable[[Judged], tuple[float, float]]
    combine: Callable[[Values, Values], Values] = _ratio


def _f1(present: bool | None, k: int | None, document: Judged) -> tuple[float, float]:
    """A list shorter than `k` is padded with misses. A document without labels counts as zero."""
    predicted, labels = document.of_kind(present)
    hits = len(labels.intersection(predicted[:k]))
    return (hits / (k or len(predicted)), hits / len(labels)) if hits else (0, 0)


def _dup_ratio(document: Judged) -> tuple[float, float]:
    returned = document.returned
    return 1 - len(set(returned)) / len(returned) if returned else 0, 1


def _first_word_recall(document: Judged) -> tuple[float, float]:
    firsts = {phrase[0] for phrase in document.predicted}
    return sum(label[0] in firsts for label in document.labels), len(document.labels)


def _diversity(phrases: Collection[Phrase]) -> tuple[float, float]:
    return (len({phrase[0] for phrase in phrases}) / len(phrases), 1) if phrases else (0, 0)


_LABELS: dict[str, Callable[[Judged], set[Phrase]]] = {
    "": lambda d: set(d.labels),
    "one_word_": lambda d: {label for label in d.labels if len(label) == 1},
    "two_word_": lambda d: {label for label in d.labels if len(label) == 2},
    "long_": lambda d: {label for label in d.labels if len(label) > 2},
    "absent_": lambda d: set(d.labels - d.present),
    "long_absent_": lambda d: {label for label in d.labels - d.present if len(label) > 2},
}


def _recall(kind: str, k: int | None, document: Judged) -> tuple[float, float]:
    labels = _LABELS[kind](document)
    return len(labels.intersection(document.predicted[:k])), len(labels)


def _rouge_l(kind: str, document: Judged) -> tuple[float, float]:
    """Each label is matched with the prediction that is most like it."""
    labels = _LABELS[kind](document)
    best = (max((rouge_l(a, b) for b in document.predicted), default=0) for a in labels)
    return sum(best), len(labels)


def rouge_l(first: Phrase, second: Phrase) -> float:
    """The F1 of the longest common subsequence."""
    if set(first).isdisjoint(second):
        return 0.0
    above = [0] * (len(second) + 1)
    for word in first:
        row = [0]
        for index, other in enumerate(second):
            row.append(above[index] + 1 if word == other else max(row[-1], above[index + 1]))
        above = row
    return 2 * above[-1] / (len(first) + len(second))


USUAL = {
    **{
        f"{kind}_f1@{k or 'M'}": Measure(partial(_f1, kind == "present", k), _harmonic_mean)
        for kind in ("present", "absent")
        for k in (5, None)
    },
    "all_f1@M": Measure(partial(_f1, None, None), _harmonic_mean),
    "phrases": Measure(lambda d: (len(d.predicted), 1)),
    "count_mae": Measure(lambda d: (abs(len(d.predicted) - len(d.labels)), 1)),
    "dup_ratio": Measure(_dup_ratio),
}
ALL = USUAL | {
    "first_word_recall": Measure(_first_word_recall),
    **{
        f"{kind}recall@{k}": Measure(partial(_recall, kind, k))
        for kind in ("", "long_")
        for k in (10, 50)
    },
    **{f"{kind}recall@N": Measure(partial(_recall, kind, None)) for kind in _LABELS},
    **{
        f"{kind}rouge_l": Measure(partial(_rouge_l, kind))
        for kind in ("", "long_", "absent_", "long_absent_")
    },
    "diversity": Measure(lambda d: _diversity(d.predicted)),
    "label_diversity": Measure(lambda d: _diversity(d.labels)),
}


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    """With `low`, the 95% interval over resampled documents."""

    @classmethod
    def of(cls, values: Values) -> "Estimate":
        """From a figure for all documents, followed by one for each resample."""
        return cls(float(values[0]), *np.percentile(values[1:], (2.5, 97.5)).tolist())


def estimates(
    documents: Sequence[Judged], measures: Mapping[str, Measure] = USUAL
) -> dict[str, Estimate]:
    terms = np.array(
        [[measure.terms(d) for measure in measures.values()] for d in documents], float
    )
    means = resampled_means(terms)
    return {
        name: Estimate.of(measure.combine(*means[:, index].T))
        for index, (name, measure) in enumerate(measures.items())
    }


def resampled_means(terms: Values) -> Values:
    """Over the first axis, which is the documents: of them all, then of each resample."""
    random, count = np.random.default_rng(0), len(terms)
    draws = (
        np.bincount(random.integers(count, size=count), None, count) for _ in range(_RESAMPLES)
    )
    return np.array([terms.mean(0), *(np.tensordot(draw / count, terms, 1) for draw in draws)])
