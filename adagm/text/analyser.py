"""What a text version has to say about text."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence

from adagm.text.cleaning import IsCompound
from adagm.text.tokens import Tokens, Word


class Analyser(ABC):
    stop_words: frozenset[str]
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
