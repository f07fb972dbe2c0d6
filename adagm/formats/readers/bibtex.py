"""BibTeX, an entry at a time, with its LaTeX markup turned into text."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from bibtexparser.entrypoint import parse_string
from bibtexparser.model import Entry, ParsingFailedBlock, String
from pylatexenc.latex2text import LatexNodes2Text

from adagm.errors import InputError
from adagm.formats.fields import make_record
from adagm.formats.limits import check_length
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import read_lines

_OPENING = re.compile(r"[\s\ufeff]*+@\w++\s*+[{(]")
_MARKS = re.compile(r'\\.|[{}"#]')
_LATEX = LatexNodes2Text()
_LATEX_MARKUP = re.compile(r"[\\{}$~]|--")
_BARE_SPECIALS = re.compile(r"(?<!\\)([%&#])")
_WRAPPERS = re.compile(r"\\(?:href\{[^{}]*+\}|(?:text(?:tt|sf|up|md)|mbox)(?=\{))")
"""Macros whose text pylatexenc would drop."""
_DOLLARS = re.compile(
    r"""(?P<kept>\\.|\$\$[^$]++\$\$
        |\$(?![\s,.;)]|[\d,.]++\s++[a-z]{2})[^$]++(?<![\s(])\$(?!\d)
        |\$[^$\\^_]{0,40}+[\\^_][^$]*+\$(?!\d))
    |\$""",
    re.VERBOSE,
)
"""A formula hugs its dollars, as in Pandoc, or has TeX's marks. Any other dollar is a price's."""
_MOST_FILLED_IN = 10_000
_PROSE = ("title", "abstract", "keywords", "author_keywords")

for noisy in ("bibtexparser", "pylatexenc"):  # their failures become bad records here
    logging.getLogger(noisy).setLevel(logging.ERROR)


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    strings: dict[str, str] = {}
    for line, text in _entries(path, layout):
        for parsed in parse_string(text, parse_stack=[]).blocks:
            block = getattr(parsed, "ignore_error_block", None) or parsed  # repeated fields do
            if isinstance(block, String):
                strings[block.key.lower()] = _expanded(block.value, strings)
            elif isinstance(block, Entry):
                yield make_record(f"{name}:{line}", _fields(block, strings), layout)
            elif isinstance(block, ParsingFailedBlock):
                cause = getattr(block.error, "abort_reason", block.error)
                yield BadRecord(f"{name}:{line}", f"not valid BibTeX: {cause}")


def _entries(path: Path, layout: Layout) -> Iterator[tuple[int, str]]:
    """The parser takes whole texts, so it gets one entry each, with its first line's number."""
    start = size = 0
    lines: list[str] = []
    for number, line in enumerate(read_lines(path, layout), 1):
        if _OPENING.match(line):
            if start:
                yield start, "".join(lines)
            start, size, lines = number, 0, []
        if start:
            check_length(size := size + len(line), f"the entry at line {start}")
            lines.append(line)
    if not start:
        raise InputError("the file has no BibTeX entry")
    yield start, "".join(lines)


def _fields(entry: Entry, strings: Mapping[str, str]) -> dict[str, str]:
    values: dict[str, dict[str, None]] = {}
    for field in entry.fields:
        key, value = field.key.lower(), _expanded(str(field.value), strings)
        values.setdefault(key, {})[_plain(value) if key in _PROSE else value] = None
    return {"id": entry.key} | {
        key: (" " if key == "abstract" else "; ").join(filter(None, repeats))
        for key, repeats in values.items()
    }


def _expanded(value: str, strings: Mapping[str, str]) -> str:
    """A value is texts in braces or quotes, and names of @strings, joined by "#"."""
    cuts, depth, quoted = [-1], 0, False
    for mark in _MARKS.finditer(value):
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            cuts.append(mark.start())
    parts = [value[a + 1 : b].strip() for a, b in zip(cuts, [*cuts[1:], len(value)], strict=True)]
    texts = [
        part[1:-1] if part[:1] + part[-1:] in ("{}", '""') else strings.get(part.lower(), part)
        for part in parts
    ]
    if sum(map(len, texts)) > len(value) + _MOST_FILLED_IN:
        raise InputError(f"@strings add more than the limit of {_MOST_FILLED_IN:,} characters")
    return "".join(texts)


def _plain(value: str) -> str:
    if _LATEX_MARKUP.search(value):
        # Exports seldom escape "%", which would comment out the rest of an abstract, or "$".
        source = _BARE_SPECIALS.sub(r"\\\1", _WRAPPERS.sub("", value))
        source = _DOLLARS.sub(lambda dollar: dollar["kept"] or r"\$", source)
        with suppress(LookupError, TypeError, ValueError, RecursionError):  # odd markup stays
            value = _LATEX.latex_to_text(source)
    return " ".join(value.split())
