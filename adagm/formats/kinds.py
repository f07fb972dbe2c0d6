"""The kinds of file that adagm reads. A new one is a module in `readers` and a line here."""

import re
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from adagm.errors import MissingExtraError
from adagm.formats.records import BadRecord, Layout, Record

Reader = Callable[[Path, str, Layout], Iterator[Record | BadRecord]]


class Kind(NamedTuple):
    module: str
    suffixes: str
    look: str | None = None
    """A pattern for the start of its text."""
    signature: bytes | None = None
    """A pattern for its first bytes, if it is binary."""
    part: str | None = None
    """A name inside it, if it is a zip archive."""
    is_one_document: bool = False

    def looks_like(self, start: str) -> bool:
        return bool(self.look and re.match(self.look, start))

    def is_binary(self) -> bool:
        return bool(self.signature or self.part)

    def reader(self) -> Reader:
        try:
            read: Reader = import_module(f"adagm.formats.readers.{self.module}").read
        except ModuleNotFoundError as error:
            raise MissingExtraError(f"reading {self.module} files", "files") from error
        return read


PROLOG = r"(?s:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^>\[]|\[.*?\])*+>)*+"
"""What may stand before the first element of XML."""
_EARLY = r"\s*+(?:.*+\n\s*+){0,7}?"
"""A few lines in which an export may introduce itself."""
_FRONT_MATTER = r"--- *\n[\w-]++:(?s:.*?)\n(?:---|\.\.\.) *\n\s*+(?![\w-]++:)\S"
_HTML = rf"(?i)(?:\s|<\?.*?\?>)*+<!doctype\s+html|{PROLOG}<(?:html|head|body)[\s>]"
_JATS = rf"{PROLOG}<(?:pmc-articleset|article[\s>](?s:.*?)<front[\s>])"

KINDS = {
    "text": Kind("text", "text txt", is_one_document=True),
    "markdown": Kind("markdown", "markdown md", _FRONT_MATTER, is_one_document=True),
    "html": Kind("html", "html htm xhtml", _HTML, is_one_document=True),
    "pdf": Kind("pdf", "pdf", signature=rb"\s*%PDF", is_one_document=True),
    "docx": Kind("docx", "docx docm", part="word/", is_one_document=True),
    "json": Kind("json", "json", r'\s*+(?:\{\s*+"|\[\s*+[{"])'),
    "jsonl": Kind("json", "jsonl ndjson"),
    "csv": Kind("delimited", "csv"),
    "tsv": Kind("delimited", "tsv tab"),
    "xlsx": Kind("workbook", "xlsx xlsm xlsb", part="xl/"),
    "xls": Kind("workbook", "xls", signature=rb"\xd0\xcf\x11\xe0"),
    "ods": Kind("workbook", "ods", signature=rb"(?s)PK.{28}mimetype[\w/.]+?\.spreadsheet"),
    "parquet": Kind("parquet", "parquet", signature=rb"PAR1\x15"),
    "ris": Kind("ris", "ris", rf"{_EARLY}TY[ \xa0]{{1,2}}[-–]"),
    "medline": Kind("medline", "nbib medline", rf"{_EARLY}(?:PMID|OWN )- "),
    "wos": Kind("wos", "ciw isi", r"\s*+(?:FN \S.*+\s++VR \d|PT [A-Z]\s++[A-Z][A-Z0-9] )"),
    "endnote": Kind("endnote", "enw", rf"{_EARLY}(?:%0 +\w|%[AT] .*+\s++%[A-Z] )"),
    "bibtex": Kind("bibtex", "bibtex bib", rf"(?:\s|%.*)*+{_EARLY}@\w++\s*+[{{(]"),
    "pubmed-xml": Kind("pubmed_xml", "xml", rf"{PROLOG}<Pubmed(?:Book)?Article"),
    "endnote-xml": Kind("endnote_xml", "xml", rf"{PROLOG}<xml>\s*<records>"),
    "jats": Kind("jats", "xml nxml jats", _JATS),
    "pairs": Kind("pairs", ""),
}  # fmt: skip
