"""Reading what `adagm predict` wrote, so that nothing is tagged twice."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from adagm.collection.themes.documents import Phrase, TaggedDocument, one_line, reference_to
from adagm.collection.themes.keys import KeyOf
from adagm.collection.themes.results import Reference
from adagm.formats.readers import delimited
from adagm.formats.reading import InputFile
from adagm.formats.records import BadRecord, Record
from adagm.formats.streams import read_lines, read_start
from adagm.options import explain

Predictions = Iterator[TaggedDocument | BadRecord]

_COLUMNS = ("keyphrases", "scores", "absent_keyphrases", "notes")
_HEADER = re.compile(r"\W{1,4}(?:adagm_)*".join(_COLUMNS))
_GUARD = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")
_WARNING_CODES = re.compile(r"\w*(?:; \w+)*")


class _Answer(BaseModel):
    id: str | int
    keyphrases: list[Phrase]
    error: str | None = None
    language: str | None = None
    title: str | None = None
    year: int | None = None


def read_predictions(file: InputFile, key_of: KeyOf) -> Predictions | None:
    """The file's documents, lazily, or None if it is not one that `predict` wrote."""
    # Reading it as documents reports whatever is wrong with it.
    with suppress(Exception):
        form = file.format()
        if form in ("json", "jsonl") and _is_answer(next(read_lines(file.path, file.layout))):
            return _to_the_end(file, _answers(file))
        if form in ("csv", "tsv") and _HEADER.search(read_start(file.path, file.layout)):
            return _to_the_end(file, _rows(file, key_of))
    return None


def _to_the_end(file: InputFile, predictions: Predictions) -> Predictions:
    try:
        yield from predictions
    except Exception as error:  # each decompressor has errors of its own
        yield BadRecord(file.name, f"cannot be read to its end: {error}")


def _is_answer(line: str) -> bool:
    names = set(json.loads(line))
    return names >= {"keyphrases", "warnings", "model"} or names == {"id", "keyphrases", "error"}


def _answers(file: InputFile) -> Predictions:
    for number, line in enumerate(read_lines(file.path, file.layout), 1):
        if line.strip():
            yield _answer(line, f"{file.name}:{number}")


def _answer(line: str, place: str) -> TaggedDocument | BadRecord:
    try:
        answer = _Answer.model_validate_json(line)
    except ValidationError as error:
        return BadRecord(place, f"not an answer of adagm predict: {explain(error)}")
    if answer.error:
        return BadRecord(place, answer.error)
    reference = Reference(answer.id, one_line(answer.title or ""), answer.year)
    return TaggedDocument(reference, answer.keyphrases, answer.language)


def _rows(file: InputFile, key_of: KeyOf) -> Predictions:
    rows = file.records()
    first = next(file.records(), None)
    if isinstance(first, BadRecord) and first.place == file.name:
        # It has no column for a title or a text, as when it was made from a folder of PDFs.
        rows = delimited.read(file.path, file.name, replace(file.layout, text_column=_COLUMNS[2]))
    for number, row in enumerate(rows, 1):
        yield _row(row, number, key_of) if isinstance(row, Record) else row


def _row(row: Record, number: int, key_of: KeyOf) -> TaggedDocument | BadRecord:
    listed, scored, absent, notes = (_added(row.fields, name) for name in _COLUMNS)
    if not listed and not _WARNING_CODES.fullmatch("; ".join(notes)):
        return BadRecord(row.place, "; ".join(notes))
    try:
        phrases = [
            Phrase(text, key_of(text, row.language), float(score), text not in absent)
            for text, score in zip(listed, scored, strict=True)
        ]
    except ValueError:
        return BadRecord(row.place, "the keyphrases and their scores do not match")
    own = (str(value) for name, value in row.fields.items() if not name.endswith(_COLUMNS))
    text = max(own, key=len, default="")
    return TaggedDocument(
        reference_to(replace(row, text=text), number), phrases, row.language, text
    )


def _added(fields: Mapping[str, object], name: str) -> list[str]:
    """The list in a column that `predict` added, whose name has a prefix if it was taken."""
    while f"adagm_{name}" in fields:
        name = f"adagm_{name}"
    return [part for part in map(str.strip, _GUARD.sub("", str(fields[name])).split(";")) if part]
