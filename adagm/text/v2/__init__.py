"""Text version 2: any language, with letter case, and keys that fold inflection alone."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from adagm.text.analyser import Analyser, PieceSizes
from adagm.text.cleaning import Cleaner, IsCompound
from adagm.text.tokens import Tokens, Word, WordCache
from adagm.text.v1.english import NO_ENDINGS
from adagm.text.v2 import terms
from adagm.text.v2.languages import ENGLISH, LANGUAGES, UNLISTED
from adagm.text.v2.splitting import Splitter, line_ends
from adagm.text.v2.words import Morphology, analyse

_LONG_WORD = re.compile(r"[A-ZÀ-ӿ]{5}")
_HALF_SPACE = "(?<=[\u0620-\u06d3])\u200c[\u0620-\u06d3]"


class Version2(Analyser):
    pieces = PieceSizes(600, 1600, 2400, re.compile(r"(?<=\w\w[.!?])\s|(?<=[。！？।])"))
    first_piece = pieces._replace(shortest=1500, usual=2400, longest_paragraph=3000)
    echoes_title = True

    def __init__(self, language: str) -> None:
        self.language, self.data = language, LANGUAGES.get(language, UNLISTED)
        morphology = Morphology(self.data)
        self.word = WordCache(partial(analyse, morphology, False)).__getitem__
        self._shouted = WordCache(partial(analyse, morphology, True)).__getitem__
        self.stop_words, self.fillers = self.data.stop_words, self.data.fillers
        self._splitter = Splitter(self.data)
        self._cleaner = Cleaner(NO_ENDINGS if language == ENGLISH else None, _HALF_SPACE)

    def tokenise(self, text: str, offset: int = 0, is_compound: IsCompound | None = None) -> Tokens:
        cleaned = self._cleaner.clean(text, offset, is_compound)
        text = cleaned.text
        word = self._shouted if text.isupper() and _LONG_WORD.search(text) else self.word
        tokens = Tokens.of(self._splitter.split(text), cleaned, word)
        if "\n" in text:
            ends, stop = line_ends(text), self.word(".")
            breaks = [
                index
                for index, gap in enumerate(tokens.gaps)
                if "\n" in gap and sum([next(ends) for _ in range(gap.count("\n"))])
            ]
            for index in reversed(breaks):
                tokens.end_sentence(index, stop)
        return tokens

    def is_term(self, tokens: Tokens, start: int, end: int, listed: bool) -> bool:
        return terms.is_term(self.data, tokens, start, end, listed)

    def is_foreign(self, words: Sequence[Word], known: Callable[[Word], bool]) -> bool:
        return self.data is UNLISTED
