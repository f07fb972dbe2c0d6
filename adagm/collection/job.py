"""One run of `adagm predict`: items in, rows out, in order."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Self

from tqdm import tqdm

from adagm.collection.chunks import Item, Tagged, in_chunks, read_items
from adagm.collection.output import Position, ResumableFile
from adagm.collection.terminal import TerminalTable
from adagm.formats.notices import printable
from adagm.formats.reading import InputFile
from adagm.formats.records import BadRecord, Record
from adagm.formats.writing import JsonLines, Table, Writer

Runner = Callable[[Iterable[list[Item]]], Iterator[list[Tagged]]]

OUTPUT_FORMATS = ("jsonl", "csv", "tsv", "table")


@dataclass
class Survey:
    """A first pass over the files, for a table's header and the progress bar's end."""

    items: int = 0
    columns: dict[str, None] = field(default_factory=dict)
    needs_ids: bool = False

    @classmethod
    def of(cls, files: Sequence[InputFile]) -> Self:
        survey = cls()
        for item in read_items(files):
            survey.items += 1
            survey.needs_ids |= isinstance(item, InputFile)
            if isinstance(item, Record):
                survey.columns |= dict.fromkeys(item.fields)
        return survey


def run_job(
    files: Sequence[InputFile],
    runner: Runner,
    out: Path | None,
    form: str,
    settings: str,
    with_subjects: bool = False,
) -> Position:
    """`settings` is whatever, beside the files, decides the output. Returns the final counts."""
    shows_bar = sys.stderr.isatty() and (out is not None or not sys.stdout.isatty())
    survey = Survey.of(files) if shows_bar or form in ("csv", "tsv") else Survey()
    writer = _writer(form, survey, with_subjects)
    with (
        ResumableFile(out, _fingerprint(files, form, settings))
        if out
        else nullcontext(_Stdout()) as sink
    ):
        done = sink.position
        if done.items:
            print(
                f"Resuming after {done.items} records, of which {done.failures} were bad.",
                file=sys.stderr,
            )
        elif not done.size:
            sink.append(writer.header(), 0, 0)
        with tqdm(
            total=survey.items, initial=done.items, unit=" records", disable=not shows_bar
        ) as bar:
            for chunk in runner(in_chunks(islice(read_items(files), done.items, None))):
                rows, failures = [], 0
                for number, (record, result, problem) in enumerate(chunk, sink.position.items + 1):
                    if problem:
                        failures += 1
                        tqdm.write(printable(str(BadRecord(record.place, problem))), sys.stderr)
                    if isinstance(record, Record):
                        rows.append(
                            writer.row(
                                number if record.id is None else record.id, record, result, problem
                            )
                        )
                sink.append(b"".join(rows), len(chunk), failures)
                bar.update(len(chunk))
        return sink.position


def _writer(form: str, survey: Survey, with_subjects: bool) -> Writer:
    if form in ("csv", "tsv"):
        return Table(
            survey.columns, survey.needs_ids, "," if form == "csv" else "\t", with_subjects
        )
    return TerminalTable() if form == "table" else JsonLines()


def _fingerprint(files: Sequence[InputFile], *settings: str) -> str:
    digest = hashlib.sha256(repr(settings).encode())
    for file in files:
        digest.update(repr((file.name, file.layout)).encode())
        with suppress(OSError), file.path.open("rb") as content:  # reading it will report that
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


class _Stdout:
    def __init__(self) -> None:
        self.position = Position()

    def append(self, data: bytes, items: int, failures: int) -> None:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
        self.position = Position(self.position.items + items, self.position.failures + failures)
