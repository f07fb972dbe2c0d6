"""All that a decoder knows of a model."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Probs = NDArray[np.float32]


class Step(NamedTuple):
    top_slots: Indices  # [rows, k], likeliest first
    top_probs: Probs  # [rows, k]
    end_probs: Probs  # [rows]: the chance that the phrase ends here


class Attended(NamedTuple):
    """Each row's view of its own document. All are [rows, tokens], and padded."""

    slots: Indices
    probs: Probs
    """That the token's word comes next, whether copied or generated."""
    attention: Probs


class Stepper(Protocol):
    """An encoded batch of documents, and the state of the rows of its last step."""

    def step(self, owners: Indices, parents: Indices, previous: Indices, k: int) -> Step:
        """Extend row `parents[i]` of the last step by the slot `previous[i]`.

        `owners` names each row's document, in ascending order. Before the first step there is one
        row a document. Fewer than `k` slots come back only where the model has fewer.
        """
        ...

    def attend(
        self, owners: Indices, parents: Indices, previous: Indices, k: int
    ) -> tuple[Step, Attended]:
        """A `step` that also brings back what only BSDAR needs."""
        ...
