"""What version 2 tells the encoder beside the features of version 1."""

import numpy as np
from numpy.typing import NDArray

from adagm.text.features import Floats
from adagm.text.v2.words import Mark

CASE = Mark.CAPITALISED | Mark.CAPITALS | Mark.MIXED_CASE
_MARKS = Mark.CAPITALISED, Mark.CAPITALS, Mark.MIXED_CASE, Mark.STOP
_TAGS, _SPELT_OUT = 2 * Mark.WORD.value, 4 * Mark.WORD.value
_COLUMNS = (np.arange(2 * _SPELT_OUT)[:, None] & [*_MARKS, _TAGS, _SPELT_OUT] > 0).astype(
    np.float32
)
MARK_FEATURES: int = _COLUMNS.shape[1]


def mark_features(marks: NDArray[np.int64], tags: bool, spelt_out: bool) -> Floats:
    """Each word's case; whether `tags` are wanted; whether all words are `spelt_out` in pieces."""
    return _COLUMNS.take(marks + (_TAGS * tags + _SPELT_OUT * spelt_out), axis=0)
