"""What the training corpus knows about phrases: how often each is used, listed, and how spelt."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from adagm.text.pairs import Pairs

MIN_LISTED = 2
"""A phrase that fewer documents list is unknown."""

_MULTIPLIER = 0x9E3779B97F4A7C15


def ngram_hashes(stem_hashes: NDArray[np.uint32], longest: int) -> NDArray[np.uint64]:
    """Row n - 1 holds the hash of the n-gram that starts at each position (zero-padded)."""
    length = len(stem_hashes)
    padded = np.zeros(length + longest, np.uint64)
    padded[:length] = stem_hashes
    hashes = np.empty((longest, length), np.uint64)
    hashes[0] = stem_hashes
    for n in range(1, longest):
        np.add(hashes[n - 1] * np.uint64(_MULTIPLIER), padded[n : n + length], out=hashes[n])
    return hashes


def phrase_hash(stem_hashes: Sequence[int]) -> int:
    """One entry of `ngram_hashes`, without NumPy's cost for a call."""
    value = 0
    for stem_hash in stem_hashes:
        value = (value * _MULTIPLIER + stem_hash) & 0xFFFF_FFFF_FFFF_FFFF
    return value


@dataclass(frozen=True)
class Phrasebook:
    hashes: NDArray[np.uint64]
    """Sorted, and never empty: the first entry is a blank that unknown phrases map to."""
    counts: NDArray[np.uint16]
    """Documents that [list it, contain it, do both], capped at 65,535."""
    spellings: Sequence[str]
    pairs: Pairs = field(default_factory=Pairs.none)

    def find(self, hashes: NDArray[np.uint64]) -> NDArray[np.intp]:
        """Each phrase's entry, or 0."""
        entries = self.hashes.searchsorted(hashes, side="right") - 1
        found: NDArray[np.intp] = entries * (self.hashes[entries] == hashes)
        return found


def keyphraseness(counts: NDArray[np.float32]) -> NDArray[np.float32]:
    """Rows of phrasebook counts as network inputs of about unit scale."""
    counts = counts * (counts[:, :1] >= MIN_LISTED)
    values = np.log1p(counts) * np.float32(0.25)
    values[:, 2] = 2 * np.sqrt(counts[:, 2] / (counts[:, 1] + 2))
    return values
