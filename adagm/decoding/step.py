"""All that a decoder knows of a model."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


class Step(NamedTuple):
    top_slots: Indices  # [rows, k], likeliest first
    top_probs: NDArray[np.float32]  # [rows, k]
    end_probs: NDArray[np.float32]  # [rows]: the chance that the phrase ends here


class Stepper(Protocol):
    """An encoded batch of documents, and the state of the rows of its last step."""

    def step(self, owners: Indices, parents: Indices, previous: Indices, k: int) -> Step:
        """Extend row `parents[i]` of the last step by the slot `previous[i]`.

        `owners` names each row's document, in ascending order. Before the first step there is one
        row a document. Fewer than `k` slots come back only where the model has fewer.
        """
        ...
