"""What the training corpus knows about phrases: how often each is used, listed, and how spelt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from adagm.bundle.index import HashIndex
from adagm.bundle.pairs import Pairs
from adagm.results import Style
from adagm.text.features import Floats, Hashes

MIN_LISTED = 2
"""A phrase that fewer documents list is unknown."""
_SPREAD = (1 << 32) + 1


def shelf(language: str, style: Style) -> int:
    """Added to a phrase's hash, so that each language and style has entries of its own."""
    name = f"{language} {style}"
    return 0 if name == "en keyphrases" else crc32(name.encode()) * _SPREAD


@dataclass(frozen=True)
class Phrasebook:
    hashes: Hashes
    """Sorted, and never empty: the first entry is a blank that unknown phrases map to."""
    counts: NDArray[np.uint16]
    """Documents that [list it, contain it, do both], capped at 65,535."""
    spellings: Sequence[str]
    pairs: Pairs = field(default_factory=Pairs.none)

    def find(self, hashes: Hashes) -> NDArray[np.int32]:
        """Each phrase's entry, or 0."""
        return self._index.find(hashes)

    def describe(self, hashes: Hashes, shelf: int = 0, own_labels: Hashes | None = None) -> Floats:
        """Each phrase's `keyphraseness`.

        A training document passes the hashes of its `own_labels`. It is then taken out of the
        counts, which would otherwise give its labels away.
        """
        hashes = hashes + np.uint64(shelf)
        entries = self.find(hashes)
        if own_labels is None:
            return self.keyphraseness.take(entries, axis=0)
        listed = (hashes[:, None] == own_labels).any(axis=1)
        own = np.stack([listed, np.ones_like(listed), listed], axis=1)
        return _scaled(np.maximum(self.counts[entries].astype(np.float32) - own, 0))

    @cached_property
    def keyphraseness(self) -> Floats:
        """The counts as network inputs of about unit scale."""
        return _scaled(self.counts.astype(np.float32))

    @cached_property
    def _index(self) -> HashIndex:
        return HashIndex(self.hashes)


def _scaled(counts: Floats) -> Floats:
    counts = counts * (counts[:, :1] >= MIN_LISTED)
    values = np.log1p(counts) * np.float32(0.25)
    values[:, 2] = 2 * np.sqrt(counts[:, 2] / (counts[:, 1] + 2))
    return values
