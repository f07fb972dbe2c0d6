"""Results as JSON Lines, or as CSV that keeps the input's columns."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from typing import Protocol

from pydantic import TypeAdapter

from adagm.formats.records import Record
from adagm.results import Result, Subject

_RESULT = TypeAdapter(Result)
_FORMULA = re.compile(r"[\t\r]|\s*+[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?\d++(?:[.,]\d++)?(?:[eE][+-]?\d++)?", re.ASCII)
_ADDED = ("keyphrases", "scores", "absent_keyphrases", "notes")
_OF_SUBJECTS = ("subjects", "subject_uris", "subject_notations", "subject_scores")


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
        rest = _RESULT.dump_json(result, exclude={"metrics", "metadata"})
        known = {"id": identifier, "title": record.title or None, "year": record.year}
        head = json.dumps({n: v for n, v in known.items() if v is not None}, separators=(",", ":"))
        return b"%s,%s\n" % (head[:-1].encode(), rest[1:])


class Table:
    def __init__(
        self,
        columns: Iterable[str],
        with_ids: bool,
        delimiter: str = ",",
        with_subjects: bool = False,
    ) -> None:
        self._columns, self._with_ids, self._delimiter = list(columns), with_ids, delimiter
        self._with_subjects = with_subjects

    def header(self) -> bytes:
        taken = {column.casefold() for column in self._columns}

        def free(name: str) -> str:
            return free(f"adagm_{name}") if name in taken else name

        added = _ADDED + _OF_SUBJECTS * self._with_subjects
        names = [free("id")] * self._with_ids + self._columns + list(map(free, added))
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
        if self._with_subjects:
            added += _subject_cells(result.subjects if result else ())
        return self._line(
            [identifier] * self._with_ids + [*map(record.fields.get, self._columns), *added]
        )

    def _line(self, values: Iterable[object]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self._delimiter, quoting=csv.QUOTE_ALL).writerow(
            map(inert_cell, values)
        )
        return text.getvalue().encode(errors="replace")


def _subject_cells(subjects: Sequence[Subject]) -> list[list[str]]:
    """Lists in step with each other, but empty where no subject has a value."""
    cells = [
        [subject.label for subject in subjects],
        [subject.uri or "" for subject in subjects],
        [subject.notation or "" for subject in subjects],
        [f"{subject.score:.3f}" for subject in subjects],
    ]
    return [values if any(values) else [] for values in cells]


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
