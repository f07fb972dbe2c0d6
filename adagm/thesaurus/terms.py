"""Terms in a table, in Annif's TSV, or one a line."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from adagm.errors import InputError, MissingExtraError
from adagm.formats.columns import names_of, plain
from adagm.formats.fields import is_blank
from adagm.formats.notices import tell
from adagm.formats.readers.delimited import split_rows
from adagm.formats.records import Layout
from adagm.formats.streams import read_lines
from adagm.formats.tables import ROWS_ABOVE_HEADER, SPARE_DELIMITER, Row, is_overlong, usual_widths
from adagm.text.v2.languages import LANGUAGES, SAME_AS
from adagm.thesaurus.concepts import Kind
from adagm.thesaurus.entries import Entry

_HEADINGS = {  # likeliest first
    "term": "preflabel, skos preflabel, preferred label, preferred term, label, labels, term, "
    "terms, descriptor, heading, subject heading, tag, tags, tag name, keyword, keywords, name, "
    "subject, subjects, topic, topics, concept, category, category name, categories, title",
    "uri": "uri, concept uri, iri, id, identifier, concept id, term id, tag id, category id, url",
    "synonyms": "synonyms, synonym, altlabel, altlabels, skos altlabel, alternative labels, "
    "alternative label, alternatives, aliases, alias, variants, used for, use for, uf",
    "hidden": "hiddenlabel, hiddenlabels, skos hiddenlabel, hidden",
    "notation": "notation, skos notation, code",
    "broader": "broader, skos broader, broader term, parent, parent id, bt",
    "note": "definition, scope note, description",
}
_ROLES = {
    name: (role, rank)
    for role, names in _HEADINGS.items()
    for rank, name in enumerate(names_of(names))
}
_KINDS = {"term": Kind.PREFERRED, "synonyms": Kind.ALTERNATIVE, "hidden": Kind.HIDDEN}
_SUFFIXED = re.compile(r"(.+?)[\s_@.:(\[-]+([a-z]{2}(?:[-_][a-z]{2,4})?)[)\]]?", re.IGNORECASE)
_URI = re.compile(r"<\S+>|(?:\w+://|urn:)\S+")
_CODE = re.compile(r"\S*\d\S*")
_BULLET = re.compile(r"\A\s*[-*•] +")


class Column(NamedTuple):
    role: str
    language: str | None = None
    rank: int = 0


Header = dict[int, Column]


def read_text(path: Path, layout: Layout, suffix: str) -> Iterator[Entry]:
    """A comma parts cells only under a header or in a .csv file: "Law, Roman" is one term."""
    lines = [line.lstrip("\ufeff") for line in read_lines(path, layout)]
    head = [line for line in lines[:ROWS_ABOVE_HEADER] if line.strip()]
    if not (mark := _delimiter(head, suffix)):
        if len(head) == 1 and len(_listed(head[0].strip())) > 2:
            raise InputError("it is one line, which looks like a list: put a term on each line")
        mark, lines = "\t", [_BULLET.sub("", line).strip() + "\n" for line in lines]
    return _entries(list(split_rows(lines, mark)), path)


def _delimiter(head: Sequence[str], suffix: str) -> str:
    """The one that brings out the best header, or else splits most rows. None for a plain list."""

    def merit(mark: str) -> tuple[int, bool]:
        rows = list(split_rows(head, mark))
        widths = [len(row.cells) - row.cells.count("") * (mark == "\t") for row in rows]  # indents
        is_wide, named = 2 * sum([n > 1 for n in widths]) > len(rows), len(_find_header(rows)[0])
        has_ids = all(_URI.fullmatch("".join(row.cells[:1])) for row in rows)
        is_usual = mark == "\t" or suffix == ".csv" or has_ids
        return named * (is_wide or named > 1), is_wide and is_usual

    mark = max("\t;,|", key=merit)
    return mark if any(merit(mark)) else ""


def read_workbook(path: Path, layout: Layout) -> Iterator[Entry]:
    try:
        from adagm.formats.readers.workbook import open_workbook, sheet_names, sheet_rows
    except ModuleNotFoundError as error:
        raise MissingExtraError("reading spreadsheets", "files") from error
    book = open_workbook(path)
    names = [layout.sheet] if layout.sheet else sheet_names(book)
    sheets = {name: _filled(sheet_rows(book, name)) for name in names}
    filled = [name for name in names if sheets[name]]
    chosen = [name for name in filled if _find_header(sheets[name])[0]] or filled
    if len(chosen) > 1:
        raise InputError(f"the sheets {chosen} may all hold terms: choose one with --sheet")
    return _entries(sheets[chosen[0]] if chosen else [], path)


def _entries(rows: Sequence[Row], path: Path) -> Iterator[Entry]:
    if broken := next((row for row in rows if row.problem), None):
        raise InputError(f"line {broken.line}: {broken.problem}")
    if not (rows := _filled(rows)):
        return
    header, start = _find_header(rows)
    names = rows[start - 1].cells if header else ()
    if header:
        read = (f"{column.role} from {names[at].strip()!r}" for at, column in header.items())
        unread = [name for at, name in enumerate(names) if at not in header and name.strip()]
        tell(path.name, ", ".join(read) + f". Not read: {unread}" * bool(unread), path)
    else:
        header = _unnamed_columns(rows)
    padded = names or ["term"] * (max(header) + 1)
    width, usual = usual_widths(padded, rows[start:])
    for line, cells, _, spaced in rows[start:]:
        if is_overlong(cells, padded, usual):
            if spaced or any(map(str.strip, cells[width:])):
                raise InputError(
                    f"line {line} has more than {width} cells: is a delimiter unquoted?"
                )
            tell(f"{path.name}:{line}", SPARE_DELIMITER, path)
        if cells != names and (entry := _entry(cells, header)) != Entry():
            if entry.uri or entry.labels:
                yield entry
            else:
                tell(f"{path.name}:{line}", "left out, as it has no term", path)


def _entry(cells: Sequence[str], header: Header) -> Entry:
    entry = Entry()
    for at in filter(header.__contains__, range(len(cells))):
        (role, language, _), cell = header[at], cells[at].strip()
        if not cell or (role != "term" and is_blank(cell)):
            continue
        if role in _KINDS:
            for text in [cell] if role == "term" else _listed(cell):
                entry.add(text, language, _KINDS[role])
        elif role == "uri":
            entry.uri = cell.strip("<>")
        elif role == "broader":
            entry.broader += [name.strip("<> ") for name in (cell, *_listed(cell))]
        else:
            setattr(entry, role, cell)
    return entry


def _listed(cell: str) -> list[str]:
    return re.split(r"[;|\n]" if re.search(r"[;|\n]", cell) else r",(?!\d)", cell)


def _filled(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if any(map(str.strip, row.cells))]


def _find_header(rows: Sequence[Row]) -> tuple[Header, int]:
    """Its columns, and the row below it. Only a title or the like may stand above it."""
    head = list(islice(rows, ROWS_ABOVE_HEADER))
    widths = [sum(map(bool, map(str.strip, row.cells))) for row in head]
    found: tuple[Header, int] = {}, 0
    for at, row in enumerate(head):
        header = _columns(row.cells)
        has_id = any(_URI.match(cell) or cell.isdigit() for cell in row.cells)
        is_first = widths[at] > max(widths[:at], default=0) and not has_id
        if header and (is_first or len(header) > 1) and len(header) > len(found[0]):
            found = header, at + 1
    return found


def _columns(names: Sequence[str]) -> Header:
    """Empty unless one is the term's. Of rivals such as "name" and "label", the likelier counts."""
    columns = {at: column for at, name in enumerate(names) if (column := _column(name.strip()))}
    likeliest = {
        c[:2]: at for at, c in sorted(columns.items(), key=lambda each: each[1].rank)[::-1]
    }
    header = {
        at: column
        for at, column in columns.items()
        if column.role in ("synonyms", "hidden") or likeliest[column[:2]] == at
    }
    return header if any(column.role == "term" for column in header.values()) else {}


