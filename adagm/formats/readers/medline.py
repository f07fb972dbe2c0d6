"""MEDLINE's tagged text, which PubMed and ERIC export as .nbib."""

import re
from collections.abc import Iterator
from pathlib import Path

from adagm.formats.fields import make_record
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.tagged import Dialect, by_field, read_entries, running

_MEDLINE = Dialect(
    "MEDLINE", re.compile(r"([A-Z][A-Z0-9]{1,3})\s{0,2}[-–](?=\s|$)"), ["PMID", "OWN"]
)
_STAND_INS = {"TI": ("BTI", "TT"), "AB": ("OAB",)}
"""A book's title, a title that was not translated, and an abstract from another source."""


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    for line, entry in read_entries(path, layout, _MEDLINE):
        fields = {tag: _value(tag, entry[tag]) for tag in entry}
        for tag, others in _STAND_INS.items():
            if tag not in entry and (found := [entry[o] for o in others if o in entry]):
                fields[tag] = running(found[0][:1])
        yield make_record(f"{name}:{line}", fields, layout)


def _value(tag: str, fields: list[list[str]]) -> str | list[str]:
    if tag == "OT":  # an asterisk marks a major topic
        return [term.lstrip("*") for term in by_field(fields)]
    return by_field(fields) if len(fields) > 1 else running(fields)
