"""Text version 1: English, Porter stems as keys, blind to letter case. Frozen.

Stored bundles depend on every value that this package computes.
"""

import re
from collections.abc import Callable, Sequence

from adagm.text.analyser import Analyser, PieceSizes
from adagm.text.cleaning import Cleaner, IsCompound
from adagm.text.tokens import Tokens, Word, WordCache
from adagm.text.v1 import english, terms
from adagm.text.v1.words import analyse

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


class Version1(Analyser):
    first_piece = pieces = PieceSizes(600, 1600, 2400, re.compile(r"(?<=\w\w[.!?])\s"))
    stop_words = english.STOP_WORDS

    def __init__(self) -> None:
        self.word, self._cleaner = WordCache(analyse).__getitem__, Cleaner(english.NO_ENDINGS)

    def tokenise(self, text: str, offset: int = 0, is_compound: IsCompound | None = None) -> Tokens:
        cleaned = self._cleaner.clean(text, offset, is_compound)
        tokens = Tokens.of(_TOKEN.split(cleaned.text), cleaned, self.word)
        if "\n" in cleaned.text:
            for index in reversed(range(len(tokens))):
                if tokens.gaps[index].count("\n") > 1:
                    tokens.end_sentence(index, self.word("."))
        return tokens

    def is_term(self, tokens: Tokens, start: int, end: int, listed: bool) -> bool:
        return terms.is_term(tokens, start, end, listed)

    def is_foreign(self, words: Sequence[Word], known: Callable[[Word], bool]) -> bool:
        return not english.is_english(words, known)
