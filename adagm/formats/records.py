"""What every reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple


class Columns(NamedTuple):
    """The names of the fields that a record is read from."""

    id: str | None
    title: str | None
    texts: tuple[str, ...]
    """Likeliest first: the first that is filled counts. Likewise for the years."""
    keyphrases: str | None
    years: tuple[str, ...]
    language: str | None


@dataclass(frozen=True, slots=True)
class Record:
    place: str
    """File and line, for messages."""
    id: str | int | None
    title: str
    text: str
    keyphrases: tuple[str, ...] | None = None
    """None where the file has no labels."""
    stemmed: bool = False
    """The labels are Porter stems already, as SemEval's are."""
    fields: Mapping[str, object] = field(default_factory=dict)
    """The record as the file has it."""
    year: int | None = None
    """Of publication."""
    language: str | None = None
    """A language tag such as `de` or `pt-BR`, where the file gives one."""
    columns: Columns | None = None
    """None for a file that is one document."""


@dataclass(frozen=True, slots=True)
class BadRecord:
    place: str
    problem: str

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}"


@dataclass(frozen=True, slots=True)
class Layout:
    """What a user says about their files. Anything left out is found by its usual name or look."""

    id_column: str | None = None
    title_column: str | None = None
    text_column: str | None = None
    keyphrases_column: str | None = None
    year_column: str | None = None
    format: str | None = None
    encoding: str | None = None
    sheet: str | None = None
