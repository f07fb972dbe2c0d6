"""AdaGM's adaptive beam search: the first words that pass a filter set the beam's width."""

from collections.abc import Sequence

import numpy as np

from adagm.decoding.beams import Beams, Decoded, Search
from adagm.decoding.step import Indices, Stepper


def adaptive(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    beams = Beams(model, searches)
    passed = filter_first_words(beams, searches)
    least = np.array([min(search.min_width, search.beam_size) for search in searches])
    return beams.search(np.maximum(passed, least) * (passed > 0))


def filter_first_words(beams: Beams, searches: Sequence[Search]) -> Indices:
    """Of the `beam_size` likeliest first words, keep those above `alpha`. Returns their counts."""
    sizes = np.array([search.beam_size for search in searches])
    alphas = np.array([search.alpha for search in searches])
    first = beams.expand(int(sizes.max())).best(sizes)
    passed = first.where(first.probs > alphas[first.owners])
    beams.advance(passed)
    return np.bincount(passed.owners, minlength=len(searches))
