"""Rows of cells, from a delimited file or a sheet: find the header, then read a record a row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import NamedTuple

from adagm.errors import InputError
from adagm.formats.columns import find_columns, header_strength, no_columns
from adagm.formats.fields import is_blank, make_record
from adagm.formats.limits import check_columns
from adagm.formats.notices import tell
from adagm.formats.records import BadRecord, Columns, Layout, Record

ROWS_ABOVE_HEADER = 30
SPARE_DELIMITER = "this row ends in a delimiter more than others. Check that no cell is split"
_WHOLE_TEXT = re.compile(r"(?:[.!?。！？][\"'”’)]?|©.{0,200})\s*\Z")
_BARE_YEAR = re.compile(r"\s*\d{4}\s*")

Shapes = Counter[tuple[int, object]]
"""How many sound rows have a cell of each shape in each column."""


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
    named, usual = usual_widths(header, below)
    sound = [row.cells[:named] for row in below if not is_overlong(row.cells, header, usual)]
    shapes = Counter((at, s) for row in sound for at, cell in enumerate(row) for s in _shapes(cell))
    for row in chain(below, rows):
        place, cells = f"{name}:{row.line}", row.cells
        if row.problem:
            yield BadRecord(place, row.problem)
            continue
        if not any(map(str.strip, cells)) or [cell.strip() for cell in cells] == header:
            continue
        is_long = is_overlong(cells, header, usual)
        if (
            (is_long and _filled(cells) > named)
            or (len(cells) > len(header) and _is_split(row, names, columns))
            or (is_long and _is_shifted(cells[: named + 1], shapes))
        ):
            problem = f"{_filled(cells, named + 1)} cells under a header of {named}"
            if _filled(cells) > named + 1 or not _is_beyond_doubt(row, names[:named], columns):
                yield BadRecord(place, f"{problem}: is a delimiter unquoted?")
                continue
            tell(place, f"{problem}. Title and text are whole, but check the later columns", name)
            cells = _joined(cells[: named + 1], _last_read(names, columns) + 1, shapes)
        elif is_long:
            tell(place, SPARE_DELIMITER, name)
        fields = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
        yield make_record(place, fields, layout, columns)


def usual_widths(header: Sequence[str], rows: Sequence[Row]) -> tuple[int, int]:
    """How many cells the header names, and how many a row has with any trailing delimiters."""
    check_columns(len(header))
    named = _filled(header)
    whole = [len(row.cells) for row in rows if 0 < _filled(row.cells) <= named <= len(row.cells)]
    return named, min(whole, default=len(header))


def is_overlong(cells: Sequence[str], header: Sequence[str], usual: int) -> bool:
    return len(cells) > usual or any(map(str.strip, cells[len(header) :]))


def _filled(cells: Sequence[str], least: int = 0) -> int:
    """How many there are without the blank ones at the end."""
    return next((at for at in range(len(cells), least, -1) if cells[at - 1].strip()), least)


def _unique(header: Sequence[str]) -> list[str]:
    firsts = {name: i for i, name in reversed(list(enumerate(header)))}
    return [name if firsts[name] == i else f"{name} ({i + 1})" for i, name in enumerate(header)]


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


def _is_shifted(cells: Sequence[str], shapes: Shapes) -> bool:
    """Whether its last, blank cell is the last column's, rather than a trailing delimiter's."""
    *earlier, as_it_stands = _likenesses(cells, shapes)
    return max(earlier, default=0) > as_it_stands


def _joined(cells: Sequence[str], start: int, shapes: Shapes) -> list[str]:
    """With two neighbours made one: those that leave the row most like the sound ones."""
    likenesses = _likenesses(cells, shapes)
    at = max(
        range(start, len(cells) - 1), key=lambda i: (likenesses[i], not all(cells[i : i + 2]), i)
    )
    return [*cells[:at], _join(cells, at), *cells[at + 2 :]]


def _likenesses(cells: Sequence[str], shapes: Shapes) -> list[int]:
    """To the sound rows, for each cell that could be joined with the next."""

    def likeness(column: int, cell: str) -> int:
        return sum(shapes[column, shape] for shape in _shapes(cell))

    before = [0, *accumulate(likeness(at, cell) for at, cell in enumerate(cells))]
    moved = [0, *accumulate(likeness(at - 1, cell) for at, cell in enumerate(cells))]
    return [
        before[at] + likeness(at, _join(cells, at)) + moved[-1] - moved[at + 2]
        for at in range(len(cells) - 1)
    ]


def _join(cells: Sequence[str], at: int) -> str:
    return ", ".join(filter(None, cells[at : at + 2]))


def _shapes(cell: str) -> tuple[object, object]:
    """A rough one and a fine one."""
    rough = cell[:1].isdigit(), cell.isdigit(), bool(cell)
    return rough, (*rough, " " in cell, len(cell).bit_length())
