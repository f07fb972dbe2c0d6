"""What words mean, by a bundle's multilingual sub-word vectors, and which concepts mean alike."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

from adagm.bundle.manifest import WEIGHTS, Bundle
from adagm.bundle.pieces import Pieces
from adagm.runtime.arithmetic import by_rows
from adagm.text.features import Floats
from adagm.text.tokens import Word
from adagm.thesaurus.arrays import Lists, Rows, best

_TABLE = "encoder.details.pieces.table"
_COMMON_PIECES = 2000
"""Pieces are numbered by frequency, and the one of this number counts half."""
_TEXTS_AT_ONCE = 2000
_STEPS = 320
"""Of a stored unit vector's int8 to the unit. No component of one comes near 0.4."""
_SEARCHED = 1500
_ROUNDS, _SAMPLE_PER_CLUSTER = 5, 40


@dataclass(frozen=True)
class Embedder:
    pieces: Pieces
    table: NDArray[np.int8]

    @classmethod
    def of(cls, bundle: Bundle, pieces: Pieces | None) -> Self | None:
        if pieces is None:
            return None
        with safe_open(bundle.folder / WEIGHTS, "np") as file:
            return cls(pieces, file.get_tensor(_TABLE))

    def embed(self, texts: Sequence[Sequence[Word]]) -> Floats:
        """[texts, size]: unit vectors, or zeros for a text without words."""
        vectors = np.zeros((len(texts), self.table.shape[1]), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            some = texts[start : start + _TEXTS_AT_ONCE]
            sizes = np.array([len(words) for words in some])
            if len(filled := np.flatnonzero(sizes)):
                words = self.words([word.written.lower() for words in some for word in words])
                vectors[start + filled] = np.add.reduceat(words, (sizes.cumsum() - sizes)[filled])
        return unit(vectors)

    def words(self, words: Sequence[str]) -> Floats:
        pieces = self.pieces.of(words)
        weights = (pieces / (pieces + _COMMON_PIECES)).astype(np.float32)
        weights /= np.sqrt(np.maximum((pieces > 0).sum(1, keepdims=True), 1))
        vectors: Floats = (weights[:, None] @ self.table[pieces].astype(np.float32))[:, 0]
        return vectors


@dataclass(frozen=True)
class Meanings:
    """A vector for each concept. They are clustered, so that a search reads only a few of them."""

    vectors: NDArray[np.int8]
    centres: Floats
    members: Lists

    @classmethod
    def of(cls, vectors: NDArray[np.int8]) -> Self:
        count = math.isqrt(len(vectors)) if len(vectors) > _SEARCHED else 1
        picks = np.random.default_rng(0).permutation(len(vectors))[: count * _SAMPLE_PER_CLUSTER]
        sample = vectors[picks].astype(np.float32)
        centres = unit(sample[:count])
        for _ in range(_ROUNDS):
            np.add.at(centres, _nearest(sample, centres), sample)
            centres = unit(centres)
        homes = _nearest(vectors, centres)
        order = homes.argsort(kind="stable").astype(np.int32)
        return cls(vectors, centres, Lists(order, homes[order].searchsorted(np.arange(count + 1))))

    def __getitem__(self, concepts: NDArray[Any]) -> Floats:
        return np.asarray(self.vectors[concepts] / np.float32(_STEPS), np.float32)

    def near(self, queries: Floats, count: int) -> Rows:
        """About the `count` nearest concepts to each query."""
        ranks = np.argsort(-by_rows(queries, self.centres.T)).argsort()
        order = ranks.min(0).argsort(kind="stable")
        chosen = order[: self.members.sizes(order).cumsum().searchsorted(_SEARCHED) + 1]
        concepts = self.members.items[self.members.places(chosen)[0]]
        # Pair by pair: with large clusters, even one query's product would wake BLAS's threads.
        likeness = np.vecdot(queries[:, None], self.vectors[concepts].astype(np.float32))
        nearest: Rows = concepts[np.concatenate([best(row, count) for row in likeness])]
        return nearest


def unit(vectors: Floats) -> Floats:
    lengths: Floats = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def packed(vectors: Floats) -> NDArray[np.int8]:
    steps: Floats = np.rint(vectors * _STEPS)
    return steps.clip(-127, 127).astype(np.int8)


def _nearest(vectors: NDArray[Any], centres: Floats) -> NDArray[np.intp]:
    blocks = np.array_split(vectors, len(vectors) // _SEARCHED + 1)
    return np.concatenate([(block.astype(np.float32) @ centres.T).argmax(1) for block in blocks])
