"""XML exports, a record at a time.

Each record is parsed alone and without a DTD. So a broken one spoils only itself, joined downloads
are read to the end, and no entity can bring in a file or expand.
"""

import html
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from lxml import etree

from adagm.errors import InputError
from adagm.formats.fields import make_record
from adagm.formats.limits import check_length
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import open_text

Element = etree._Element

_BLOCK = 1 << 16
_PREFIX = re.compile(r"[<\s]((?!xml)[a-zA-Z][\w-]*+):[a-zA-Z]", re.ASCII)
_QUALIFIED = re.compile(r":[a-zA-Z]")
_IRREGULAR = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(?:#?\w{1,40};)?")
"""Entities from a DTD, references to characters that XML may forbid, and bare ampersands."""
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")
"""XML forbids them, but EndNote writes whatever was pasted into it."""
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
_BLOCKS = {"p", "sec", "title", "list-item", "break"}
_NOT_PROSE = {"object-id", "label", "fn", "fig", "table-wrap", "disp-formula", "tex-math"}


def read_elements(
    path: Path,
    name: str,
    layout: Layout,
    tags: Sequence[str],
    fields_of: Callable[[Element], Mapping[str, object]],
) -> Iterator[Record | BadRecord]:
    line = 0
    for line, source in _sources(path, layout, "|".join(tags)):
        try:
            yield make_record(f"{name}:{line}", fields_of(_parsed(source)), layout)
        except etree.XMLSyntaxError as error:
            yield BadRecord(f"{name}:{line}", f"not valid XML: {error.msg} of the record")
    if not line:
        raise InputError(f"the file has no <{tags[0]}>")


def _sources(path: Path, layout: Layout, tags: str) -> Iterator[tuple[int, str]]:
    """From each opening tag to its closing one, or else the next opening one, with its line."""
    openings, closing = re.compile(rf"<(?:{tags})[\s>]"), re.compile(rf"</(?:{tags})\s*>")
    held, line, more = "", 1, True
    with open_text(path, layout) as file:
        while more:
            check_length(len(held), f"the record at line {line}")
            more = bool(block := file.read(max(len(held) // 4, _BLOCK)))
            held += block
            cuts = [0, *(opening.start() for opening in openings.finditer(held)), len(held)]
            pieces = [held[start:end] for start, end in pairwise(cuts)]
            held = pieces.pop() if more else ""
            for piece in pieces:
                if openings.match(piece):
                    end = closing.search(piece)
                    yield line, piece[: end.end()] if end else piece
                line += piece.count("\n")


def _parsed(source: str) -> Element:
    """Its prefixes were declared at the file's root, and namespaces tell us nothing."""
    near = (source[max(at.start() - 32, 0) : at.end()] for at in _QUALIFIED.finditer(source))
    prefixes = " ".join(
        f'xmlns:{name}="urn:{name}"' for name in set(_PREFIX.findall(" ".join(near)))
    )
    source = _CDATA.sub(lambda text: html.escape(text[1]), source)
    source = _IRREGULAR.sub(lambda entity: html.escape(html.unescape(entity[0])), source)
    record = etree.fromstring(f"<file {prefixes}>{_CONTROLS.sub(' ', source)}</file>")[0]
    for element in record.iter(etree.Element) if prefixes or "xmlns" in source else ():
        element.tag = etree.QName(element).localname
    return record


def texts(element: Element, path: str) -> list[str]:
    """Of all that an XPath finds, without their markup, and with blank lines between blocks."""
    found = ("".join(_pieces(each)).split("\0") for each in element.xpath(path))
    tidy = ("\n\n".join(filter(None, (" ".join(p.split()) for p in parts))) for parts in found)
    return list(filter(None, tidy))


def first(element: Element, *paths: str) -> str:
    return next((text for path in paths for text in texts(element, path)), "")


def names(element: Element, path: str, surname: str, given: str) -> list[str]:
    parts = (texts(person, surname) + texts(person, given) for person in element.xpath(path))
    return [", ".join(name) for name in parts if name]


def _pieces(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if isinstance(child.tag, str) and child.tag not in _NOT_PROSE:
            edge = "\0" if child.tag in _BLOCKS else ""
            yield from (edge, *_pieces(child), edge)
        yield child.tail or ""
