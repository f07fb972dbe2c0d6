"""A small network that turns the evidence for a phrase into the chance that an author lists it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import load_file, save

from adagm.bundle.phrasebook import Phrasebook
from adagm.ranking.candidates import Candidate
from adagm.ranking.evidence import COLUMNS, gather_evidence
from adagm.results import Style
from adagm.runtime.arithmetic import by_rows, chances
from adagm.text.features import Floats
from adagm.text.windows import Window

_FORMAT_1 = """
    log_prob rank mass_of_longer mass_of_shorter one_word two_words many_words words_in_text
    in_phrasebook window_length top_log_prob present occurrences in_lead first_place last_place
    free_before free_after bracketed times_listed times_used listed_share listed_with_others
"""


class Candidates(NamedTuple):
    """One window's, likeliest first."""

    window: Window
    phrases: Sequence[Candidate] = ()
    evidence: Floats = np.zeros((0, len(COLUMNS)), np.float32)
    scores: Sequence[float] = ()


@dataclass(frozen=True)
class Ranker:
    weights: Mapping[str, Floats]

    def rank(
        self,
        phrases: Sequence[Sequence[Candidate]],
        windows: Sequence[Window],
        styles: Sequence[Style],
        book: Phrasebook,
    ) -> list[Candidates]:
        evidence = gather_evidence(phrases, windows, styles, book)
        scores, edges = self.scores(evidence).tolist(), accumulate(map(len, phrases), initial=0)
        return [
            Candidates(window, each, evidence[start:end], scores[start:end])
            for window, each, (start, end) in zip(windows, phrases, pairwise(edges), strict=True)
        ]

    def scores(self, evidence: Floats) -> Floats:
        w = self.weights
        hidden = np.tanh(by_rows(evidence, w["hidden_weight"]) + w["hidden_bias"])
        logits = hidden @ w["output_weight"] + evidence @ w["direct_weight"] + w["output_bias"]
        return chances(logits)

    def save(self, path: Path) -> None:
        path.write_bytes(save(dict(self.weights), {"columns": " ".join(COLUMNS)}))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Evidence that the stored ranker has not met counts for nothing."""
        with safe_open(path, "np") as file:
            weights, stored = (
                load_file(path),
                (file.metadata() or {}).get("columns", _FORMAT_1).split(),
            )
        rows = np.array([[name == each for each in stored] for name in COLUMNS], np.float32)
        return cls(weights | {n: rows @ weights[n] for n in ("hidden_weight", "direct_weight")})
