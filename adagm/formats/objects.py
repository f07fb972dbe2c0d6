"""JSON and JSON Lines."""

import json
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

from adagm.errors import InputError
from adagm.formats.columns import make_record, names_role
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import open_text

_LONGEST_SNIFFED_LINE = 1 << 23
_BLOCK = 1 << 16
_DECODER = json.JSONDecoder(strict=False)


def read_json(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    """An object a line, or JSON of any layout that holds one record or a list of them."""
    with open_text(path, layout) as file:
        lines = map(str.strip, iter(lambda: file.readline(_LONGEST_SNIFFED_LINE), ""))
        first = list(islice(filter(None, lines), 5))
    if not first:
        raise InputError("the file is empty")
    runs_on = len(first) == 1 or first[0].endswith(("[", "{", ","))
    by_line = not runs_on and any(line[0] + line[-1] == "{}" for line in first)
    with open_text(path, layout) as file:
        yield from (_by_line if by_line else _streamed)(file, name, layout)


def _by_line(file: IO[str], name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    for number, line in enumerate(file, 1):
        if text := line.lstrip("\ufeff").strip():
            try:
                yield _record(f"{name}:{number}", _DECODER.decode(text), layout)
            except (ValueError, RecursionError) as error:
                yield BadRecord(f"{name}:{number}", f"not valid JSON: {_cause(error)}")


def _streamed(file: IO[str], name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    scanner = _Scanner(file)
    try:
        while opening := scanner.peek():
            for line, value in scanner.elements() if opening == "[" else _unwrap(scanner, layout):
                yield _record(f"{name}:{line}", value, layout)
    except (ValueError, RecursionError) as error:
        yield BadRecord(f"{name}:{scanner.line}", f"not valid JSON from here on: {_cause(error)}")


def _unwrap(scanner: "_Scanner", layout: Layout) -> Iterator[tuple[int, object]]:
    """An object is a wrapper if it lists texts, or if it lists titles and has no text itself."""

    def has(role: str, value: object) -> bool:
        return isinstance(value, dict) and any(names_role(key, role, layout) for key in value)

    line, fields, wraps = scanner.line, {}, False
    titles: list[tuple[int, object]] = []
    for _ in scanner.members("{", "}"):
        key = str(scanner.value())
        scanner.expect(":")
        if scanner.peek() != "[":
            fields[key] = scanner.value()
            continue
        elements = scanner.elements()
        listed = list(islice(elements, 20))
        if any(has("text", value) for _, value in listed) and not (
            has("text", fields) and has("title", fields)
        ):
            wraps = True
            yield from chain(listed, elements)
        else:
            listed += elements
            fields[key] = [value for _, value in listed]
            titles += listed if listed and has("title", listed[0][1]) else []
    if not wraps:
        yield from titles if titles and not has("text", fields) else [(line, fields)]


class _Scanner:
    """Walks the outer brackets of a file and leaves each value to `json`.

    Streaming parsers from PyPI give no line numbers, and stop at the NaN that pandas writes.
    """

    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self.line = file, "", 1

    def peek(self) -> str:
        """The next character that is no white space, or nothing at the end."""
        while True:
            self._drop(len(self._text) - len(self._text.lstrip()))
            if self._text or not self._read():
                return self._text[:1]

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError(f"expected '{mark}'")
        self._drop(1)

    def members(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.expect(",")
        self.expect(closing)

    def elements(self) -> Iterator[tuple[int, object]]:
        return ((self.line, self.value()) for _ in self.members("[", "]"))

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text)
            except json.JSONDecodeError:
                if not self._read():
                    raise
            else:
                if len(self._text) - end > 2 or not self._read():  # a number may go on
                    self._drop(end)
                    return value

    def _read(self) -> bool:
        more = self._file.read(max(len(self._text), _BLOCK))
        self._text += more
        return bool(more)

    def _drop(self, count: int) -> None:
        self.line += self._text.count("\n", 0, count)
        self._text = self._text[count:]


def _cause(error: Exception) -> str:
    return error.msg if isinstance(error, json.JSONDecodeError) else str(error)


def _record(place: str, value: object, layout: Layout) -> Record | BadRecord:
    if isinstance(value, str):
        value = {"text": value}
    if not isinstance(value, dict):
        return BadRecord(place, f"expected an object, not {json.dumps(value)[:40]}")
    return make_record(place, value, layout)
