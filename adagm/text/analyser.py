"""What a text version has to say about text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from adagm.text.cleaning import IsCompound
from adagm.text.tokens import Tokens, Word


class PieceSizes(NamedTuple):
    """How a long field is cut, in characters."""

    shortest: int
    usual: int
    longest_paragraph: int
    sentence_end: re.Pattern[str]


class Analyser(ABC):
    first_piece: PieceSizes
    pieces: PieceSizes
    echoes_title = False
    """Later windows of a long document begin on its title too."""
    fillers: frozenset[str] = frozenset()
    stop_words: frozenset[str]
    language = "en"
    word: Callable[[str], Word]
    """Analyses one token."""

    @abstractmethod
    def tokenise(self, text: str, offset: int = 0, is_compound: IsCompound | None = None) -> Tokens:
        """Split `text`, which starts `offset` code points into its field."""

    @abstractmethod
    def is_term(self, tokens: Tokens, start: int, end: int, listed: bool) -> bool:
        """Whether these tokens are a whole term. A phrase that authors have `listed` has leeway."""

    @abstractmethod
    def is_foreign(self, words: Sequence[Word], known: Callable[[Word], bool]) -> bool:
        """Whether the words are of a language that this analyser does not read."""

    def key(self, phrase: str) -> str:
        """The form in which phrases are compared."""
        return "".join([word.key for word in self.tokenise(phrase).words]).rstrip()
