"""Tokens with offsets into the untouched input.

Hyphens and slashes inside a term are gaps, not tokens, so "graph-based" and "graph based" read
alike to the model while the gap still tells how the user wrote it.
"""

import re
from dataclasses import dataclass
from itertools import accumulate
from typing import Self

from adagm.text.cleaning import IsCompound, clean
from adagm.text.words import Word, analyse

_TOKEN = re.compile(
    r"""(?![ ])(
      [a-zA-Z]{1,47}+(?=[ ][^'])                   # most words, without trying all that follows
    | (?:\d{1,16}(?:\.\d{1,16}){1,8}[^\W_]{0,16}   # 2.0, 802.11n
        |[^\W_]{1,48}                              # an enormous word falls into pieces
        |(?<![^\s(])\.[A-Za-z]{2,12}\b             # .NET
      )(?:[+\#⁺⁻]{1,3}(?![^\W_])                   # C++, C#, Na+
        |(?<=\b[A-Z])\*(?![^\W_])                  # A*
        |'[^\W\d_]{1,24}                           # Crohn's, d'Alembert
        |[ ]'s\b                                   # a possessive in tokenised corpora
        |(?<=[sS])'(?=[ ]\w)                       # students' views
      )?
    | <digit>
    | (?<=[a-z]{3})\.(?=[A-Z][a-z])                # a sentence end that lost its space
    | (?!(?<=[\w+\#])[-/_&.–−][^\W_]                # any other mark, but not those inside a term:
        |(?<=\d)[,:]\d                             # 2,4-D
        |(?<=(?<![\w°-])[A-Z])\.[ ][a-z]{3}        # E. coli, U.S. economy
      )\S
    )""",
    re.VERBOSE,
)
SENTENCE_ENDS = frozenset(".!?")
_STOP = analyse(".")


@dataclass(slots=True)
class Tokens:
    """Parallel lists, one entry a token."""

    written: list[str]
    gaps: list[str]
    """What stands before each token: white space, a joining mark, or nothing."""
    words: list[Word]
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.words)

    def __add__(self, other: Self) -> "Tokens":
        return Tokens(*(a + b for a, b in zip(self._columns(), other._columns(), strict=True)))

    def __getitem__(self, part: slice) -> "Tokens":
        return Tokens(*(column[part] for column in self._columns()))

    def _columns(self) -> tuple[list, ...]:  # type: ignore[type-arg]
        return self.written, self.gaps, self.words, self.starts, self.ends

    def spell(self, start: int, end: int) -> str:
        """The tokens from `start` up to `end` as written, with white space folded."""
        text = self.written[start]
        for index in range(start + 1, end):
            gap = self.gaps[index]
            text += (" " if gap.isspace() else gap) + self.written[index]
        return text

    def end_sentence(self, index: int) -> None:
        """Put a full stop of no width before token `index`, unless a sentence ends there."""
        if index and self.written[index - 1] not in SENTENCE_ENDS:
            place = self.ends[index - 1]
            for column, value in zip(self._columns(), (".", "", _STOP, place, place), strict=True):
                column.insert(index, value)


def tokenise(text: str, offset: int = 0, is_compound: IsCompound | None = None) -> Tokens:
    """Split `text`, which starts `offset` code points into its field."""
    cleaned, starts, ends = clean(text, offset, is_compound)
    parts = _TOKEN.split(cleaned)  # gap, token, gap, ..., token, gap
    edges = list(accumulate(map(len, parts)))
    written = parts[1::2]
    tokens = Tokens(
        written=written,
        gaps=parts[:-1:2],
        words=list(map(analyse, written)),
        starts=[starts[edge] for edge in edges[:-1:2]],
        ends=[ends[edge - 1] for edge in edges[1::2]],
    )
    if written and not tokens.gaps[0]:
        tokens.gaps[0] = " "
    if "\n" in cleaned:
        for index in reversed(range(len(tokens))):
            if tokens.gaps[index].count("\n") > 1:
                tokens.end_sentence(index)
    return tokens


def phrase_key(phrase: str) -> str:
    """The form in which phrases are compared: their stems, joined by spaces."""
    return " ".join(word.stem for word in tokenise(phrase).words)
