"""EndNote's tagged text (.enw), which descends from Refer."""

import re
from collections.abc import Iterator
from pathlib import Path

from adagm.formats.fields import make_record
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.tagged import Dialect, by_field, by_line, read_entries, running

_ENDNOTE = Dialect("EndNote", re.compile(r"(%\S)(?=\s|$)"), ["%0"])
_NAMES = {
    "%0": "type", "%A": "authors", "%T": "title", "%J": "journal", "%B": "secondary_title",
    "%D": "year", "%8": "date", "%V": "volume", "%N": "number", "%P": "pages", "%I": "publisher",
    "%X": "abstract", "%K": "keywords", "%M": "accession_number", "%R": "doi", "%U": "urls",
    "%G": "language", "%Z": "notes",
}  # fmt: skip


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    for line, entry in read_entries(path, layout, _ENDNOTE):
        fields = {_NAMES.get(tag, tag): _value(tag, entry[tag]) for tag in entry}
        yield make_record(f"{name}:{line}", fields, layout)


def _value(tag: str, fields: list[list[str]]) -> str | list[str]:
    values = by_line(fields, ";") if tag == "%K" else by_field(fields)
    return values if len(values) > 1 else running(fields)
