"""Finding the id, title, text and keyphrases among a record's named fields."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from adagm.errors import InputError
from adagm.formats.records import BadRecord, Layout, Record

# Likeliest first. They cover Scopus, Web of Science, IEEE Xplore, Zotero, PubMed, RIS and KP20k.
_USUAL_NAMES = {
    "id": "id, eid, ut unique wos id, ut, key, citation key, record id, document id, doc id, "
    "paper id, identifier, accession number, pmid, doi",
    "title": "title, article title, document title, ti, paper title, item title, primary title, "
    "titles, dc title, headline",
    "text": "abstract, abstract note, ab, abstracts, abstract text, text, summary, description, "
    "dc description, body, content, full text, notes abstract, document, src",
    "keyphrases": "keyphrases, author keywords, keywords, keyword, keyphrase, de, manual tags, "
    "tags, trg, tgt",
}
_YEAR_NAMES = (
    "year, publication year, py, pub year, year published, dp, publication date, date published, "
    "published, issued, cover date, date, dc date, y1, da"
)
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_LANGUAGE_TAG = re.compile(r"[a-z]{2}(?:-[a-z\d]{2,8})*", re.ASCII | re.IGNORECASE)
_PLACEHOLDERS = {"[no abstract available]", "[no title available]", "n/a", "#n/a", "nan", "null"}
_TEXT_WORDS = 30
_QUOTED = re.compile(r"""'([^']*+)'|"([^"]*+)\"""")


class Columns(NamedTuple):
    id: str | None
    title: str | None
    text: str | None
    keyphrases: str | None


def _plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name


def _wanted(role: str, layout: Layout) -> list[str]:
    named = getattr(layout, f"{role}_column")
    return [_plain(name) for name in ([named] if named else _USUAL_NAMES[role].split(","))]


def header_strength(cells: Sequence[str], layout: Layout) -> int:
    """How many roles a row names, or 0 if it names neither a title nor a text."""
    names = {_plain(cell) for cell in cells if len(cell) < 200}
    roles = {role for role in _USUAL_NAMES if names.intersection(_wanted(role, layout))}
    return len(roles) if roles & {"title", "text"} else 0


def names_role(name: str, role: str, layout: Layout) -> bool:
    return _plain(name) in _wanted(role, layout)


@lru_cache(maxsize=256)
def find_columns(names: tuple[str, ...], layout: Layout) -> Columns:
    found: dict[str, str | None] = {}
    for role in _USUAL_NAMES:
        named = getattr(layout, f"{role}_column")
        matches = ([name for name in names if _plain(name) == w] for w in _wanted(role, layout))
        best = [named] if names.count(named) == 1 else next(filter(None, matches), [])
        if len(best) > 1:
            raise InputError(
                f"{_listed(best)} could each be the {role}: rename one, or pass --{role}-column"
            )
        if named and not best:
            raise InputError(f"no column '{named}' among {_listed(names)}")
        found[role] = best[0] if best else None
    if found["title"] is None and found["text"] is None:
        raise no_columns(names)
    return Columns(**found)


def no_columns(names: Sequence[str]) -> InputError:
    return InputError(
        f"no title or abstract column among {_listed(names)}: "
        "name them with --title-column and --text-column"
    )


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name[:40]) for name in names[:20]) or "no names"


def make_record(
    place: str, fields: Mapping[str, object], layout: Layout, columns: Columns | None = None
) -> Record | BadRecord:
    try:
        columns = columns or find_columns(tuple(fields), layout)
        identifier, title, text, labels = (fields[name] if name else None for name in columns)
        if not text:  # a field of another usual name may have it
            others = (fields[name] for name in fields if names_role(name, "text", layout))
            text = next((other for other in others if other and isinstance(other, str)), text)
        return Record(
            place,
            identifier if type(identifier) is int else _text(identifier, "id").strip() or None,
            _prose(title, "title"),
            _prose(text, "text"),
            _phrases(labels) if columns.keyphrases else None,
            fields.get("stemmed") is True,
            fields,
            _year(fields),
            _language(fields),
        )
    except InputError as error:
        return BadRecord(place, str(error))


@lru_cache(maxsize=256)
def _called(usual: str, names: tuple[str, ...]) -> list[str]:
    return [name for wanted in usual.split(",") for name in names if _plain(name) == _plain(wanted)]


def _year(fields: Mapping[str, object]) -> int | None:
    dates = (_YEAR.search(str(fields[name])) for name in _called(_YEAR_NAMES, tuple(fields)))
    return next((int(date[1]) for date in dates if date), None)


def _language(fields: Mapping[str, object]) -> str | None:
    stated = (fields[name] for name in _called("language, lang", tuple(fields)))
    tags = (tag.strip().replace("_", "-") for tag in stated if isinstance(tag, str))
    return next(filter(_LANGUAGE_TAG.fullmatch, tags), None)


def unread_text(record: Record) -> str | None:
    """For a record without a text, the name of a field that looks as if it held one."""
    long = (
        name
        for name, value in record.fields.items()
        if isinstance(value, str) and value.count(" ") > _TEXT_WORDS
    )
    return (
        None if record.text else next((n for n in long if record.fields[n] != record.title), None)
    )


def _text(value: object, role: str) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return " ".join(value)
    if isinstance(value, dict | list | bool):
        raise InputError(f"the {role} is a {type(value).__name__}, not text")
    return "" if value is None else str(value)


def _prose(value: object, role: str) -> str:
    text = _text(value, role)
    return "" if len(text) < 40 and text.strip().lower() in _PLACEHOLDERS else text


def _phrases(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        phrases = [_text(phrase, "keyphrase") for phrase in value]
    elif (text := _prose(value, "keyphrases").strip()).startswith(("['", '["', "[]")):
        phrases = [single or double for single, double in _QUOTED.findall(text)]
    else:
        separator = next((mark for mark in (";", r"\|", "\n") if re.search(mark, text)), r",(?!\d)")
        phrases = re.split(separator, text)
    return tuple(phrase.strip() for phrase in phrases if phrase.strip() not in ("", "<peos>"))
