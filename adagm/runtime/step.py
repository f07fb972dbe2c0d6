"""All that a decoder knows of a model."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from adagm.text.source import END, SPECIALS

Indices = NDArray[np.int64]
Probs = NDArray[np.float32]


class Hypothesis(NamedTuple):
    slots: tuple[int, ...]
    prob: float


class Step(NamedTuple):
    top_slots: Indices  # [rows, k], likeliest first
    top_probs: Probs  # [rows, k]
    end_probs: Probs  # [rows]: the chance that the phrase ends here


class Moves(NamedTuple):
    """Ways to extend each document's rows, likeliest first. All are [documents, moves]."""

    probs: Probs
    """Of the whole phrase. A document that runs out of moves has zeros."""
    rows: Indices
    slots: Indices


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

    def extend(
        self,
        owners: Indices,
        parents: Indices,
        previous: Indices,
        weights: Probs,
        k: int,
        most: int,
    ) -> Moves:
        """A `step` to each row's `k` likeliest words, and then `best_moves`."""
        ...

    def attend(
        self, owners: Indices, parents: Indices, previous: Indices, k: int
    ) -> tuple[Step, Attended]:
        """A `step` that also brings back what only BSDAR needs."""
        ...


def lay_out(owners: Indices, documents: int) -> tuple[Indices, Indices]:
    """The rows by document, [documents, widest] and padded with -1; and each row's place there."""
    rows = np.arange(len(owners))
    if documents == 1:
        return rows[None], rows
    ranks = rows - owners.searchsorted(owners)
    grid = np.full((documents, ranks.max() + 1), -1)
    grid[owners, ranks] = rows
    return grid, owners * grid.shape[1] + ranks


def best_moves(step: Step, weights: Probs, grid: Indices, most: int) -> Moves:
    """Each document's `most` likeliest. A row's `weights` scale its words' chances, and its end's.

    Step graphs have done this themselves since format 2.
    """
    words = step.top_probs * (step.top_slots >= len(SPECIALS)) * weights[:, :1]
    probs = np.column_stack([words, step.end_probs * weights[:, 1]])
    slots = np.column_stack([step.top_slots, np.full(len(probs), END)])
    laid = (probs[grid] * (grid >= 0)[..., None]).reshape(len(grid), -1)
    best = np.argsort(-laid, kind="stable")[:, :most]
    rows = np.take_along_axis(grid, best // probs.shape[1], 1)
    return Moves(np.take_along_axis(laid, best, 1), rows, slots[rows, best % probs.shape[1]])
