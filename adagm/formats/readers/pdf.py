"""A PDF's text layer as one document, without its running headers, footers and page numbers."""

import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from pypdf import PdfReader

from adagm.errors import InputError
from adagm.formats.limits import check_length
from adagm.formats.records import Layout, Record
from adagm.formats.streams import open_seekable

_MARGIN_LINES = 4
_WORD = re.compile(r"[^\W\d_]+")

logging.getLogger("pypdf").setLevel(logging.ERROR)  # it remarks on every repair that it makes


def read(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    pages, size = [], 0
    with open_seekable(path) as file:
        reader = PdfReader(file)
        if reader.is_encrypted and not reader.decrypt(""):
            raise InputError("the PDF needs a password")
        for page in reader.pages:
            text = page.extract_text()
            check_length(size := size + len(text), "the document")
            pages.append([line for line in text.split("\n") if line.strip()])
    if not any(pages):
        raise InputError("the PDF has no text layer: run OCR on it first")
    yield Record(name, name, "", "\n".join(_without_margins(pages)))


def _without_margins(pages: Sequence[list[str]]) -> list[str]:
    """A running line tops or ends several pages with the same words, whatever its numbers."""
    counts = Counter(
        words
        for lines in pages
        for words in set(map(_words, lines[:_MARGIN_LINES] + lines[-_MARGIN_LINES:]))
    )
    least = 2 if len(pages) < 7 else 3  # left and right pages differ, and so do chapters

    def margin(lines: list[str]) -> int:
        outer = lines[:_MARGIN_LINES]
        return len(list(takewhile(lambda line: counts[_words(line)] >= least, outer)))

    body = [
        line for lines in pages for line in lines[margin(lines) : len(lines) - margin(lines[::-1])]
    ]
    if not body:
        return [line for lines in pages for line in lines]
    # A header often repeats the title, which unlike a journal's name shares the body's words.
    vocabulary = {word for line in body for word in _words(line)}
    opening = pages[0][: margin(pages[0])]
    return [line for line in opening if _is_about(_words(line), vocabulary)] + body


def _words(line: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(line.casefold()))


def _is_about(words: Sequence[str], vocabulary: set[str]) -> bool:
    telling = [word in vocabulary for word in words if len(word) > 3]
    return 2 * sum(telling) > len(telling)
