"""EndNote's XML, which Zotero and Mendeley write too."""

from collections.abc import Iterator
from pathlib import Path

from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.trees import Element, first, read_elements, texts


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    return read_elements(path, name, layout, ["record"], _fields)


def _fields(record: Element) -> dict[str, object]:
    keywords = ";".join(texts(record, "keywords/keyword"))
    return {
        "id": first(record, "rec-number", "accession-num", "electronic-resource-num"),
        "doi": first(record, "electronic-resource-num"),
        "authors": texts(record, "contributors/authors/author"),
        "title": first(record, "titles/title"),
        "journal": first(record, "periodical/full-title", "titles/secondary-title"),
        "year": first(record, "dates/year", "dates/pub-dates/date"),
        "abstract": first(record, "abstract"),
        "keywords": [keyword.strip() for keyword in keywords.split(";") if keyword],
        "language": first(record, "language"),
    }
