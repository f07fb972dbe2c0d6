"""A document as a thesaurus sees it: its words, and what the model makes of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

from adagm.ranking.phrases import merge_windows
from adagm.ranking.ranker import Candidates
from adagm.text.analyser import Analyser
from adagm.text.tokens import Word
from adagm.text.windows import Window

_MOST_PHRASES = 60


class Proposal(NamedTuple):
    """One of the model's phrases, present or absent."""

    words: Sequence[Word]
    score: float


@dataclass(frozen=True)
class Passage:
    windows: Sequence[Window]
    """At least one."""
    language: str
    proposals: Sequence[Proposal] = ()
    """Best first."""

    @classmethod
    def of(cls, ranked: Sequence[Candidates], language: str) -> Self:
        windows = [each.window for each in ranked]
        tokenise = windows[0].analyser.tokenise
        proposals = [
            Proposal(p.first.words if p.copied else tokenise(p.usual).words, p.score)
            for p in merge_windows(ranked)[:_MOST_PHRASES]
        ]
        return cls(windows, language, proposals)

    @property
    def analyser(self) -> Analyser:
        return self.windows[0].analyser

    @cached_property
    def words(self) -> list[Word]:
        return content([word for w in self.windows for word in w.tokens.words[w.echo :]])

    @cached_property
    def lead(self) -> list[Word]:
        """The title or, without one, the first sentence."""
        return content(self.windows[0].tokens.words[: self.windows[0].lead_length])

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter([word.stem for word in self.words])

    @cached_property
    def emphasis(self) -> dict[str, float]:
        """For a stem, the score of the best phrase that has it."""
        return {word.stem: p.score for p in reversed(self.proposals) for word in content(p.words)}

    def read_by(self, analyser: Analyser) -> Self:
        """The same tokens, with the stems and keys of another language."""
        if analyser is self.analyser:
            return self

        def reread(words: Sequence[Word]) -> list[Word]:
            return [analyser.word(word.written) for word in words]

        windows = [
            replace(w, analyser=analyser, tokens=replace(w.tokens, words=reread(w.tokens.words)))
            for w in self.windows
        ]
        proposals = [Proposal(reread(words), score) for words, score in self.proposals]
        return replace(self, windows=windows, proposals=proposals)


def content(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if word.is_word and not word.is_stop]
