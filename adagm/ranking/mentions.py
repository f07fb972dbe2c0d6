"""Where a document has a phrase, and how it spells it there."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from adagm.results import Span
from adagm.text.tokens import POSSESSIVE, Word
from adagm.text.windows import Window

MAX_SPANS = 100
_MODIFIER = re.compile(r"(?:al|ed|ous|ly|ive|able)$")
_PARTICIPLE = re.compile(r"[a-z]{3}[^e\W]ed$")
_PLURAL = re.compile(r"(?:ies|es|[sye])\b")


class Mention(NamedTuple):
    window: Window
    start: int
    end: int

    @property
    def words(self) -> Sequence[Word]:
        return self.window.tokens.words[self.start : self.end]

    @property
    def text(self) -> str:
        return self.window.tokens.spell(self.start, self.end)


def spans_of(mentions: Sequence[Mention]) -> tuple[Span, ...]:
    return tuple(
        [
            Span(
                "title" if start < w.title_length else "text",
                w.tokens.starts[start],
                w.tokens.ends[end - 1],
            )
            for w, start, end in mentions[:MAX_SPANS]
        ]
    )


def spelling(mentions: Iterable[Mention], usual: str, listed: bool) -> str | None:
    """Of the mentions that are whole terms: those nearest the `usual` spelling, and the best voted.

    One stem covers "optimization", "optimizing" and "optimal"; authors list the first.
    """
    votes: dict[str, float] = {}
    for count, (window, start, end) in enumerate(mentions):
        if count >= MAX_SPANS and votes:
            break
        tokens = window.tokens
        if window.analyser.is_term(tokens, start, end, listed):
            # Headings and the starts of sentences have capitals that are not the phrase's own.
            vote = (
                0.001
                if start < window.title_length
                else 0.03
                if tokens.opens_sentence(start)
                else 1
            )
            text = tokens.spell(start, end)
            text = POSSESSIVE.sub("", text) if "'" in text else text
            votes[text] = votes.get(text, 0) + vote
    if len(votes) < 2:
        return next(iter(votes), None)
    usual = _uninflected(usual)
    return max(votes, key=lambda text: (_uninflected(text) == usual, votes[text]))


def is_modifier(text: str, usual: str, listed: bool) -> bool:
    """The text has "optimal" or "sputtered" where authors would list a noun that it lacks."""
    text = text.lower()
    if not listed:
        return text.endswith("ed") and bool(_PARTICIPLE.search(text))
    return not usual.lower().endswith((text[-3:], f"{text[-3:]}s")) and bool(_MODIFIER.search(text))


def _uninflected(phrase: str) -> str:
    return _PLURAL.sub("", phrase.lower().replace("-", " "))
