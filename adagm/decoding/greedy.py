"""catSeq's decoding, for a model without the reset: one sequence holds all of the phrases."""

from collections.abc import Sequence

import numpy as np

from adagm.decoding.beams import Decoded, Search
from adagm.runtime.step import Hypothesis, Stepper
from adagm.text.source import BEGIN, END, SPECIALS

MOST_PHRASES = 20
_EMPTY = Hypothesis((), 1.0)


def greedy(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    """An empty phrase ends a document's sequence."""
    decoded, phrases = [Decoded(width=1) for _ in searches], [_EMPTY] * len(searches)
    rows = [(owner, owner, BEGIN) for owner in range(len(searches))]
    while rows:
        owners, parents, previous = np.array(rows).T.copy()
        step, rows = model.step(owners, parents, previous, 1 + len(SPECIALS)), []
        for row, owner in enumerate(owners.tolist()):
            outcome, (slots, so_far) = decoded[owner], phrases[owner]
            outcome.steps += 1
            column = np.argmax(step.top_slots[row] >= len(SPECIALS))
            word, prob = int(step.top_slots[row, column]), float(step.top_probs[row, column])
            end = float(step.end_probs[row])
            if prob > end and len(slots) < searches[owner].max_words:
                phrases[owner] = Hypothesis((*slots, word), so_far * prob)
                rows.append((owner, row, word))
            elif slots and so_far * end > 0:
                outcome.hypotheses.append(Hypothesis(slots, so_far * end))
                outcome.listed += 1
                phrases[owner] = _EMPTY
                if outcome.listed < MOST_PHRASES:
                    rows.append((owner, row, END))
    return decoded
