"""From a record's named fields, in the shapes that exports give them, to a `Record`."""

import ast
import json
import re
from collections.abc import Mapping

from adagm.errors import InputError
from adagm.formats.columns import find_columns, is_last_resort, plain
from adagm.formats.records import BadRecord, Columns, Layout, Record

_PLACEHOLDERS = {"[no abstract available]", "[no title available]", "n/a", "#n/a", "nan", "null"}
_QUOTED = re.compile(r"""'([^']*+)'|"([^"]*+)\"""")
_LABELS = ("display_name", "keyword", "name", "term", "label", "text", "value", "tag")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d(?:[0-3]\d)?)?(?!\d)")
_LANGUAGE_TAG = re.compile(r"[a-z]{2}(?:-[a-z\d]{2,8})*", re.ASCII | re.IGNORECASE)


def make_record(
    place: str, fields: Mapping[str, object], layout: Layout, columns: Columns | None = None
) -> Record | BadRecord:
    try:
        columns = columns or find_columns(tuple(fields), layout)
        return Record(
            place,
            _identifier(fields[columns.id]) if columns.id else None,
            _title(fields, columns.title, layout) if columns.title else "",
            _body(fields, columns.texts) if columns.texts else "",
            phrases_in(fields[columns.keyphrases]) if columns.keyphrases else None,
            fields.get("stemmed") is True,
            fields,
            next(filter(None, (year_in(fields[name]) for name in columns.years)), None),
            _language(fields[columns.language]) if columns.language else None,
            columns,
        )
    except InputError as error:
        return BadRecord(place, str(error))


def is_blank(text: str) -> bool:
    """Empty, or what an export writes for nothing."""
    return not text or (len(text) < 40 and text.strip().lower() in _PLACEHOLDERS)


def year_in(date: object) -> int | None:
    """Whether 2021, "2021 Mar 3", "3/5/2021", "20210305" or Crossref's lists of parts."""
    found = _YEAR.search(str(date))
    return int(found[1]) if found else None


def phrases_in(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        phrases = [_text(_label(phrase), "keyphrase") for phrase in value]
    elif (text := _prose(value, "keyphrases").strip()).startswith(("['", '["', "[]")):
        phrases = [single or double for single, double in _QUOTED.findall(text)]
    else:
        separator = next((mark for mark in (";", r"\|", "\n") if re.search(mark, text)), r",(?!\d)")
        phrases = re.split(separator, text)
    return tuple(phrase.strip() for phrase in phrases if phrase.strip() not in ("", "<peos>"))


def _identifier(value: object) -> str | int | None:
    return value if type(value) is int else _text(value, "id").strip() or None


def _title(fields: Mapping[str, object], name: str, layout: Layout) -> str:
    if is_last_resort(name, layout) and not isinstance(fields[name], str):
        return ""  # a list of subjects, or the parts of a person's name
    return _prose(fields[name], "title")


def _body(fields: Mapping[str, object], names: tuple[str, ...]) -> str:
    for name in names:
        value = fields[name]
        if plain(name) == "abstractinvertedindex":
            value = _uninverted(value)
        if (name == names[0] or isinstance(value, str)) and (text := _prose(value, "text")):
            return text
    return ""


def _uninverted(index: object) -> object:
    """OpenAlex gives each word of an abstract with its positions. A table has that as text."""
    try:
        if isinstance(index, str) and index.startswith("{"):
            index = ast.literal_eval(index) if index.startswith("{'") else json.loads(index)
        if not isinstance(index, dict):
            return index
        words = {int(at): word for word, places in index.items() for at in places or ()}
        return " ".join(words[at] for at in sorted(words))
    except (ValueError, TypeError, SyntaxError, ArithmeticError, RecursionError):
        raise InputError("the inverted abstract is cut short or malformed") from None


def _label(phrase: object) -> object:
    if isinstance(phrase, dict):
        return next((phrase[name] for name in _LABELS if name in phrase), phrase)
    return phrase


def _language(value: object) -> str | None:
    """Names such as "German" are left out: indexes give the article's, not its abstract's."""
    tag = value.strip().replace("_", "-") if isinstance(value, str) else ""
    return tag if _LANGUAGE_TAG.fullmatch(tag) and tag != "NA" else None


def _text(value: object, role: str) -> str:
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return " ".join(value)
    if isinstance(value, dict | list | bool):
        raise InputError(f"the {role} is a {type(value).__name__}, not text")
    return "" if value is None else str(value)


def _prose(value: object, role: str) -> str:
    text = _text(value, role)
    return "" if is_blank(text) else text
