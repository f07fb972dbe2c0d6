"""What the encoder is told about each token besides its embedding.

Nothing here depends on letter case, so text in capitals reads exactly like clean text.
"""

import numpy as np
from numpy.typing import NDArray

from adagm.text.phrasebook import Phrasebook, keyphraseness, ngram_hashes

_LONGEST = 4
_PER_NGRAM = 5
_PER_TOKEN = 7
FEATURES = _PER_TOKEN + _PER_NGRAM * (2 * _LONGEST - 1)


def token_features(
    stem_hashes: NDArray[np.uint32],
    joined: NDArray[np.bool_],
    lead_length: int,
    phrasebook: Phrasebook,
    own_labels: NDArray[np.uint64] | None = None,
) -> NDArray[np.float32]:
    """Describe each token's place, and the n-grams that start and end at it.

    A training document passes the hashes of its `own_labels`. It is then taken out of the
    phrasebook's counts, which would otherwise give its labels away.
    """
    length = len(stem_hashes)
    ngrams, first, inverse, frequency = np.unique(
        ngram_hashes(stem_hashes, _LONGEST).ravel(),
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    first %= length
    counts = phrasebook.counts[phrasebook.find(ngrams)].astype(np.float32)
    if own_labels is not None:
        listed = (ngrams[:, None] == own_labels).any(axis=1)
        counts = np.maximum(counts - np.stack([listed, np.ones_like(listed), listed], axis=1), 0)
    table = np.empty((len(ngrams), _PER_NGRAM), np.float32)
    table[:, 0] = np.log(frequency)
    table[:, 1] = first < lead_length
    table[:, 2:] = keyphraseness(counts)
    starting = table[inverse].reshape(_LONGEST, length, _PER_NGRAM)

    position, first_seen = np.arange(length), first[inverse[:length]]
    features = np.zeros((length, FEATURES), np.float32)
    features[:, 0] = joined
    features[:-1, 1] = joined[1:]
    features[:lead_length, 2] = 1
    features[:, 3] = np.log1p(position) / 3 - 1
    features[:, 4] = np.log1p(first_seen) / 3 - 1
    features[:, 5] = first_seen == position
    features[:, 6] = np.log(length) - 5
    column = _PER_TOKEN
    for n in range(_LONGEST):
        features[:, column : column + _PER_NGRAM] = starting[n]
        column += _PER_NGRAM
        if n:
            features[n:, column : column + _PER_NGRAM] = starting[n, :-n]
            column += _PER_NGRAM
    return features
