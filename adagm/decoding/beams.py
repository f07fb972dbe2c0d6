"""The bookkeeping that beam searches share, for a batch of documents at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adagm.decoding.step import Indices, Stepper
from adagm.text.vocabulary import BEGIN, END, SPECIALS


class Search(NamedTuple):
    beam_size: int
    alpha: float = 0.0
    max_words: int = 6
    floor: float = 0.0
    """Phrases no likelier than this are not pursued."""
    min_width: int = 0
    """For the adaptive search, where one dominant first word would leave room for one phrase."""
    length_penalty: float = 0.0


class Hypothesis(NamedTuple):
    slots: tuple[int, ...]
    prob: float


@dataclass(slots=True)
class Decoded:
    hypotheses: list[Hypothesis] = field(default_factory=list)
    """The decoder's own list, in its order, and then other phrases that ended."""
    listed: int = 0
    """How many of them the paper would return."""
    width: int = 0
    steps: int = 0


class Moves(NamedTuple):
    """Ways to extend the beams, grouped by document and likeliest first within each."""

    owners: Indices
    rows: Indices
    slots: Indices
    probs: NDArray[np.float64]
    """Of the whole phrase so far."""

    def where(self, kept: NDArray[Any]) -> "Moves":
        return Moves(self.owners[kept], self.rows[kept], self.slots[kept], self.probs[kept])

    def best(self, widths: Indices) -> "Moves":
        """Each document's likeliest moves, as many as its width."""
        ranks = np.arange(len(self.owners)) - self.owners.searchsorted(self.owners)
        return self.where(ranks < widths[self.owners])


class Beams:
    """The live phrases of all documents, as the rows of one step."""

    def __init__(self, model: Stepper, searches: Sequence[Search]) -> None:
        self._model = model
        self._max_words = np.array([search.max_words for search in searches])
        self._floors = np.array([search.floor for search in searches])
        self._decoded = [Decoded() for _ in searches]
        self._steps = np.zeros(len(searches), np.int64)
        self._length = 0
        documents = np.arange(len(searches))
        self._live = Moves(
            documents, documents, np.full_like(documents, BEGIN), np.ones(len(documents))
        )
        self._phrases: list[tuple[int, ...]] = [()] * len(searches)

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def expand(self, k: int) -> Moves:
        """Run a step: each beam may take one of its `k` likeliest words, or end."""
        live = self._live
        step = self._model.step(live.owners, live.rows, live.slots, k + len(SPECIALS))
        self._steps[live.owners] = self._length + 1
        may_grow = self._length < self._max_words[live.owners, None]
        words = step.top_probs * ((step.top_slots >= len(SPECIALS)) & may_grow)
        ends = step.end_probs[:, None] * (self._length > 0)
        probs = np.concatenate([words, ends], axis=1) * live.probs[:, None]
        slots = np.concatenate([step.top_slots, np.full(ends.shape, END)], axis=1)
        rows, columns = (probs > self._floors[live.owners, None]).nonzero()
        moves = Moves(live.owners[rows], rows, slots[rows, columns], probs[rows, columns])
        return moves.where(np.lexsort((-moves.probs, moves.owners)))

    def advance(self, moves: Moves) -> None:
        """Make these moves. A phrase that ends gives up its place."""
        phrases = []
        for owner, row, slot, prob in zip(*(column.tolist() for column in moves), strict=True):
            if slot == END:
                self._decoded[owner].hypotheses.append(Hypothesis(self._phrases[row], prob))
            else:
                phrases.append((*self._phrases[row], slot))
        self._live, self._phrases = moves.where(moves.slots != END), phrases
        self._length += 1

    def search(self, widths: Indices) -> list[Decoded]:
        """Ordinary beam search from here on."""
        while self:
            self.advance(self.expand(int(widths.max())).best(widths))
        return self.results(widths)

    def results(self, widths: Indices) -> list[Decoded]:
        for decoded, width, steps in zip(
            self._decoded, widths.tolist(), self._steps.tolist(), strict=True
        ):
            decoded.hypotheses.sort(key=lambda hypothesis: -hypothesis.prob)
            decoded.listed, decoded.width, decoded.steps = width, width, steps
        return self._decoded
