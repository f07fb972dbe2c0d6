"""Walking the outer brackets of a JSON file of any length, and leaving each value to `json`.

Streaming parsers from PyPI give no line numbers, stop at the NaN that pandas writes, and cannot go
on after a broken record.
"""

import json
import re
from collections.abc import Callable, Iterator
from typing import IO

from adagm.errors import InputError
from adagm.formats import limits

DECODER = json.JSONDecoder(strict=False)
ERRORS = (ValueError, RecursionError)

_BLOCK = 1 << 16
_WINDOW = 1 << 14
"""What `json` sees at first, since each of its errors counts all the lines before it."""
_LONGEST_TOKEN = 16
"""A number, constant or escape that ends this near the end of the buffer may go on."""
_SPACE = re.compile(r"[\s\ufeff]*")
_NEXT_OBJECT = re.compile(r'[,}]\s*+(?=\{\s*+")')


class Scanner:
    def __init__(self, file: IO[str]) -> None:
        self._file, self._text, self._at, self.line = file, "", 0, 1
        self._skipped_all = False

    def peek(self) -> str:
        """The next character that is no white space, or nothing at the end."""
        while True:
            space = _SPACE.match(self._text, self._at)
            self._move(space.end() if space else self._at)
            if self._at < len(self._text) or not self._read():
                return self._text[self._at : self._at + 1]

    def expect(self, mark: str) -> None:
        if self.peek() != mark:
            raise ValueError(f"expected '{mark}'")
        self._at += 1

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stops before each. Commas are optional, since values end without them too."""
        self.expect(opening)
        while (mark := self.peek()) != closing:
            if self._skipped_all:
                return
            if mark == ",":
                self._at += 1
            else:
                yield
        self._at += 1

    def value(self) -> object:
        if not self.peek():
            raise ValueError("the file is cut short")
        size = _WINDOW
        while True:
            text = self._text[self._at : self._at + size]
            size = 4 * max(len(text), _WINDOW)
            try:
                value, end = DECODER.raw_decode(text)
            except json.JSONDecodeError as error:
                is_cut = _is_near_end(error.pos, text) or error.msg.startswith("Unterminated")
                if not (is_cut and self._goes_on(text)):
                    raise
            else:
                if not (_is_near_end(end, text) and self._goes_on(text)):
                    self._move(self._at + end)
                    return value

    def skip_to(self, wanted: Callable[[dict[str, object]], bool]) -> tuple[int, object] | None:
        """Past broken text, to the next such object in a list. Returns it with its line."""
        while True:
            if found := _NEXT_OBJECT.search(self._text, self._at):
                self._move(found.end())
                try:
                    line, value = self.line, self.value()
                except RecursionError:  # it has at least this many brackets still to open
                    self._move(self._at + limits.DEEPEST_FIELD)
                except ValueError:
                    pass
                else:
                    if isinstance(value, dict) and wanted(value):
                        return line, value
            else:
                self._move(max(self._at, len(self._text) - _BLOCK // 2))
                if not self._read():
                    self._at, self._skipped_all = len(self._text), True
                    return None

    def _goes_on(self, text: str) -> bool:
        return self._at + len(text) < len(self._text) or self._read()

    def _read(self) -> bool:
        held = len(self._text) - self._at
        limits.check_length(held, f"the value at line {self.line}")
        more = self._file.read(max(min(held, limits.LONGEST_RECORD + 1 - held), _BLOCK))
        if more:
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to


def _is_near_end(position: int, text: str) -> bool:
    return len(text) - position < _LONGEST_TOKEN


def cause(error: Exception) -> InputError:
    if isinstance(error, RecursionError):
        return limits.too_deep()
    return InputError(f"not valid JSON: {getattr(error, 'msg', error)}")
