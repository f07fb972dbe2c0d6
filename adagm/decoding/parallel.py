"""AdaGM#: each first word that passes the filter is completed greedily, on its own."""

from collections.abc import Sequence

from adagm.decoding.adaptive import filter_first_words
from adagm.decoding.beams import Beams, Decoded, Search
from adagm.runtime.step import Stepper
from adagm.text.source import SPECIALS

_MOVES_PER_BEAM = 2 + len(SPECIALS)


def parallel(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    beams = Beams(model, searches)
    widths = filter_first_words(beams, searches)
    while beams:
        every = beams.expand([width * _MOVES_PER_BEAM for width in widths], words=1)
        beams.advance({move[1]: move for move in reversed(moves)}.values() for moves in every)
    return beams.results(widths)
