"""RIS, with its fields under the names that rispy gives them."""

import re
from collections.abc import Iterator
from pathlib import Path

from rispy import LIST_TYPE_TAGS, TAG_KEY_MAPPING

from adagm.formats.fields import make_record
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.tagged import Dialect, by_field, by_line, read_entries, running

_RIS = Dialect("RIS", re.compile(r"([A-Z][A-Z0-9])[ \xa0]{1,2}[-–]"), ["TY"], ["ER"])
_NAMES = {tag: name for tag, name in TAG_KEY_MAPPING.items() if tag != "UK"}


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    for line, entry in read_entries(path, layout, _RIS):
        fields = {_NAMES[tag]: _value(tag, entry[tag]) for tag in entry if tag in _NAMES}
        yield make_record(f"{name}:{line}", fields, layout)


def _value(tag: str, fields: list[list[str]]) -> str | list[str]:
    if tag in ("KW", "UR"):
        return by_line(fields, ";")
    if tag in LIST_TYPE_TAGS:
        return by_line(fields)
    if tag in ("AB", "N2"):
        return running(fields)
    # A second title is a translation, and a second id would spoil the first.
    return (
        running(fields[:1])
        if tag in ("TI", "T1", "ID", "AN", "DO")
        else "; ".join(by_field(fields))
    )
