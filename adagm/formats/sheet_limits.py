"""calamine holds a sheet as a full grid, and ends the process if that does not fit in memory."""

import re
from typing import IO
from zipfile import ZipFile

from adagm.errors import InputError
from adagm.formats.limits import check_archive, check_expansion

_MOST_SPARSE_CELLS = 20_000_000
_FILLED_CELL = re.compile(rb'[<:]c r="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>')
_ODS_TAG = re.compile(rb"<(table:table-row|table:(?:covered-)?table-cell|text:s)\b([^<>]*+)>")
_REPEATS = re.compile(rb"""(?:-repeated|text:c)\s*=\s*["'](\d{1,20})""")
_CELL_BYTES = 32


def check_sheets(file: IO[bytes]) -> None:
    sizes = check_archive(file)
    with ZipFile(file) as archive:
        for part in sizes:
            if part == "content.xml":
                check_expansion(sizes[part], _repeated_size(archive.read(part)))
            elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", part):
                _check_extent(archive.read(part))


def _check_extent(xlsx_sheet: bytes) -> None:
    letters, rows = set(), 0
    for cell in _FILLED_CELL.finditer(xlsx_sheet):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(letters, key=lambda name: (len(name), name), default=b"")
    columns = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(last)))
    if rows * columns > max(_MOST_SPARSE_CELLS, len(xlsx_sheet)):
        raise InputError(
            f"a mostly empty sheet reaches to {last.decode()}{rows}, past the limit of "
            f"{_MOST_SPARSE_CELLS:,} cells: delete its stray cells"
        )


def _repeated_size(ods_content: bytes) -> int:
    """Of the filled cells, with each row, cell and space as often as it says it repeats."""
    size, rows, cells = 0, 1, 1
    pieces = _ODS_TAG.split(ods_content)
    for tag, attributes, after in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        count = int(found[1]) if (found := _REPEATS.search(attributes)) else 1
        if tag == b"table:table-row":
            rows = count
        elif tag == b"text:s":
            size += rows * cells * (count + len(after))
        else:
            cells = count
            if b"value" in attributes:
                size += rows * cells * (_CELL_BYTES + len(attributes) + len(after))
    return size
