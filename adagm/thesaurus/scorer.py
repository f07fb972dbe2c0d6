"""From evidence to the chance that a cataloguer would assign a concept."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from adagm.runtime.arithmetic import by_rows, chances
from adagm.text.features import Floats
from adagm.thesaurus.arrays import Numbers, Strings

Columns = Mapping[str, Numbers]

_USUAL_CUT, _LOWEST_CUT, _SHARE_OF_BEST = 0.1, 0.04, 0.7
_FITTED_CONCEPTS = 80_000
_USUAL_LIKENESS = 0.25
_WEIGHTS = {
    "early": 2.0,
    "stands_free": 0.9,
    "qualified": -1.2,
    "times_listed": 1.2,
    "times_used": -1.3,
    "coverage": 0.4,
    "lead_coverage": 0.6,
    "phrase": 0.7,
    "phrase_stems": 2.0,
    "context_fit": 2.0,
    "sense_share": 0.7,
}
_WITH_VECTORS = -6.2, _WEIGHTS | {"like_phrases": 2.3, "like_lead": 0.4}
_WITHOUT_VECTORS = -5.5, _WEIGHTS | {"emphasis": 1.4}
_COMPARED = (
    *("untrained", "like_text", "like_lead", "like_phrases", "emphasis"),
    *("votes", "all_records", "like_its_records"),
)


def untrained_logits(columns: Columns, concepts: int) -> Numbers:
    """A logistic regression on a library's catalogue, adjusted for size on lists of news tags.

    The fewer the concepts, the likelier each, and the less often is a likeness mere chance.
    """
    bias, weights = _WITH_VECTORS if "like_text" in columns else _WITHOUT_VECTORS
    likeness = sum(columns.get(name, _USUAL_LIKENESS) for name in ("like_text", "like_phrases"))
    by_size = math.log(_FITTED_CONCEPTS / min(concepts, _FITTED_CONCEPTS)) * (0.1 + 0.3 * likeness)
    logits: Numbers = np.array([*weights.values()]) @ [columns[name] for name in weights]
    return logits + bias + by_size


def untrained_scores(columns: Columns, concepts: int) -> Numbers:
    """However prominent a word is, a sense that fits it worse than another is unlikely."""
    return chances(untrained_logits(columns, concepts)) * np.exp(columns["sense_lag"])


def untrained_cut(scores: Numbers) -> float:
    """Where nothing is sure, as when no label stands in the text, the best guesses pass."""
    return min(max(_SHARE_OF_BEST * float(scores.max(initial=0)), _LOWEST_CUT), _USUAL_CUT)


def with_context(columns: Columns, concepts: int) -> Columns:
    """What a trained scorer also reads: the untrained one's view, and how far the best is ahead."""
    columns = {**columns, "untrained": untrained_logits(columns, concepts)}
    compared = filter(columns.__contains__, _COMPARED)
    return columns | {f"best_{n}": np.full_like(columns[n], columns[n].max()) for n in compared}


@dataclass(frozen=True)
class Scorer:
    """The mean of a few small networks, which together are one with a wider hidden layer."""

    columns: Strings
    hidden_weight: Floats
    hidden_bias: Floats
    output_weight: Floats
    direct_weight: Floats
    bias: Floats
    cut: Floats
    """With this least score, lists are as long as the catalogue's."""

    def logits(self, columns: Columns) -> Numbers:
        values = np.array([columns[name] for name in self.columns.tolist()], np.float32).T
        hidden = np.maximum(by_rows(values, self.hidden_weight) + self.hidden_bias, 0)
        logits: Numbers = hidden @ self.output_weight + values @ self.direct_weight + self.bias
        return logits
