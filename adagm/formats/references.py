"""The exports of reference managers, BibTeX and RIS, an entry at a time."""

import logging
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from adagm.errors import InputError, MissingExtraError
from adagm.formats.columns import make_record
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import open_text

BIBTEX_ENTRY = re.compile(r"\s*+@(\w++)\s*+[{(]")
RIS_ENTRY = re.compile(r"\ufeff?TY[ \xa0]{1,2}[-–]")
_RIS_TAG = r"(?m)^\ufeff?([A-Z][A-Z0-9])[ \xa0]{%d}[-–][ \xa0]?"
_LATEX_MARKUP = re.compile(r"[\\{}$~]|--")
_BARE_SPECIALS = re.compile(r"(?<!\\)([%&#])")
_WRAPPERS = re.compile(r"\\(?:href\{[^{}]*+\}|(?:text(?:tt|sf|up|md)|mbox)(?=\{))")
"""Macros whose text pylatexenc would drop."""
_PROSE = ("title", "abstract", "keywords", "author_keywords")


def read_bibtex(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    try:
        from bibtexparser.entrypoint import parse_string
        from pylatexenc.latex2text import LatexNodes2Text
    except ImportError:
        raise MissingExtraError("reading BibTeX", "files") from None
    for noisy in ("bibtexparser", "pylatexenc"):  # their failures become bad records here
        logging.getLogger(noisy).setLevel(logging.ERROR)
    latex = LatexNodes2Text()

    def plain(value: str) -> str:
        if _LATEX_MARKUP.search(value):
            # Exports seldom escape "%", which would comment out the rest of an abstract.
            source = _BARE_SPECIALS.sub(r"\\\1", _WRAPPERS.sub("", value))
            with suppress(LookupError, TypeError, ValueError):  # odd markup stays as it is
                value = latex.latex_to_text(source)
        return " ".join(value.split())

    for number, text in _entries(path, layout, BIBTEX_ENTRY, "BibTeX"):
        library = parse_string(text)
        if library.failed_blocks:
            error = library.failed_blocks[0].error
            yield BadRecord(
                f"{name}:{number}", f"not valid BibTeX: {getattr(error, 'abort_reason', error)}"
            )
        for entry in library.entries:
            fields = {field.key.lower(): str(field.value) for field in entry.fields}
            fields |= {key: plain(fields[key]) for key in _PROSE if key in fields}
            yield make_record(f"{name}:{number}", {"id": entry.key} | fields, layout)


def read_ris(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    try:
        import rispy
    except ImportError:
        raise MissingExtraError("reading RIS", "files") from None
    for number, text in _entries(path, layout, RIS_ENTRY, "RIS"):
        try:
            entry = rispy.loads(_regular_ris(text))[0]
        except (ValueError, IndexError, OSError) as error:
            yield BadRecord(f"{name}:{number}", f"not valid RIS: {error}")
        else:
            entry.pop("unknown_tag", None)
            yield make_record(f"{name}:{number}", entry, layout)


def _regular_ris(entry: str) -> str:
    """With standard spacing of tags, one abstract, and the end mark that is often missing."""
    spaces = 1 if entry.lstrip("\ufeff")[3] in "-–" else 2
    lines = re.sub(_RIS_TAG % spaces, r"\1  - ", entry).splitlines()
    tag = ""
    for index, line in enumerate(lines):
        if line[2:6] == "  - ":
            lines[index] = line[6:] if line[:2] == tag == "AB" else line
            tag = line[:2]
    return "\n".join([*lines, "ER  - ", ""])


def _entries(
    path: Path, layout: Layout, opening: re.Pattern[str], kind: str
) -> Iterator[tuple[int, str]]:
    """The parsers take whole texts, so they get one entry each, with its first line's number."""
    start = 0
    lines: list[str] = []
    with open_text(path, layout) as file:
        for number, line in enumerate(file, 1):
            if opening.match(line):
                if start:
                    yield start, "".join(lines)
                start, lines = number, []
            if start:
                lines.append(line)
    if not start:
        raise InputError(f"the file has no {kind} entry")
    yield start, "".join(lines)
