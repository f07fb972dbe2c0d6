"""The bookkeeping that beam searches share, for a batch of documents at once."""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from adagm.runtime.step import Hypothesis, Stepper
from adagm.text.source import BEGIN, END

Move = tuple[float, int, int]
"""The probability of the phrase that it makes, the beam that it extends, and by which slot."""


class Search(NamedTuple):
    beam_size: int
    alpha: float = 0.0
    max_words: int = 6
    floor: float = 0.0
    """Phrases no likelier than this are not pursued."""
    min_width: int = 0
    """For the adaptive search, where one dominant first word would leave room for one phrase."""
    length_penalty: float = 0.0


@dataclass(slots=True)
class Decoded:
    hypotheses: list[Hypothesis] = field(default_factory=list)
    """The decoder's own list, in its order, and then other phrases that ended."""
    listed: int = 0
    """How many of them the paper would return."""
    width: int = 0
    steps: int = 0


class Beams:
    """The live phrases of all documents, as the rows of one step."""

    def __init__(self, model: Stepper, searches: Sequence[Search]) -> None:
        self._model, self._searches = model, searches
        self._decoded = [Decoded() for _ in searches]
        documents = array("q", range(len(searches)))
        self._rows = documents, documents, array("q", [BEGIN] * len(searches))
        self._weights = array("f", [1, 0] * len(searches))  # no phrase ends before its first word
        self._phrases: list[tuple[int, ...]] = [()] * len(searches)

    def __bool__(self) -> bool:
        return bool(self._phrases)

    def expand(self, counts: Sequence[int], words: int | None = None) -> list[list[Move]]:
        """Run a step. Each document's likeliest moves, as many as its count, best first.

        A beam may end, or take at least one of its likeliest `words`.
        """
        owners, parents, previous = (np.frombuffer(column, np.int64) for column in self._rows)
        weights, most = np.frombuffer(self._weights, np.float32).reshape(-1, 2), max(counts)
        found = self._model.extend(owners, parents, previous, weights, words or most, most)
        for owner in set(self._rows[0]):
            self._decoded[owner].steps += 1
        columns = [column.tolist() for column in found]
        return [
            [
                move
                for move in zip(probs[:count], rows, slots, strict=False)
                if move[0] > search.floor
            ]
            for search, count, probs, rows, slots in zip(
                self._searches, counts, *columns, strict=True
            )
        ]

    def advance(self, moves: Iterable[Iterable[Move]]) -> None:
        """Make these moves. A phrase that ends gives up its place."""
        before, self._phrases, self._weights = self._phrases, [], array("f")
        owners, parents, previous = self._rows = array("q"), array("q"), array("q")
        for owner, own_moves in enumerate(moves):
            max_words = self._searches[owner].max_words
            for prob, row, slot in own_moves:
                if slot == END:
                    self._decoded[owner].hypotheses.append(Hypothesis(before[row], prob))
                else:
                    self._phrases.append(phrase := (*before[row], slot))
                    self._weights.extend((prob if len(phrase) < max_words else 0.0, prob))
                    owners.append(owner)
                    parents.append(row)
                    previous.append(slot)

    def search(self, widths: Sequence[int]) -> list[Decoded]:
        """Ordinary beam search from here on."""
        while self:
            self.advance(self.expand(widths))
        return self.results(widths)

    def results(self, widths: Sequence[int]) -> list[Decoded]:
        for decoded, width in zip(self._decoded, widths, strict=True):
            decoded.hypotheses.sort(key=lambda hypothesis: -hypothesis.prob)
            decoded.listed = decoded.width = width
        return self._decoded
