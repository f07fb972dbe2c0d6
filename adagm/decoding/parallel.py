"""AdaGM#: each first word that passes the filter is completed greedily, on its own."""

from collections.abc import Sequence

import numpy as np

from adagm.decoding.adaptive import filter_first_words
from adagm.decoding.beams import Beams, Decoded, Search
from adagm.decoding.step import Stepper


def parallel(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    beams = Beams(model, searches)
    widths = filter_first_words(beams, searches)
    while beams:
        moves = beams.expand(1)
        _, likeliest_of_each_row = np.unique(moves.rows, return_index=True)
        beams.advance(moves.where(likeliest_of_each_row))
    return beams.results(widths)
