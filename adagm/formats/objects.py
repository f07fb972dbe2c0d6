"""JSON and JSON Lines."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import ijson

from adagm.errors import InputError
from adagm.formats.columns import header_strength, make_record, names_text
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import open_text

_LONGEST_SNIFFED_LINE = 1 << 23
_EVENTS_ABOVE_RECORDS = 2000


def read_json(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    """An object a line, or JSON of any layout that holds one record or a list of them."""
    with open_text(path, layout) as file:
        first = list(
            islice(filter(str.strip, iter(lambda: file.readline(_LONGEST_SNIFFED_LINE), "")), 3)
        )
    if not first:
        raise InputError("the file is empty")
    by_line = first[0].strip() != "{" and not first[0].lstrip().startswith("[")
    by_line &= len(first) > 1 and any(line.startswith("{") for line in first[1:])
    yield from (_lines if by_line else _streamed)(path, name, layout)


def _lines(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    with open_text(path, layout) as file:
        for number, line in enumerate(file, 1):
            if text := line.lstrip("\ufeff").strip():
                try:
                    yield _record(f"{name}:{number}", json.loads(text, strict=False), layout)
                except (ValueError, RecursionError) as error:
                    cause = (
                        f"{error.msg} at column {error.colno}"
                        if isinstance(error, json.JSONDecodeError)
                        else error
                    )
                    yield BadRecord(f"{name}:{number}", f"not valid JSON: {cause}")


def _streamed(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    number, prefix = 0, ""
    try:
        with open_text(path, layout) as file:
            prefix = _records_prefix(_Utf8(file), layout)
        with open_text(path, layout) as file:
            values = ijson.items(_Utf8(file), prefix, use_float=True, multiple_values=True)
            for number, value in enumerate(values, 1):
                yield _record(
                    f"{name}, record {number}" if prefix else f"{name}:{number}", value, layout
                )
    except ijson.JSONError as error:
        cause = str(error).removeprefix("b'").splitlines()[0].split("\\n")[0]
        yield BadRecord(f"{name}, record {number + 1}", f"not valid JSON from here on: {cause}")


class _Utf8:
    def __init__(self, file: IO[str]) -> None:
        self._file = file

    def read(self, size: int) -> bytes:
        return self._file.read(size).encode()


def _records_prefix(file: _Utf8, layout: Layout) -> str:
    """Where the records are: a list of objects that name a title or a text, or else the root."""
    for prefix, event, value in islice(
        ijson.parse(file, multiple_values=True), _EVENTS_ABOVE_RECORDS
    ):
        if (prefix, event) == ("", "start_array"):
            return "item"
        if event == "map_key" and prefix.endswith(".item") and header_strength([value], layout):
            return str(prefix)
        if event == "string" and "." not in prefix and names_text(prefix, layout):
            break  # the root is a document, and any list further on is its references
    return ""


def _record(place: str, value: object, layout: Layout) -> Record | BadRecord:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        return BadRecord(place, f"expected an object, not {json.dumps(value)[:40]}")
    return make_record(place, value, layout)
