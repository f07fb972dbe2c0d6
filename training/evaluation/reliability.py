"""Do scores mean what they say?"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

BINS = 10


class Bin(NamedTuple):
    phrases: int
    mean_score: float
    share_listed: float


def reliability(scores: NDArray[Any], listed: NDArray[np.bool_]) -> list[Bin]:
    """Equal-width bins of the scores, without the empty ones."""
    bins = np.minimum((scores * BINS).astype(int), BINS - 1)
    members = [bins == index for index in np.unique(bins)]
    return [Bin(int(m.sum()), float(scores[m].mean()), float(listed[m].mean())) for m in members]


def calibration_error(scores: NDArray[Any], listed: NDArray[np.bool_]) -> float:
    gaps = (b.phrases * abs(b.mean_score - b.share_listed) for b in reliability(scores, listed))
    return sum(gaps) / max(len(scores), 1)
