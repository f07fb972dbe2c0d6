"""CSV, TSV and xlsx: find the header, then read a record a row."""

import csv
import datetime
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from adagm.errors import InputError, MissingExtraError
from adagm.formats.columns import find_columns, header_strength, make_record, no_columns
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import open_bytes, open_text

Row = tuple[int, Sequence[str] | csv.Error]
"""The number of its first line, and its cells or what is wrong with them."""

_DELIMITERS = ",\t;|"
_ROWS_ABOVE_HEADER = 30
_LONGEST_CELL = 1 << 24


def read_delimited(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    with open_text(path, layout) as file:
        head = list(islice(file, _ROWS_ABOVE_HEADER))
        delimiter = find_delimiter(head, layout)[0]
        yield from _records(_rows(chain(head, file), delimiter), name, layout)


def find_delimiter(lines: Sequence[str], layout: Layout) -> tuple[str, int]:
    """The delimiter that brings out the best header, and that header's strength."""
    merits = {mark: _header(list(_rows(lines, mark)), layout)[1] for mark in _DELIMITERS}
    best = max(merits, key=merits.__getitem__)
    return best, merits[best][0]


def read_workbook(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    try:
        import openpyxl
    except ImportError:
        raise MissingExtraError("reading xlsx", "files") from None

    def rows(sheet: str) -> Iterator[Row]:
        book[sheet].reset_dimensions()  # some writers state the wrong ones
        return enumerate(([_cell(value) for value in row] for row in book[sheet].values), 1)

    def has_header(sheet: str) -> bool:
        return bool(_header(list(islice(rows(sheet), _ROWS_ABOVE_HEADER)), layout)[1][0])

    with open_bytes(path) as file:
        book = openpyxl.load_workbook(file, read_only=True, data_only=True)
        names = [sheet.title for sheet in book.worksheets]
        if layout.sheet and layout.sheet not in names:
            raise InputError(f"no sheet '{layout.sheet}' among {names}")
        sheets = [layout.sheet] if layout.sheet else list(filter(has_header, names))
        if len(sheets) > 1:
            raise InputError(f"the sheets {sheets} all hold documents: choose one with --sheet")
        yield from _records(rows((sheets or names)[0]), name, layout)


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value)


def _rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """A stray quote spoils its own line alone: the lines that it swallowed are read again."""
    fresh = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def supply() -> Iterator[str]:
        while line := (again.popleft() if again else next(fresh, None)):
            taken.append(line)
            yield line[1]

    while True:
        taken.clear()
        reader = csv.reader(supply(), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells: Sequence[str] | csv.Error | None = next(reader, None)
        except csv.Error as error:
            cells = error
        if cells is None:
            return
        (number, text), rest = taken[0], taken[1:]
        # Tab-separated exports, Web of Science's among them, do not quote at all. There, lines that
        # each have the tabs of a whole row are rows, whatever quotes they hold.
        tabs = {line.count("\t") for _, line in taken}
        unquoted = delimiter == "\t" and bool(rest) and len(tabs) == 1 and tabs != {0}
        if unquoted or isinstance(cells, csv.Error):
            again.extendleft(reversed(rest))
            if delimiter == "\t":
                cells = text.rstrip("\n").split("\t")
            elif text.count('"') % 2 == 0:  # as in: 7,"Smart" cities,2020
                cells = next(csv.reader([text], delimiter=delimiter))
        yield number, cells


def _header(rows: Sequence[Row], layout: Layout) -> tuple[int, tuple[int, int]]:
    """The index of the row most like a header, and its strength and width."""
    merits = [
        (header_strength(cells, layout), sum(map(bool, cells)))
        if isinstance(cells, list)
        else (0, 0)
        for _, cells in rows
    ]
    best = max(merits, default=(0, 0))
    return merits.index(best) if merits else 0, best


def _records(rows: Iterator[Row], name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    head = list(islice(rows, _ROWS_ABOVE_HEADER))
    index, (strength, width) = _header(head, layout)
    if not width:
        raise InputError("the file is empty")
    header = head[index][1]
    assert not isinstance(header, csv.Error)
    header = [cell.strip() for cell in header]
    if not strength and not (layout.title_column or layout.text_column):
        raise no_columns(header)
    columns = find_columns(tuple(header), layout)
    names = _unique(header)
    for number, cells in chain(head[index + 1 :], rows):
        place = f"{name}:{number}"
        if isinstance(cells, csv.Error):
            yield BadRecord(place, f"a quote is unmatched ({cells})")
        elif not any(map(str.strip, cells)) or [cell.strip() for cell in cells] == header:
            continue
        elif any(map(str.strip, cells[len(names) :])):
            yield BadRecord(
                place,
                f"{len(cells)} cells under a header of {len(names)}: is a delimiter unquoted?",
            )
        else:
            fields = dict.fromkeys(names, "") | dict(zip(names, cells, strict=False))
            yield make_record(place, fields, layout, columns)


def _unique(header: Sequence[str]) -> list[str]:
    return [f"{name} ({i + 1})" if name in header[:i] else name for i, name in enumerate(header)]
