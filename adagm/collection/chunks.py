"""The unit of work that a process or a Ray actor takes: a run of consecutive items."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from adagm.errors import AdagmError
from adagm.formats.reading import InputFile
from adagm.formats.records import BadRecord, Record
from adagm.options import Options
from adagm.pipeline.model import Model, by_own_name
from adagm.pipeline.scheduler import tag
from adagm.results import Document, Result
from adagm.runtime.devices import DeviceChoice
from adagm.text import language_of
from adagm.text.v2.languages import LANGUAGES

Item = Record | BadRecord | InputFile
"""A file that is one document travels unread, so that all cores share the parsing of PDFs."""

_CHUNK_CHARS = 150_000
_LEAST_CHARS = 600
_FILE_CHARS = 20_000


class Tagged(NamedTuple):
    record: Record | BadRecord
    result: Result | None
    problem: str | None


def read_items(files: Iterable[InputFile]) -> Iterator[Item]:
    for file in files:
        if file.is_one_document():
            yield file
        else:
            yield from file.records()


def in_chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    chunk: list[Item] = []
    chars = 0
    for item in items:
        chunk.append(item)
        if isinstance(item, Record):
            chars += max(len(item.title) + len(item.text), _LEAST_CHARS)
        else:
            chars += _FILE_CHARS if isinstance(item, InputFile) else _LEAST_CHARS
        if chars >= _CHUNK_CHARS:
            yield chunk
            chunk, chars = [], 0
    if chunk:
        yield chunk


@dataclass(frozen=True)
class ChunkTagger:
    """Small to send to another process, where it loads the model on first use."""

    folder: Path | None
    device: DeviceChoice
    threads: int
    options: Options

    @cached_property
    def model(self) -> Model:
        thesauri = by_own_name(self.options.thesaurus)
        return Model.load(self.folder, self.device, self.threads, thesauri=thesauri)

    def __call__(self, chunk: Sequence[Item]) -> list[Tagged]:
        records = [next(item.records()) if isinstance(item, InputFile) else item for item in chunk]
        documents = [as_document(r, self.options) for r in records if isinstance(r, Record)]
        outcomes = tag(self.model, documents, self.options)
        return [
            _tagged(record, next(outcomes))
            if isinstance(record, Record)
            else Tagged(record, None, record.problem)
            for record in records
        ]


def as_document(record: Record, options: Options) -> Document:
    """A column named "language" may mean anything, so it counts only if it has a listed one."""
    code = language_of(1, record.language, "", "") if record.language else None
    return Document(
        record.text, record.title, code if code in LANGUAGES and not options.language else None
    )


def _tagged(record: Record, outcome: Result | Exception) -> Tagged:
    if isinstance(outcome, Result):
        return Tagged(record, outcome, None)
    return Tagged(record, None, str(outcome) if isinstance(outcome, AdagmError) else repr(outcome))
