"""A tagged document, cut down to what themes are made of."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from adagm.collection.themes.results import Reference
from adagm.formats.notices import printable
from adagm.formats.records import Record

_OPENING_CHARS = 200
_TITLE_CHARS = 500
_DOI = re.compile(r"(?:https?://(?:dx\.)?doi\.org/)?(10\.\d{4,9}/\S{1,200})")
_DOI_FIELDS = ("DOI", "doi", "DI", "DO")


@dataclass(frozen=True, slots=True)
class Phrase:
    """The part of a `Keyphrase` that every output of `predict` has, or lets us work out."""

    text: str
    key: str
    score: float
    present: bool
    aliases: tuple[str, ...] = ()


class TaggedDocument(NamedTuple):
    reference: Reference
    phrases: Sequence[Phrase]
    language: str | None = None
    text: str = ""
    """Where it is at hand, to find acronyms in."""


def reference_to(record: Record, number: int) -> Reference:
    """A record without an id goes by its running `number`, as in `predict`."""
    title = _cut(record.title, _TITLE_CHARS) or _cut(record.text, _OPENING_CHARS)
    stated = (*map(record.fields.get, _DOI_FIELDS), record.id)
    dois = (_DOI.fullmatch(value.strip()) for value in stated if isinstance(value, str))
    doi = next((doi[1] for doi in dois if doi), None)
    return Reference(number if record.id is None else record.id, title, record.year, doi)


def one_line(text: str) -> str:
    """Without line breaks and control characters, which neither SVG nor a terminal can take."""
    return " ".join((text if text.isprintable() else printable(text)).split())


def _cut(text: str, chars: int) -> str:
    return one_line(text[:chars]) + "…" * (len(text) > chars)
