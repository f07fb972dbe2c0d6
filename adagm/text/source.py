"""Windows as the arrays that the encoder takes.

The decoder chooses among *slots*. A unit that it can generate has its vocabulary id as its slot.
Any other unit of the window has `generated + p`, where p is the unit's first position.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

SPECIALS = ("<pad>", "<unk>", "<bok>", "<eok>")
PAD, UNKNOWN, BEGIN, END = range(len(SPECIALS))


class Source(NamedTuple):
    """One window, [tokens, ...], or a padded batch of them, [documents, tokens, ...]."""

    ids: NDArray[np.int64]
    slots: NDArray[np.int64]
    subwords: NDArray[np.int64]
    features: NDArray[np.float32]


def copy_slots(
    ids: NDArray[np.int64], first_positions: NDArray[np.int64], generated: int
) -> NDArray[np.int64]:
    return np.where((ids < generated) & (ids != UNKNOWN), ids, generated + first_positions)


def pad_sources(sources: Sequence[Source]) -> Source:
    return Source(*map(_pad, zip(*sources, strict=True)))


def _pad(arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
    if len(arrays) == 1:
        return arrays[0][None]
    shape = (len(arrays), max(map(len, arrays)), *arrays[0].shape[1:])
    padded = np.full(shape, PAD, arrays[0].dtype)
    for row, array in zip(padded, arrays, strict=True):
        row[: len(array)] = array
    return padded
