"""Exports in which a short tag begins each field, and a field may run over several lines."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from adagm.errors import InputError
from adagm.formats.limits import check_length
from adagm.formats.records import Layout
from adagm.formats.streams import read_lines

Entry = dict[str, list[list[str]]]
"""For each tag, the lines of each field that has it."""


class Dialect(NamedTuple):
    name: str
    tag: re.Pattern[str]
    """Matches a line up to its value, with the tag as group 1."""
    openers: Collection[str]
    """Tags that an entry has once, at or near its start."""
    outside: Collection[str] = ()
    """Tags that end an entry, or belong to none."""


def read_entries(path: Path, layout: Layout, dialect: Dialect) -> Iterator[tuple[int, Entry]]:
    """Each with the number of its first line. End marks and blank lines are often missing."""
    entry: Entry = {}
    field: list[str] = []
    start = width = size = 0
    after_blank = False
    for number, text in enumerate(read_lines(path, layout), 1):
        line = text.lstrip("\ufeff").rstrip()  # joined files have a byte order mark each
        found = dialect.tag.match(line)
        # Tags are aligned, which tells them from a line of text such as "CO - and".
        if found and (not entry or found.end() == width or found[1] in dialect.openers):
            tag, field = found[1], [line[found.end() :].strip()]
            if entry and (tag in dialect.outside or _opens(tag, entry, after_blank, dialect)):
                yield start, entry
                entry = {}
            if tag not in dialect.outside:
                if not entry:
                    start, width, size = number, found.end(), 0
                entry.setdefault(tag, []).append(field)
        elif entry:
            field.append(line.strip())
        after_blank = not line
        size += len(text) if entry else 0
        check_length(size, f"the entry at line {start}")
    if not start:
        raise InputError(f"the file has no {dialect.name} entry")
    if entry:
        yield start, entry


def _opens(tag: str, entry: Entry, after_blank: bool, dialect: Dialect) -> bool:
    if tag in dialect.openers and tag in entry:
        return True
    return after_blank and len(entry) > 2 and tag in (next(iter(entry)), *dialect.openers)


def running(fields: list[list[str]]) -> str:
    """As one text, however it was wrapped, and however often its tag was repeated."""
    return " ".join(filter(None, (line for lines in fields for line in lines)))


def by_field(fields: list[list[str]]) -> list[str]:
    return [value for lines in fields if (value := running([lines]))]


def by_line(fields: list[list[str]], separator: str = "\n") -> list[str]:
    parts = (part.strip() for lines in fields for line in lines for part in line.split(separator))
    return list(filter(None, parts))
