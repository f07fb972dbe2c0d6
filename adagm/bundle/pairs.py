"""How often authors list two phrases together.

A network this small cannot remember a million pairs, and they are good evidence for absent phrases.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from adagm.bundle.index import HashIndex
from adagm.text.features import Hashes

_MIXER = np.uint64(0xBF58476D1CE4E5B9)


@dataclass(frozen=True)
class Pairs:
    keys: NDArray[np.uint32]
    """The first is a blank. One unseen pair in about 3,000 has the key of a seen one."""
    counts: NDArray[np.uint8]
    """Documents, capped at 255."""

    @classmethod
    def none(cls) -> Self:
        return cls(np.zeros(1, np.uint32), np.zeros(1, np.uint8))

    def with_lists(self, lists: list[Hashes]) -> Self:
        """These pairs, and those within each list of distinct phrases."""
        new = [_keys(phrases, phrases)[np.tri(len(phrases), k=-1, dtype=bool)] for phrases in lists]
        keys, inverse = np.unique(np.concatenate([self.keys, *new]), return_inverse=True)
        counts = np.bincount(inverse[len(self.keys) :], minlength=len(keys))
        counts[inverse[: len(self.keys)]] += self.counts
        return type(self)(keys, np.minimum(counts, np.iinfo(np.uint8).max).astype(np.uint8))

    def together(self, phrases: Hashes, partners: Hashes) -> NDArray[np.uint8]:
        """[phrases, partners]: how many list both. Each phrase may have a row of its own."""
        counts: NDArray[np.uint8] = self.counts.take(self._index.find(_keys(phrases, partners)))
        return counts

    @cached_property
    def _index(self) -> HashIndex:
        return HashIndex(self.keys)


def _keys(phrases: Hashes, partners: Hashes) -> NDArray[np.uint32]:
    """A sum, so that order does not matter."""
    return ((_mixed(phrases)[:, None] + _mixed(partners)) >> np.uint64(32)).astype(np.uint32)


def _mixed(hashes: Hashes) -> Hashes:
    """Phrase hashes are linear in their words: "a b" and "c d" would sum to "a d" and "c b"."""
    mixed: Hashes = (hashes ^ (hashes >> np.uint64(29))) * _MIXER
    return mixed
