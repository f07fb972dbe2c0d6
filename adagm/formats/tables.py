"""Rows of cells, from a delimited file or a sheet: find the header, then read a record a row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from adagm.errors import InputError
from adagm.formats.columns import find_columns, header_strength, no_columns
from adagm.formats.fields import is_blank, make_record
from adagm.formats.notices import tell
from adagm.formats.records import BadRecord, Columns, Layout, Record

ROWS_ABOVE_HEADER = 30
_WHOLE_TEXT = re.compile(r"(?:[.!?。！？][\"'”’)]?|©.{0,200})\s*\Z")
_BARE_YEAR = re.compile(r"\s*\d{4}\s*")


class Row(NamedTuple):
    line: int
    cells: Sequence[str]
    problem: str | None = None
    spaced: Sequence[int] = ()
    """The cells that begin with a space, as the rest of a phrase does after an unquoted comma."""


class Header(NamedTuple):
    """Greater is more like a header."""

    strength: float
    width: int
    rows_below: int


def find_header(rows: Sequence[Row], layout: Layout) -> Header:
    return max(
        (
            Header(header_strength(row.cells, layout), sum(map(bool, row.cells)), below)
            for below, row in enumerate(reversed(rows))
        ),
        default=Header(0, 0, 0),
    )


def read_rows(rows: Iterator[Row], name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    head = list(islice(rows, ROWS_ABOVE_HEADER))
    found = find_header(head, layout)
    if not found.width:
        raise InputError("the file is empty")
    first, *below = head[-1 - found.rows_below :]
    header = [cell.strip() for cell in first.cells]
    if not found.strength and not (layout.title_column or layout.text_column):
        raise no_columns(header)
    columns = find_columns(tuple(header), layout)
    names = _unique(header)
    sound = [row.cells for row in below if len(row.cells) == len(names)]
    for row in chain(below, rows):
        place, cells = f"{name}:{row.line}", row.cells
        if row.problem:
            yield BadRecord(place, row.problem)
            continue
        if not any(map(str.strip, cells)) or [cell.strip() for cell in cells] == header:
            continue
        surplus = cells[len(names) :]
        if any(map(str.strip, surplus)) or (surplus and _is_split(row, names, columns)):
            problem = f"{len(cells)} cells under a header of {len(names)}"
            if len(surplus) > 1 or not _is_beyond_doubt(row, names, columns):
                yield BadRecord(place, f"{problem}: is a delimiter unquoted?")
                continue
            tell(place, f"{problem}. Title and text are whole, but check the later columns", name)
            cells = _joined(cells, _last_read(names, columns) + 1, sound)
        fields = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
        yield make_record(place, fields, layout, columns)


def _unique(header: Sequence[str]) -> list[str]:
    return [f"{name} ({i + 1})" if name in header[:i] else name for i, name in enumerate(header)]


def _last_read(names: list[str], columns: Columns) -> int:
    return max(names.index(name) for name in (columns.title, *columns.texts[:1]) if name)


def _is_split(row: Row, names: list[str], columns: Columns) -> bool:
    """Whether a phrase seems cut in two, at or before the end of the title and text."""
    return bool(row.spaced) and row.spaced[0] <= _last_read(names, columns) + 1


def _is_beyond_doubt(row: Row, names: list[str], columns: Columns) -> bool:
    """Whether the one cell too many comes after the title and the text."""
    last = _last_read(names, columns)
    if last == len(names) - 1 or _is_split(row, names, columns):
        return False
    for at in (names.index(name) for name in columns.years[:1]):
        if at > last and _BARE_YEAR.fullmatch(row.cells[at]):
            return True
        if at < last and _BARE_YEAR.fullmatch(row.cells[at + 1]):
            return False
    text = row.cells[last]
    return names[last] in columns.texts and bool(
        text and (is_blank(text) or _WHOLE_TEXT.search(text))
    )


def _joined(cells: Sequence[str], start: int, sound: Sequence[Sequence[str]]) -> list[str]:
    """With two neighbours made one: those that leave the row most like the sound ones."""
    shapes = Counter((at, _shape(cell)) for row in sound for at, cell in enumerate(row))

    def join(at: int) -> list[str]:
        return [*cells[:at], ", ".join(filter(None, cells[at : at + 2])), *cells[at + 2 :]]

    def merit(at: int) -> tuple[int, bool, int]:
        likeness = sum(shapes[column, _shape(cell)] for column, cell in enumerate(join(at)))
        return likeness, not all(cells[at : at + 2]), at

    return join(max(range(start, len(cells) - 1), key=merit))


def _shape(cell: str) -> tuple[bool, bool, int]:
    return cell[:1].isdigit(), " " in cell, len(cell).bit_length()