def _column(name: str) -> Column | None:
    language = None
    if len(name) > 200:
        return None
    if plain(name) not in _ROLES and (found := _SUFFIXED.fullmatch(name)):
        name, language = found.groups()
        if language[:2].lower() not in LANGUAGES.keys() | SAME_AS.keys():
            return None
    role, rank = _ROLES.get(plain(name).rstrip("0123456789"), ("", 0))  # "Synonym 2"
    return Column(role, language, rank) if role else None


def _unnamed_columns(rows: Sequence[Row]) -> Header:
    """Terms alone; or as Annif has them, after their ids and before any notations."""
    used = sorted({at for row in rows for at, cell in enumerate(row.cells) if cell.strip()})
    if len(used) == 1:
        if all(_URI.fullmatch("".join(row.cells).strip()) for row in rows):
            raise InputError("it has URIs, and no term beside them")
        return {used[0]: Column("term")}
    ids = [row.cells[used[0]].strip() if len(row.cells) > used[0] else "" for row in rows]
    odd = next((r for r, i in zip(rows, ids, strict=True) if not _is_id(i)), None)
    if len(used) <= 3 and odd is None:
        return dict(zip(used, map(Column, ("uri", "term", "notation")), strict=False))
    raise InputError(
        f"it has several columns, and line {(odd or rows[0]).line} is not an id and a term. Name "
        "the columns in a first row: term and, as needed, id, synonyms, notation and broader"
    )


def _is_id(cell: str) -> bool:
    return bool(_URI.fullmatch(cell) or _CODE.fullmatch(cell))
