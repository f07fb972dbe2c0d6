"""Web of Science's "plain text file", with the same fields as its tab-delimited export."""

import re
from collections.abc import Iterator
from pathlib import Path

from adagm.formats.fields import make_record
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.tagged import Dialect, by_line, read_entries, running

_WOS = Dialect(
    "Web of Science", re.compile(r"([A-Z][A-Z0-9])(?=\s|$)"), ["PT"], ["FN", "VR", "ER", "EF"]
)
_ONE_A_LINE = {"AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"}


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    for line, entry in read_entries(path, layout, _WOS):
        fields = {tag: (by_line if tag in _ONE_A_LINE else running)(entry[tag]) for tag in entry}
        yield make_record(f"{name}:{line}", fields, layout)
