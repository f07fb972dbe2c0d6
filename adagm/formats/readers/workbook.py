"""Spreadsheets: xlsx, xlsb, xls and ods."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from zipfile import is_zipfile

from python_calamine import CalamineWorkbook, SheetTypeEnum

from adagm.errors import InputError
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.sheet_limits import check_sheets
from adagm.formats.streams import open_seekable
from adagm.formats.tables import ROWS_ABOVE_HEADER, Row, find_header, read_rows


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    book = open_workbook(path)
    yield from read_rows(sheet_rows(book, _sheet(book, layout)), name, layout)


def open_workbook(path: Path) -> CalamineWorkbook:
    with open_seekable(path) as file:
        if is_zipfile(file):
            check_sheets(file)
        file.seek(0)
        return CalamineWorkbook.from_filelike(file)


def sheet_names(book: CalamineWorkbook) -> list[str]:
    return [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]


def _sheet(book: CalamineWorkbook, layout: Layout) -> str:
    names = sheet_names(book)
    if not names:
        raise InputError("the workbook has no sheet of cells")
    if layout.sheet and layout.sheet not in names:
        raise InputError(f"no sheet '{layout.sheet}' among {names}")
    if layout.sheet or len(names) == 1:
        return layout.sheet or names[0]
    strengths = {
        name: find_header(list(islice(sheet_rows(book, name), ROWS_ABOVE_HEADER)), layout).strength
        for name in names
    }
    least = min(max(strengths.values()), 1)
    sheets = [name for name in names if strengths[name] >= least]
    if least and len(sheets) > 1:
        raise InputError(f"the sheets {sheets} all hold documents: choose one with --sheet")
    return sheets[0]


def sheet_rows(book: CalamineWorkbook, name: str) -> Iterator[Row]:
    sheet = book.get_sheet_by_name(name)
    for number, values in enumerate(sheet.iter_rows() if sheet.height else (), 1):
        yield Row(number, list(map(_cell, values)))


def _cell(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("\r\n", "\n").replace("\r", "\n")
