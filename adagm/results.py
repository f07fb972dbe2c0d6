"""What goes in and what comes out, alike for the library, the command line and the service."""

from dataclasses import dataclass, field
from typing import Any, Literal

Style = Literal["keyphrases", "tags"]


@dataclass(frozen=True, slots=True)
class Document:
    text: str = ""
    title: str = ""
    language: str | None = None
    """A tag such as "de" or "pt-BR". Without one, the request's is used, or else it is detected."""
    metadata: dict[str, Any] | None = field(default=None, hash=False)
    """Any JSON object of up to 16 kB. It is not read, and comes back with the result."""


@dataclass(frozen=True, slots=True)
class Span:
    """Where a phrase stands, in Unicode code points of the untouched input."""

    field: Literal["title", "text"]
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Keyphrase:
    text: str
    key: str
    """Opaque, for grouping across documents: folds case, hyphens and inflection."""
    score: float
    """The estimated chance that an author would list this phrase."""
    log_prob: float
    present: bool
    occurrences: int
    spans: tuple[Span, ...]
    """The first 100 occurrences."""
    aliases: tuple[str, ...] = ()
    """Its other names in the document, such as an acronym. Their places are among its spans."""


@dataclass(frozen=True, slots=True)
class Subject:
    """A concept of a thesaurus that the document is about."""

    uri: str | None
    """None for a plain term."""
    label: str
    """The preferred one, in the document's language if the thesaurus has that."""
    notation: str | None
    score: float
    spans: tuple[Span, ...]
    """The first 100 places where one of its labels stands. None may, if it was found by meaning."""


@dataclass(frozen=True, slots=True)
class Metrics:
    """Widths, steps and batch size are the largest over the document's windows."""

    tokens: int
    windows: int
    beam_width: int
    steps: int
    batch_size: int
    queue_ms: float
    inference_ms: float


@dataclass(frozen=True, slots=True)
class Notice:
    code: str
    message: str


@dataclass(frozen=True, slots=True)
class Result:
    keyphrases: tuple[Keyphrase, ...]
    metrics: Metrics
    warnings: tuple[Notice, ...]
    model: str
    language: str = "en"
    subjects: tuple[Subject, ...] = ()
    """With a thesaurus, best first."""
    metadata: dict[str, Any] | None = field(default=None, hash=False)
    """The document's."""
