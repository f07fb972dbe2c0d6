"""CopyRNN's beam search, of one width for every document."""

import math
from collections.abc import Sequence

from adagm.decoding.beams import Beams, Decoded, Search
from adagm.runtime.step import Stepper


def fixed(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    decoded = Beams(model, searches).search([search.beam_size for search in searches])
    # The beams of one step are equally long, so normalising by length changes only the last order.
    for outcome, search in zip(decoded, searches, strict=True):
        if penalty := search.length_penalty:
            outcome.hypotheses.sort(key=lambda h: -math.log(h.prob) / (len(h.slots) + 1) ** penalty)
    return decoded
