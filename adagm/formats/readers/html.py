"""A web page's title and prose, as one document."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from adagm.errors import InputError
from adagm.formats.records import Layout, Record
from adagm.formats.streams import read_whole

_NOT_PROSE = {"title", "script", "style", "noscript", "template", "nav", "footer", "aside", "svg"}
_BLOCKS = {
    *"p div li dd dt td th tr section article blockquote header figcaption pre".split(),
    *"h1 h2 h3 h4 h5 h6".split(),
}
_DEEPEST = 2048
"""libxml2's own limit."""


def read(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    yield Record(name, name, *title_and_text(read_whole(path, layout)))


def title_and_text(markup: str) -> tuple[str, str]:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = etree.fromstring(markup.replace("\0", "").encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        raise InputError(f"its elements are nested deeper than the limit of {_DEEPEST:,} levels")
    if page is None:
        return "", ""
    body = next(page.iter("main"), page)
    heading = next((h for h in (*body.iter("h1"), *page.iter("h1"), *page.iter("title"))), None)
    title = "" if heading is None else " ".join(_text(heading, set(), None).split())
    everything, prose = (_text(body, left, heading) for left in (_NOT_PROSE, _NOT_PROSE | {"pre"}))
    # Listings are code, unless the page has little else.
    return title, prose if 2 * len(prose) > len(everything) else everything


def _text(root: etree._Element, left_out: set[str], heading: etree._Element | None) -> str:
    pieces = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        pieces.append("\0" if element.tag in _BLOCKS else " " if element.tag == "br" else "")
        if event == "end":
            pieces.append("" if element is root else element.tail or "")
        elif element.tag in left_out or element is heading:
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    paragraphs = (" ".join(paragraph.split()) for paragraph in "".join(pieces).split("\0"))
    return "\n\n".join(filter(None, paragraphs))
