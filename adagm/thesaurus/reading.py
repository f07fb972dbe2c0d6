"""From a user's file to concepts, whatever kind of file it is."""

import re
from collections.abc import Iterable
from pathlib import Path

from adagm.errors import InputError, MissingExtraError, ThesaurusError
from adagm.formats.kinds import KINDS, PROLOG
from adagm.formats.notices import printable
from adagm.formats.records import Layout
from adagm.formats.streams import BINARY, COMPRESSED_SUFFIXES, open_bytes, read_start
from adagm.thesaurus import terms
from adagm.thesaurus.concepts import Concept
from adagm.thesaurus.entries import Entry, settle

_XML = re.compile(rf"{PROLOG}<(?:[\w.-]+:)?[\w.-]+\s[^<>]*?xmlns|\s*<\?xml")
_TURTLE = re.compile(
    r"(?:\s|#.*)*+(?:(?i:@?(?:prefix\s+\S*:|base))\s*<|(?:<\S+>|_:\S+)\s+(?:<\w+:\S+>|a)\s)"
)
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_KINDS_READ = "give SKOS as Turtle, RDF/XML or N-Triples, a table of terms, or a term a line"


def read_concepts(path: Path, layout: Layout, language: str | None = None) -> list[Concept]:
    """`language` is that of the labels that state none."""
    if not path.exists():
        raise ThesaurusError(f"{path} does not exist")
    try:
        return settle(_entries(path, layout), path, language)
    except MissingExtraError:
        raise
    except InputError as error:
        problem = str(error)
    except UnicodeError as error:
        problem = f"it is binary, or needs another --encoding: {error}"
    except Exception as error:  # each parser and decompressor has errors of its own
        problem = f"cannot be read: {str(error) or type(error).__name__}"
    raise ThesaurusError(printable(f"{path}: {problem}"))


def _entries(path: Path, layout: Layout) -> Iterable[Entry]:
    with open_bytes(path) as file:
        if file.read(4) in _WORKBOOK:
            return terms.read_workbook(path, layout)
    start = read_start(path, layout).lstrip("\ufeff")
    suffix = next((s for s in path.suffixes[::-1] if s not in COMPRESSED_SUFFIXES), "").lower()
    if "\0" in start or start.startswith("%PDF"):
        raise InputError(BINARY)
    if KINDS["json"].looks_like(start) or KINDS["html"].looks_like(start):
        raise InputError(f"it is JSON or a web page: {_KINDS_READ}")
    is_xml = bool(_XML.match(start))
    if is_xml or _TURTLE.match(start) or suffix in (".ttl", ".nt", ".n3", ".rdf", ".owl", ".xml"):
        try:
            from adagm.thesaurus.skos import read_skos
        except ModuleNotFoundError as error:
            raise MissingExtraError("reading SKOS", "thesaurus") from error
        return read_skos(path, layout, is_xml)
    return terms.read_text(path, layout, suffix)
