"""Results as a table for a person at a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from adagm.formats.notices import printable
from adagm.formats.records import Record
from adagm.results import Result, Subject

_BAR_WIDTH = 20


class TerminalTable:
    def __init__(self) -> None:
        self._console = Console()

    def header(self) -> bytes:
        return b""

    def row(
        self, identifier: str | int, record: Record, result: Result | None, problem: str | None
    ) -> bytes:
        if result is None:
            return b""
        table = Table("keyphrase", "score", "", "in the text", box=box.SIMPLE_HEAD)
        for phrase in result.keyphrases:
            bar = Text(
                "█" * round(phrase.score * _BAR_WIDTH), "blue" if phrase.present else "magenta"
            )
            table.add_row(
                _inert(phrase.text),
                f"{phrase.score:.2f}",
                bar,
                f"{phrase.occurrences}×" if phrase.present else "implied",
            )
        with self._console.capture() as captured:
            heading = _inert(f"{identifier}  {record.title or record.text[:200]}")
            self._console.print(heading, style="bold", no_wrap=True, overflow="ellipsis")
            for warning in result.warnings:
                self._console.print(warning.message, style="yellow")
            self._console.print(table)
            if result.subjects:
                self._console.print(_subject_table(result.subjects))
        return captured.get().encode(self._console.encoding, "replace")


def _subject_table(subjects: Sequence[Subject]) -> Table:
    table = Table("subject", "score", "in the text", "id", box=box.SIMPLE_HEAD)
    for subject in subjects:
        table.add_row(
            _inert(subject.label),
            f"{subject.score:.2f}",
            f"{len(subject.spans)}×" if subject.spans else "implied",
            _inert(subject.uri or subject.notation or ""),
        )
    return table


def _inert(text: str) -> Text:
    return Text(printable(text))
