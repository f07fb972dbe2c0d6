"""Files that are one document each: text, Markdown, HTML and PDF."""

import logging
import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from adagm.errors import InputError, MissingExtraError
from adagm.formats.records import Layout, Record
from adagm.formats.streams import open_bytes, open_text

_FRONT_MATTER = re.compile(r"\A---[ \t]*\n(.*?)\n---[ \t]*\n", re.DOTALL)
_FRONT_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_NOT_PROSE = ["title", "script", "style", "noscript", "template", "nav", "footer", "aside", "svg"]
_BLOCKS = re.compile(
    r"^(p|div|h[1-6]|li|d[dt]|t[dhr]|section|article|blockquote|header|figcaption)$"
)


def read_text(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    with open_text(path, layout) as file:
        yield Record(name, name, "", file.read())


def read_markdown(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    try:
        from markdown_it import MarkdownIt
    except ImportError:
        raise MissingExtraError("reading Markdown", "files") from None
    with open_text(path, layout) as file:
        source, stated = file.read(), None
    if front := _FRONT_MATTER.match(source):
        source, stated = source[front.end() :], _FRONT_TITLE.search(front[1])
    title, text = _from_html(MarkdownIt().enable("table").render(source))
    yield Record(name, name, title or (stated[1].strip(" \"'") if stated else ""), text)


def read_html(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    with open_text(path, layout) as file:
        yield Record(name, name, *_from_html(file.read()))


def _from_html(markup: str) -> tuple[str, str]:
    try:
        from bs4 import BeautifulSoup
    except ImportError:
        raise MissingExtraError("reading HTML and Markdown", "files") from None
    page = BeautifulSoup(markup, "html.parser")
    body = page.main or page.body or page
    heading = body.h1 or page.h1 or page.title
    title = heading.extract().get_text() if heading else ""
    for element in body(_NOT_PROSE):
        element.extract()
    listings = body("pre")  # code, unless the page has little else
    if 2 * sum(len(listing.get_text()) for listing in listings) < len(body.get_text()):
        for listing in listings:
            listing.extract()
    for line_break in body("br"):
        line_break.replace_with(" ")
    for block in body(_BLOCKS):
        block.insert(0, "\0")
        block.append("\0")
    paragraphs = (" ".join(paragraph.split()) for paragraph in body.get_text().split("\0"))
    return " ".join(title.split()), "\n\n".join(filter(None, paragraphs))


def read_pdf(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    try:
        from pypdf import PdfReader
    except ImportError:
        raise MissingExtraError("reading PDF", "files") from None
    logging.getLogger("pypdf").setLevel(logging.ERROR)  # it remarks on every repair that it makes
    with open_bytes(path) as file:
        reader = PdfReader(BytesIO(file.read()))
    if reader.is_encrypted and not reader.decrypt(""):
        raise InputError("the PDF needs a password")
    text = "\n".join(page.extract_text() for page in reader.pages)
    if not text.strip():
        raise InputError("the PDF has no text layer: run OCR on it first")
    yield Record(name, name, "", text)
