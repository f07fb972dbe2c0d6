"""A web page's title and prose, by the standard library, so that a plain install serves HTML."""

import re
import sys
from html.parser import HTMLParser
from typing import NamedTuple

_NOT_PROSE = frozenset("script style noscript template nav footer aside svg".split())
_BLOCKS = frozenset(
    "p div li dd dt td th tr section article blockquote header figcaption pre main caption option"
    " button summary hr h1 h2 h3 h4 h5 h6".split()
)
_CONTAINERS = _NOT_PROSE | {"main", "pre", "title", "h1", "header", "div", "section"}
_BREAK = "\0"
_MOST_MEMORY = 200 * 2**20
_NO_CHARACTER = re.compile(r"&#[0-9]{40,};?")
"""The parser raises at a number too long for `int`."""


class _Piece(NamedTuple):
    text: str
    within: frozenset[str]
    heading: int
    """Which h1 it is part of, counted from 1, or else 0."""


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[_Piece] = []
        self._open: list[tuple[str, frozenset[str]]] = []
        """Each open element, with the names of those around it."""
        self._within, self._headings = frozenset[str](), 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._headings += tag == "h1"
        if tag == "p":
            self._close("h1")
        self._separate(tag)
        if tag in _CONTAINERS:
            self._open.append((tag, self._within))
            self._within = self._within if tag in self._within else self._within | {tag}

    def handle_endtag(self, tag: str) -> None:
        self._close(tag)
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if self._within.isdisjoint(_NOT_PROSE):
            self.pieces.append(_Piece(data, self._within, self._headings * ("h1" in self._within)))

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Word's `<![if ...]>` and the like are comments. The base class raises at some."""
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def _close(self, tag: str) -> None:
        """And whatever was left open inside it."""
        closed = None
        while tag in self._within and closed != tag:
            closed, self._within = self._open.pop()

    def _separate(self, tag: str) -> None:
        if tag in _BLOCKS or tag == "br":
            self.handle_data(" " if tag == "br" else _BREAK)


def title_and_text(markup: str) -> tuple[str, str]:
    """The first h1 or else the title, and the paragraphs of `main` or else of the whole page."""
    page, markup = _Page(), _NO_CHARACTER.sub("\ufffd", markup)
    # A last tag brings out the last text. `close` would too, but in time quadratic in stray "<".
    page.feed(markup.replace(_BREAK, "").removeprefix("\ufeff") + "<p>")
    shown = [piece for piece in page.pieces if "title" not in piece.within]
    body = [piece for piece in shown if "main" in piece.within] or shown
    first = next((p.heading for p in (*body, *shown) if p.heading and _joined([p])), None)
    title = [p for p in page.pieces if (p.heading == first if first else "title" in p.within)]
    rest = [piece for piece in body if piece.heading != first]
    everything, prose = _joined(rest), _joined([p for p in rest if "pre" not in p.within])
    # Listings are code, unless the page has little else.
    text = prose if 2 * len(prose) > len(everything) else everything
    return " ".join(_joined(title).split()), text


def _joined(pieces: list[_Piece]) -> str:
    paragraphs = "".join(piece.text for piece in pieces).split(_BREAK)
    return "\n\n".join(filter(None, (" ".join(paragraph.split()) for paragraph in paragraphs)))


def _main() -> None:
    """For a large page, as a process: one tag of a million attributes would take gigabytes."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, _MOST_MEMORY))
    try:
        read = "\n".join(title_and_text(sys.stdin.buffer.read().decode()))
    except MemoryError:
        read = None
    sys.stdout.buffer.write(b"its markup is too intricate" if read is None else read.encode())
    sys.exit(read is None)


if __name__ == "__main__":
    _main()
