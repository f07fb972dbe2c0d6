"""The exports of reference managers, BibTeX and RIS, an entry at a time."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from adagm.errors import InputError, MissingExtraError
from adagm.formats.columns import make_record
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import open_text

BIBTEX_ENTRY = re.compile(r"\s*+@(\w++)\s*+[{(]")
RIS_ENTRY = re.compile(r"\ufeff?TY {1,2}-")
_RIS_TAG = re.compile(r"^\ufeff?([A-Z][A-Z0-9]) {1,2}- ?", re.MULTILINE)
_LATEX_MARKUP = re.compile(r"[\\{}$~]|--")
_BARE_SPECIALS = re.compile(r"(?<!\\)([%&#])")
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
        # Exports seldom escape "%", which would comment out the rest of an abstract.
        if _LATEX_MARKUP.search(value):
            value = latex.latex_to_text(_BARE_SPECIALS.sub(r"\\\1", value))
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
        try:  # a last "ER" is often missing, and a second one does no harm
            entry = rispy.loads(_RIS_TAG.sub(r"\1  - ", text).rstrip() + "\nER  - \n")[0]
        except (ValueError, IndexError, OSError) as error:
            yield BadRecord(f"{name}:{number}", f"not valid RIS: {error}")
        else:
            entry.pop("unknown_tag", None)
            yield make_record(f"{name}:{number}", entry, layout)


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
