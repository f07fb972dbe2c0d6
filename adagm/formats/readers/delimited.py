"""CSV and TSV."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

from adagm.formats import limits
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import read_lines
from adagm.formats.tables import ROWS_ABOVE_HEADER, Row, find_header, read_rows

_DELIMITERS = ",\t;|"
_LIST_MARK = re.compile(r"\s*+(?:\W|\(?\w{1,3}[.)])?\s*+")
_SENTENCE_END = re.compile(r"[。！？]|[.!]$")


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    lines = read_lines(path, layout)
    head = list(islice(lines, ROWS_ABOVE_HEADER))
    yield from read_rows(split_rows(chain(head, lines), _delimiter(head, layout)), name, layout)


def is_table(start: str, layout: Layout) -> bool:
    """For a file that might as well be prose: it has a known header, or rows of one width."""
    lines = start.splitlines(keepends=True)[:ROWS_ABOVE_HEADER]
    delimiter = _delimiter(lines, layout)
    rows = list(split_rows(lines, delimiter))
    if find_header(rows, layout).strength > 1:
        return True
    first, *others = [row.cells for row in rows if row.cells] or [[]]
    if delimiter == "\t":
        is_prose = not first or bool(_LIST_MARK.fullmatch(first[0]))
    else:
        opening = start.lstrip().partition("\n")[0]
        is_prose = f"{delimiter} " in opening or bool(_SENTENCE_END.search(opening))
    if len(first) < 2 or is_prose:
        return False
    alike = sum(len(cells) == len(first) for cells in others)
    return alike >= max(0.8 * len(others), 1 if len(first) > 2 else 2)


def _delimiter(lines: Sequence[str], layout: Layout) -> str:
    """The one that brings out the best header."""
    return max(_DELIMITERS, key=lambda mark: find_header(list(split_rows(lines, mark)), layout)[:2])


def split_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """A stray quote spoils its own line alone: the lines that it swallowed are read again."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LONGEST_RECORD))
    fresh = enumerate(lines, 1)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    width = 0  # of the row before
    dead_end = 0  # a quote that is open before this line fares as the last one did

    def supply() -> Iterator[str]:
        while line := (again.popleft() if again else next(fresh, None)):
            taken.append(line)
            yield line[1]
            if line[0] < dead_end:
                return

    while True:
        taken.clear()
        reader = csv.reader(supply(), delimiter=delimiter, strict=True, skipinitialspace=True)
        try:
            cells, problem = next(reader), None
        except StopIteration:
            return
        except csv.Error as error:
            cells, problem = [], f"a quote is unmatched ({error})"
        (number, text), rest = taken[0], taken[1:]
        # Tab-separated exports, Web of Science's among them, do not quote at all. There, lines that
        # each have the tabs of a whole row are rows, whatever quotes they hold.
        tabs = {line.count("\t") for _, line in taken}
        unquoted = delimiter == "\t" and bool(rest) and len(tabs) == 1 and tabs != {0}
        if unquoted and len(cells) == width != text.count("\t") + 1:
            unquoted = False  # a line break in a quoted cell halves its row
        if unquoted or problem:
            dead_end = max(dead_end, taken[-1][0])
            again.extendleft(reversed(rest))
            del taken[1:]
            if delimiter == "\t":
                cells, problem = text.rstrip("\n").split("\t"), None
            elif text.count('"') % 2 == 0:  # as in: 7,"Smart" cities,2020
                cells, problem = next(csv.reader([text], delimiter=delimiter)), None
        width = len(cells) or width
        source = [line for _, line in taken]
        yield Row(number, cells, problem, _spaced(source, delimiter) if cells else ())


def _spaced(source: Sequence[str], delimiter: str) -> list[int]:
    """None where a space follows every delimiter, as some people type them."""
    if delimiter == "\t" or not any(f"{delimiter} " in line for line in source):
        return []
    cells = next(csv.reader(source, delimiter=delimiter))
    spaced = [at for at, cell in enumerate(cells) if at and cell.startswith(" ")]
    return spaced if len(spaced) < sum(map(bool, cells[1:])) else []
