"""A document as a lazy series of abstract-sized windows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adagm.text.cleaning import IsCompound
from adagm.text.tokens import SENTENCE_ENDS, Tokens, tokenise

MAX_TOKENS = 640
WHOLE_CHARS = 3500
"""A field up to this long is read in one piece, as nearly every abstract is."""
PIECE_CHARS = 1600
_SHORTEST_PIECE, _LONGEST_PARAGRAPH = 600, 2400

_PARAGRAPH_END = re.compile(r"\n[ \t\r]{0,8}\n|</p>")
# Best first: a sentence end, a space that is no line-break hyphen's.
_CUTS = re.compile(r"(?<=\w\w[.!?])\s"), re.compile(r"(?<![-\s\xad])\s")
_OPEN_TAG = re.compile(r"<[a-zA-Z/][^<>]*+\Z")


@dataclass(slots=True)
class Window:
    tokens: Tokens
    title_length: int
    """How many of the tokens come from the title field."""
    lead_length: int
    """The title or, without one, the first sentence: what the model reads as a heading."""

    def joined(self) -> NDArray[np.bool_]:
        """Which tokens hang on the one before by a hyphen, slash or the like."""
        return np.array([gap != " " and bool(gap.strip()) for gap in self.tokens.gaps])


def read_windows(title: str, text: str, is_compound: IsCompound | None = None) -> Iterator[Window]:
    """Tokenise piece by piece, so that the work for each window is bounded."""
    heading = tokenise("")
    for start, end in _pieces(title):
        yield from _windows(heading, len(heading))
        heading = tokenise(title[start:end], start, is_compound)
    heading.end_sentence(len(heading))
    for start, end in _pieces(text):
        body = tokenise(text[start:end], start, is_compound)
        if start == 0 and not heading:
            _close_heading_line(text, body)
        yield from _windows(heading + body, len(heading))
        heading = heading[:0]
    yield from _windows(heading, len(heading))


def read_opening(title: str, text: str, tokens: int) -> Window | None:
    """As one window, at least the first `tokens` tokens if there are that many."""
    windows = read_windows(title, text)
    opening = next(windows, None)
    while opening and len(opening.tokens) < tokens and (following := next(windows, None)):
        opening.tokens += following.tokens
    return opening


def _windows(tokens: Tokens, title_length: int) -> Iterator[Window]:
    """A piece with too many tokens is halved, at a sentence end where there is one."""
    ends = (i + 1 for i, token in enumerate(tokens.written) if token in SENTENCE_ENDS)
    if len(tokens) > MAX_TOKENS:
        middle = len(tokens) // 2
        cut = next((end for end in ends if middle <= end <= middle * 3 // 2), middle)
        yield from _windows(tokens[:cut], min(title_length, cut))
        yield from _windows(tokens[cut:], max(title_length - cut, 0))
    elif tokens:
        yield Window(tokens, title_length, title_length or next(ends, len(tokens)))


def _pieces(field: str) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(field):
        end = _cut(field, start) if len(field) > WHOLE_CHARS else len(field)
        yield start, end
        start = end


def _cut(field: str, start: int) -> int:
    """A paragraph of some length is a piece of its own: the model finds one topic at a time."""
    latest = min(start + _LONGEST_PARAGRAPH, len(field) - _SHORTEST_PIECE)
    if paragraph := _PARAGRAPH_END.search(field, start + _SHORTEST_PIECE, max(latest, 0)):
        return paragraph.end()
    if len(field) - start <= PIECE_CHARS + _SHORTEST_PIECE:
        return len(field)
    earliest, latest = start + _SHORTEST_PIECE, start + PIECE_CHARS
    for pattern in _CUTS:
        if matches := list(pattern.finditer(field, earliest, latest)):
            latest = matches[-1].end()
            break
    tag = _OPEN_TAG.search(field, earliest, latest)
    return tag.start() if tag else latest


def _close_heading_line(text: str, tokens: Tokens) -> None:
    """End the sentence at a first line that is too short to have been wrapped: a pasted title."""
    first, _, rest = text[:WHOLE_CHARS].partition("\n")
    second = rest.partition("\n")[0]
    if second[:1].isupper() and len(second) > 1.25 * len(first) and not first.endswith("-"):
        tokens.end_sentence(sum(start < len(first) for start in tokens.starts))
