"""What the encoder is told about each token besides its embedding."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Floats = NDArray[np.float32]

_LONGEST = 4
_PER_NGRAM = 5
_PER_TOKEN = 7
FEATURES = _PER_TOKEN + _PER_NGRAM * (2 * _LONGEST - 1)
_MULTIPLIER = 0x9E3779B97F4A7C15


def ngram_hashes(stem_hashes: NDArray[np.uint32], longest: int) -> Hashes:
    """Row n - 1 holds the hash of the n-gram that starts at each position (zero-padded)."""
    hashes = np.empty((longest, len(stem_hashes)), np.uint64)
    hashes[0] = stem_hashes
    for n in range(1, longest):
        np.multiply(hashes[n - 1], _MULTIPLIER, out=hashes[n])
        hashes[n, :-n] += hashes[0, n:]
    return hashes


def phrase_hash(stem_hashes: Sequence[int], shelf: int = 0) -> int:
    """One entry of `ngram_hashes`, without NumPy's cost for a call."""
    value = 0
    for stem_hash in stem_hashes:
        value = value * _MULTIPLIER + stem_hash
    return (value + shelf) & 0xFFFF_FFFF_FFFF_FFFF


def token_features(
    stem_hashes: NDArray[np.uint32],
    joined: NDArray[np.bool_],
    lead_length: int,
    keyphraseness: Callable[[Hashes], Floats],
) -> tuple[Floats, NDArray[np.int64]]:
    """Each token's place and the n-grams that start and end at it; and where its stem is first."""
    length = len(stem_hashes)
    hashes = ngram_hashes(stem_hashes, _LONGEST).ravel()
    order = hashes.argsort()  # np.unique, which sorts stably, takes four times as long
    hashes = hashes[order]
    is_new = np.ones(len(hashes) + 1, np.bool_)
    np.not_equal(hashes[1:], hashes[:-1], out=is_new[1:-1])
    edges = is_new.nonzero()[0]
    frequency, first = edges[1:] - edges[:-1], np.minimum.reduceat(order, edges[:-1]) % length
    ngrams = np.full(len(order) + 1, -1)
    ngrams[order] = np.arange(len(first)).repeat(frequency)

    table = np.zeros((len(first) + 1, _PER_NGRAM), np.float32)  # the last is for no n-gram
    table[:-1, 0] = np.log(frequency)
    table[:-1, 1] = first < lead_length
    table[:-1, 2:] = keyphraseness(hashes[edges[:-1]])
    places, around = _layout(length)
    first_seen = first[ngrams[:length]]
    features = np.concatenate(
        [places, table.take(ngrams[around], axis=0).reshape(length, -1)], axis=1
    )
    features[:, 0] = joined
    features[:-1, 1] = joined[1:]
    features[:lead_length, 2] = 1
    features[:, 4] = places[:, 3][first_seen]
    features[first_seen, 5] = 1
    return features, first_seen


@lru_cache(maxsize=512)
def _layout(length: int) -> tuple[Floats, NDArray[np.intp]]:
    """The features that follow from the length; and which n-grams start and end at each token."""
    position, places = np.arange(length), np.zeros((length, _PER_TOKEN), np.float32)
    places[:, 3] = np.log1p(position) / 3 - 1
    places[:, 6] = np.log(length) - 5
    around = [position]
    for n in range(1, _LONGEST):
        around += n * length + position, np.where(position >= n, n * length + position - n, -1)
    return places, np.column_stack(around)
