"""Results as JSON Lines, or as CSV that keeps the input's columns."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Protocol

from pydantic import TypeAdapter

from adagm.formats.records import Record
from adagm.results import Result

_RESULT = TypeAdapter(Result)
_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d++(?:[.,]\d++)?(?:[eE][+-]?\d++)?", re.ASCII)
_ADDED = ("keyphrases", "scores", "absent_keyphrases", "notes")


class Writer(Protocol):
    def header(self) -> bytes: ...

    def row(
        self, identifier: str | int, record: Record, result: Result | None, problem: str | None
    ) -> bytes: ...


class JsonLines:
    def header(self) -> bytes:
        return b""

    def row(
        self, identifier: str | int, record: Record, result: Result | None, problem: str | None
    ) -> bytes:
        if result is None:
            return (
                json.dumps({"id": identifier, "keyphrases": [], "error": problem}).encode() + b"\n"
            )
        # Without the timings, the same input always gives the same file.
        rest = _RESULT.dump_json(result, exclude={"metrics"})
        known = {"id": identifier, "title": record.title or None, "year": record.year}
        head = json.dumps({n: v for n, v in known.items() if v is not None}, separators=(",", ":"))
        return b"%s,%s\n" % (head[:-1].encode(), rest[1:])


class Table:
    def __init__(self, columns: Iterable[str], with_ids: bool, delimiter: str = ",") -> None:
        self._columns, self._with_ids, self._delimiter = list(columns), with_ids, delimiter

    def header(self) -> bytes:
        taken = {column.casefold() for column in self._columns}

        def free(name: str) -> str:
            return free(f"adagm_{name}") if name in taken else name

        names = [free("id")] * self._with_ids + self._columns + list(map(free, _ADDED))
        return "\ufeff".encode() + self._line(names)  # Excel needs the mark to read UTF-8

    def row(
        self, identifier: str | int, record: Record, result: Result | None, problem: str | None
    ) -> bytes:
        phrases = result.keyphrases if result else ()
        added = [
            [phrase.text for phrase in phrases],
            [f"{phrase.score:.3f}" for phrase in phrases],
            [phrase.text for phrase in phrases if not phrase.present],
            [warning.code for warning in result.warnings] if result else problem,
        ]
        return self._line(
            [identifier] * self._with_ids + [*map(record.fields.get, self._columns), *added]
        )

    def _line(self, values: Iterable[object]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, quoting=csv.QUOTE_ALL).writerow(
            map(inert_cell, values)
        )
        return text.getvalue().encode(errors="replace")


def inert_cell(value: object) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        value = "; ".join(value)
    text = (
        value
        if isinstance(value, str)
        else ""
        if value is None
        else json.dumps(value, ensure_ascii=False, default=str)
    )
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
