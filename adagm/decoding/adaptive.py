"""AdaGM's adaptive beam search: the first words that pass a filter set the beam's width."""

from collections.abc import Sequence

from adagm.decoding.beams import Beams, Decoded, Search
from adagm.runtime.step import Stepper


def adaptive(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    beams = Beams(model, searches)
    widths = [
        passed and max(passed, min(search.min_width, search.beam_size))
        for passed, search in zip(filter_first_words(beams, searches), searches, strict=True)
    ]
    return beams.search(widths)


def filter_first_words(beams: Beams, searches: Sequence[Search]) -> list[int]:
    """Of the `beam_size` likeliest first words, keep those above `alpha`. Returns their counts."""
    likeliest = beams.expand([search.beam_size for search in searches])
    passed = [
        [(prob, row, word) for prob, row, word in moves if prob > search.alpha]
        for moves, search in zip(likeliest, searches, strict=True)
    ]
    beams.advance(passed)
    return list(map(len, passed))
