"""Saying which columns a file is read from, as its first records show."""

from collections import Counter
from collections.abc import Iterator, Sequence

from adagm.formats.records import Columns, Record

_PROSE_WORDS = 20


def describe_choice(records: Sequence[Record]) -> Iterator[str]:
    choices = [record.columns for record in records if record.columns]
    if not choices:
        return
    columns = max(choices, key=lambda choice: sum(map(bool, choice)))
    yield ", ".join(f"{role} from {name!r}" for role, name in _roles(columns) if name) + "".join(
        f". {name!r} is read only where that text is empty" for name in columns.texts[1:2]
    )
    if not any(record.text for record in records) and (name := _unread_prose(records)):
        yield f"no abstract found. Is it --text-column {name!r}?"


def _roles(columns: Columns) -> Iterator[tuple[str, str | None]]:
    yield "id", columns.id
    yield "title", columns.title
    yield "text", next(iter(columns.texts), None)
    yield "keyphrases", columns.keyphrases
    yield "year", next(iter(columns.years), None)


def _unread_prose(records: Sequence[Record]) -> str | None:
    """The field that most records fill with sentences, unlike authors, addresses or references."""
    names = Counter(
        name
        for record in records
        if record.columns and not record.columns.texts
        for name, value in record.fields.items()
        if isinstance(value, str) and name not in record.columns and _is_prose(value)
    )
    best = max(names, key=names.__getitem__, default=None)
    return best if best and 2 * names[best] >= len(records) else None


def _is_prose(text: str) -> bool:
    words = text[:2000].split()
    small = [word for word in words if word[0].isalpha() and not word[0].isupper()]
    # Chinese and Japanese have no spaces, so a word may be a whole sentence.
    return sum(1 + len(word) // 12 * 4 for word in small if "/" not in word) > max(
        _PROSE_WORDS, len(words) / 2
    )
