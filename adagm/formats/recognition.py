"""Telling a file's kind by its suffix and its look. Nothing structured passes for plain text."""

import re
from pathlib import Path

from adagm.errors import InputError
from adagm.formats.kinds import KINDS, PROLOG
from adagm.formats.limits import check_archive
from adagm.formats.readers.delimited import is_table
from adagm.formats.readers.pairs import target_of
from adagm.formats.records import Layout
from adagm.formats.streams import BINARY, COMPRESSED_SUFFIXES, open_bytes, open_seekable, read_start

_FRAGMENT = r"(?i:p|div|h\d|span|a|[biu]|em|strong|[ou]l|li|br|section|article|abstract|jats:\w+)"
_FOREIGN_LOOKS = {
    "XML with the root <{}>": rf"(?:(?=\s*+<[?!])|(?!\s*+<{_FRAGMENT}[\s/>])(?=\s*+<[^<>]++>\s*+<))"
    rf"(?!\s*+<!--){PROLOG}<([\w:.-]++)",
    "RTF": r"\{\\rtf",
    "LaTeX": r"(?:\s|%.*)*+\\document(?:class|style)",
    "PostScript": r"%!PS",
    "Turtle": r"(?:\s|#.*)*+(?i:@prefix|@base|prefix)\s++[\w-]*+:?\s*+<",
    "MARC": r"\d{5}[a-z]{3}.{12}45|=LDR  ",
    "a calendar or address card": r"BEGIN:V",
    "subtitles": r"WEBVTT|\s*1\n\d\d:\d\d:\d\d,\d+ -->",
    "a mailbox": r"From \S+ +\w{3} \w{3} .*\n[\w-]+:",
    "YAML": r"(?:\s|#.*|---|%YAML.*)*+(?:[\w-]++:\s++)?- [\w-]++: .*+\n +[\w-]+:",
    "Scopus's plain text export": r"\s*Scopus\s+EXPORT DATE",
    "PubMed's abstract or summary text": r"\s*1[.:] (?>(?s:.*?)\bPMID: \d)(?s:.*?)\n\n2[.:] ",
    "Ovid's field export": r"(?s:.{0,500}?)^<1\b.*> *\n\w",
    "RefWorks's tagged export": r"\s*RT \w.*\n(?:SR|ID|A1|T1) ",
    "this tagged export": r"\s*+(?:.*+\n){0,3}?(?:[A-Z][A-Z0-9]{1,3} *- .*+\n(?: .*+\n)*+){6}",
}
_FOREIGN_SUFFIXES = (
    "xml yaml yml toml rdf ttl rtf tex eml mbox mrc sql ipynb doc ppt pps msg odt odp pptx epub"
).split()
_REMEDY = "Export it as RIS, CSV or JSON, or give --format text to tag it as it stands"


def recognise(path: Path, layout: Layout) -> str:
    suffix = _suffix(path)
    named = [name for name, kind in KINDS.items() if suffix in kind.suffixes.split()]
    if binary := _binary_kind(path, suffix):
        return binary
    if target_of(path):
        return "pairs"
    start = read_start(path, layout)
    looks = [name for name, kind in KINDS.items() if kind.looks_like(start)]
    if start.count("\0") > max(len(start) / 200, 1) and named != ["pdf"]:
        raise InputError(BINARY)
    if len(named) == 1 and named != ["text"]:
        return _named_kind(named[0], looks, start, layout)
    if looks:
        return looks[0]
    for description, look in _FOREIGN_LOOKS.items():
        if found := re.match(look, start, re.MULTILINE):
            raise InputError(
                f"adagm does not read {description.format(*found.groups())}. {_REMEDY}"
            )
    if suffix in _FOREIGN_SUFFIXES and start.strip():
        raise InputError(f"adagm does not read this kind of .{suffix} file. {_REMEDY}")
    return "csv" if is_table(start, layout) else "text"


def is_known(path: Path, layout: Layout) -> bool:
    """Whether a file that is only met in a folder is to be read. Most XML holds no documents."""
    if _suffix(path) != "xml":
        return any(_suffix(path) in kind.suffixes.split() for kind in KINDS.values())
    try:
        return bool(layout.format or recognise(path, layout))
    except InputError:
        return False
    except Exception:  # reading it will report that
        return True


def _suffix(path: Path) -> str:
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path
    return plain.suffix.lower().lstrip(".")


def _binary_kind(path: Path, suffix: str) -> str | None:
    with open_bytes(path) as file:
        start = file.read(128)
    found = [name for name, k in KINDS.items() if k.signature and re.match(k.signature, start)]
    is_archive = start.startswith(b"PK\x03\x04")
    if is_archive and not found and suffix not in _FOREIGN_SUFFIXES:
        with open_seekable(path) as file:
            parts = check_archive(file)
        found = [
            name
            for name, kind in KINDS.items()
            if kind.part and any(part.startswith(kind.part) for part in parts)
        ]
    # Word's and PowerPoint's older files, and Office's encrypted ones, begin as xls does.
    if found == ["xls"] and suffix in KINDS["docx"].suffixes.split():
        raise InputError("the document needs a password, or is an older .doc: save it as .docx")
    if (is_archive and not found) or (found == ["xls"] and suffix in _FOREIGN_SUFFIXES):
        raise InputError(f"adagm does not read .{suffix or 'zip'} files: unpack or convert it")
    return found[0] if found else None


def _named_kind(name: str, looks: list[str], start: str, layout: Layout) -> str:
    """Sites give their exports any reference manager's suffix, and call a text table .xls."""
    kind = KINDS[name]
    exports = [look for look in looks if not KINDS[look].is_one_document]
    if kind.is_one_document or name in looks or not (kind.look or kind.is_binary()):
        return name
    if kind.is_binary() and is_table(start, layout):
        return "csv"
    if kind.is_binary() and "html" in looks:
        raise InputError("this is a web page under a spreadsheet's suffix: save it as xlsx or CSV")
    return exports[0] if exports else name
