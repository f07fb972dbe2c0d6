"""A document as a lazy series of abstract-sized windows."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from adagm.text.analyser import Analyser, PieceSizes
from adagm.text.cleaning import IsCompound
from adagm.text.tokens import SENTENCE_ENDS, Tokens

MAX_TOKENS = 640
WHOLE_CHARS = 3500
"""A field up to this long is read in one piece, as nearly every abstract is."""
_LONGEST_ECHO = 40

_PARAGRAPH_END = re.compile(r"\n[ \t\r]{0,8}\n|</p>")
_SPACE = re.compile(r"(?<![-\s\xad])\s")  # that is no line-break hyphen's
_OPEN_TAG = re.compile(r"<[a-zA-Z/][^<>]*+\Z")


@dataclass(eq=False)
class Window:
    analyser: Analyser
    tokens: Tokens
    title_length: int
    """How many of the tokens come from the title field."""
    lead_length: int
    """The title or, without one, the first sentence: what the model reads as a heading."""
    echo: int = 0
    """How many of the tokens repeat the title, which an earlier window holds."""

    def __post_init__(self) -> None:
        self.length, self.stem_list = len(self.tokens), [word.stem for word in self.tokens.words]
        self.stems = f" {' '.join(self.stem_list)} "

    def holds(self, start: int, end: int) -> bool:
        """Whether these tokens are this window's own, and of one field."""
        return start >= self.echo and not start < self.title_length < end

    def find(self, stems: str) -> list[int]:
        """Where a phrase starts, given its `stems` in the same form."""
        text, starts = self.stems, []
        at = text.find(stems)
        while at >= 0:
            starts.append(text.count(" ", 0, at))
            at = text.find(stems, at + 1)
        return starts

    def locate(self, key: str) -> list[tuple[int, int]]:
        """The runs of tokens that have this key."""
        text, edges = self._keys
        places, at = [], text.find(key)
        while at >= 0:
            start, end = bisect_left(edges, at), bisect_left(edges, at + len(key))
            is_whole = edges[start] == at and not text[at + len(key) : edges[end]].strip()
            if is_whole and self.holds(start, end):
                places.append((start, end))
            at = text.find(key, at + 1)
        return places

    @cached_property
    def _keys(self) -> tuple[str, list[int]]:
        keys = [word.key for word in self.tokens.words]
        return "".join(keys), list(accumulate(map(len, keys), initial=0))

    def joined(self) -> NDArray[np.bool_]:
        """Which tokens hang on the one before by a hyphen, slash or the like."""
        return np.frombuffer(bytes(map(bool, map(str.strip, self.tokens.gaps))), np.bool_)


def read_windows(
    analyser: Analyser, title: str, text: str, is_compound: IsCompound | None = None
) -> Iterator[Window]:
    windows = _read(analyser, title, text, is_compound)
    for first in windows:
        yield first
        if analyser.echoes_title and 0 < (size := first.title_length) <= _LONGEST_ECHO:
            heading = first.tokens[:size]
            yield from (Window(analyser, heading + w.tokens, size, size, size) for w in windows)


def _read(
    analyser: Analyser, title: str, text: str, is_compound: IsCompound | None
) -> Iterator[Window]:
    """Tokenise piece by piece, so that the work for each window is bounded."""
    heading, stop = Tokens([], [], [], []), analyser.word(".")
    for start, end in _pieces(title, analyser):
        yield from _windows(analyser, heading, len(heading))
        heading = analyser.tokenise(title[start:end], start, is_compound)
    heading.end_sentence(len(heading), stop)
    for start, end in _pieces(text, analyser):
        body = analyser.tokenise(text[start:end], start, is_compound)
        if start == 0 and not heading:
            body.end_sentence(_heading_line(text, body), stop)
        yield from _windows(analyser, heading + body, len(heading))
        heading = Tokens([], [], [], [])
    yield from _windows(analyser, heading, len(heading))


def read_opening(analyser: Analyser, title: str, text: str, tokens: int) -> Window | None:
    """As one window, at least the first `tokens` tokens if there are that many."""
    windows = _read(analyser, title, text, None)
    opening = next(windows, None)
    while opening and len(opening.tokens) < tokens and (following := next(windows, None)):
        opening = replace(opening, tokens=opening.tokens + following.tokens)
    return opening


def _windows(analyser: Analyser, tokens: Tokens, title_length: int) -> Iterator[Window]:
    """A piece with too many tokens is halved, at a sentence end where there is one."""
    ends = (i + 1 for i, word in enumerate(tokens.words) if word.written in SENTENCE_ENDS)
    if len(tokens) > MAX_TOKENS:
        middle = len(tokens) // 2
        cut = next((end for end in ends if middle <= end <= middle * 3 // 2), middle)
        yield from _windows(analyser, tokens[:cut], min(title_length, cut))
        yield from _windows(analyser, tokens[cut:], max(title_length - cut, 0))
    elif tokens:
        yield Window(analyser, tokens, title_length, title_length or next(ends, len(tokens)))


def _pieces(field: str, analyser: Analyser) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(field):
        sizes = analyser.pieces if start else analyser.first_piece
        end = _cut(field, start, sizes) if len(field) > WHOLE_CHARS else len(field)
        yield start, end
        start = end


def _cut(field: str, start: int, sizes: PieceSizes) -> int:
    """A paragraph of some length is a piece of its own: the model finds one topic at a time."""
    latest = min(start + sizes.longest_paragraph, len(field) - sizes.shortest)
    if paragraph := _PARAGRAPH_END.search(field, start + sizes.shortest, max(latest, 0)):
        return paragraph.end()
    if len(field) - start <= sizes.usual + sizes.shortest:
        return len(field)
    earliest, latest = start + sizes.shortest, start + sizes.usual
    for pattern in (sizes.sentence_end, _SPACE):
        if matches := list(pattern.finditer(field, earliest, latest)):
            latest = matches[-1].end()
            break
    tag = _OPEN_TAG.search(field, earliest, latest)
    return tag.start() if tag else latest


def _heading_line(text: str, tokens: Tokens) -> int:
    """The tokens of a first line that is too short to have been wrapped: a pasted title."""
    first, _, rest = text[:WHOLE_CHARS].partition("\n")
    second = rest.partition("\n")[0]
    if second[:1].isupper() and len(second) > 1.25 * len(first) and not first.endswith("-"):
        return sum(
            min(start, end - 1) < len(first)
            for start, end in zip(tokens.starts, tokens.ends, strict=True)
        )
    return 0
