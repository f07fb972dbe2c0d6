"""CopyRNN's beam search, of one width for every document."""

from collections.abc import Sequence

import numpy as np

from adagm.decoding.beams import Beams, Decoded, Search
from adagm.decoding.step import Stepper


def fixed(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    return Beams(model, searches).search(np.array([search.beam_size for search in searches]))
