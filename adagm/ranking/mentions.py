"""Where a document has a phrase, and how it spells it there."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from adagm.results import Span
from adagm.text.tokens import POSSESSIVE, Word
from adagm.text.v2.languages import ENGLISH
from adagm.text.windows import Window

MAX_SPANS = 100
_MODIFIER = re.compile(r"(?:al|ed|ous|ly|ive|able)$")
_PARTICIPLE = re.compile(r"[a-z]{3}[^e\W]ed$")
_IN_TITLE = 0.001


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


def spellings(mentions: Iterable[Mention], listed: bool) -> list[tuple[str, float]]:
    """Of the mentions that are whole terms, each with how far its capitals can be trusted."""
    found: list[tuple[str, float]] = []
    for count, (window, start, end) in enumerate(mentions):
        if count >= MAX_SPANS and found:
            break
        tokens = window.tokens
        if window.analyser.is_term(tokens, start, end, listed):
            text, opens = tokens.spell(start, end), tokens.opens_sentence(start)
            trust = _IN_TITLE if start < window.title_length else 0.03 if opens else 1
            found.append((POSSESSIVE.sub("", text) if "'" in text else text, trust))
    return found


def spelling(mentions: Sequence[Mention], usual: str, listed: bool) -> str | None:
    """The document's commonest. Where nouns have cases, the `usual` or the title's is plainer."""
    found = spellings(mentions, listed)
    if len({text for text, _ in found}) < 2:
        return found[0][0] if found else None
    inflected = mentions[0].window.analyser.language != ENGLISH
    votes, trusts = dict[str, int](), dict[str, float]()
    for text, trust in found:
        plainness = inflected * (100 * (text.lower() == usual.lower()) + 10 * (trust == _IN_TITLE))
        votes[text.lower()] = votes.get(text.lower(), 0) + 1 + plainness
        trusts[text] = trusts.get(text, 0) + trust
    return max(trusts, key=lambda text: (votes[text.lower()], trusts[text]))


def is_modifier(text: str, usual: str, listed: bool) -> bool:
    """The text has "optimal" or "sputtered" where authors would list a noun that it lacks."""
    text = text.lower()
    if not listed:
        return text.endswith("ed") and bool(_PARTICIPLE.search(text))
    return not usual.lower().endswith((text[-3:], f"{text[-3:]}s")) and bool(_MODIFIER.search(text))
