"""Tokens with offsets into the untouched input.

Hyphens and slashes inside a term are gaps, not tokens, so "graph-based" and "graph based" read
alike to the model while the gap still tells how the user wrote it.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import accumulate, count
from typing import ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from adagm.text.cleaning import Cleaned

SENTENCE_ENDS = frozenset(".!?")
POSSESSIVE = re.compile(r" ?'[sS]?$")
NUMBER = "<digit>"
"""How KP20k's published files, and the paper's preprocessing, write a number."""
_CACHED_WORDS = 1 << 16


class Word(NamedTuple):
    """What can be told from one token alone."""

    written: str
    form: str
    """Lower case, without accents or a possessive ending."""
    stem: str
    """What the model reads and writes."""
    key: str
    """Its part of a phrase's key, with any space that follows."""
    is_word: bool
    """False for punctuation."""
    is_stop: bool
    hash: int
    """Of the stem."""
    codes: bytes
    """The hash, then the sub-word buckets, packed so that a window's unpack at once."""

    @property
    def is_content(self) -> bool:
        return self.is_word and not self.is_stop and not self.form.replace(".", "").isdigit()


class WordCache(dict[str, Word]):
    """All are emptied when together they are full: an order of use would cost more than lookups."""

    _all: ClassVar[list["WordCache"]] = []
    _misses: ClassVar = count(1)

    def __init__(self, analyse: Callable[[str], Word]) -> None:
        self._analyse = analyse
        self._all.append(self)

    def __missing__(self, token: str) -> Word:
        if next(self._misses) % _CACHED_WORDS == 0:
            for cache in self._all:
                cache.clear()
        word = self[token] = self._analyse(token)
        return word


def code_table(words: Iterable[Word]) -> NDArray[np.uint32]:
    """Each word's `codes` as a row."""
    codes = [word.codes for word in words]
    return np.frombuffer(b"".join(codes), np.uint32).reshape(len(codes), -1)


@dataclass(slots=True)
class Tokens:
    """Parallel lists, one entry a token."""

    words: list[Word]
    gaps: list[str]
    """What stands before each token: white space, a joining mark, or nothing."""
    starts: list[int]
    ends: list[int]

    @classmethod
    def of(cls, parts: list[str], cleaned: Cleaned, analyse: Callable[[str], Word]) -> Self:
        """`parts` are the cleaned text as gap, token, gap, ..., token, gap."""
        starts, ends = cleaned.places(list(accumulate(map(len, parts), initial=cleaned.offset)))
        gaps = parts[:-1:2]
        if gaps and not gaps[0]:
            gaps[0] = " "
        return cls(list(map(analyse, parts[1::2])), gaps, starts, ends)

    def __len__(self) -> int:
        return len(self.words)

    def __add__(self, other: Self) -> "Tokens":
        return Tokens(*(a + b for a, b in zip(self._columns(), other._columns(), strict=True)))

    def __getitem__(self, part: slice) -> "Tokens":
        return Tokens(*(column[part] for column in self._columns()))

    def _columns(self) -> tuple[list, ...]:  # type: ignore[type-arg]
        return self.words, self.gaps, self.starts, self.ends

    def spell(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end` as written, with white space folded."""
        text = self.words[start].written
        for index in range(start + 1, end):
            gap = self.gaps[index]
            text += (" " if gap.isspace() else gap) + self.words[index].written
        return text

    def opens_sentence(self, index: int) -> bool:
        return index == 0 or self.words[index - 1].written in SENTENCE_ENDS

    def end_sentence(self, index: int, stop: Word) -> None:
        """Put a full `stop` of no width before token `index`, unless a sentence ends there."""
        if not self.opens_sentence(index):
            place = self.ends[index - 1]
            for column, value in zip(self._columns(), (stop, "", place, place), strict=True):
                column.insert(index, value)
