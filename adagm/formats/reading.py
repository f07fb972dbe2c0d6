"""From the paths that a user names to records, for prediction, training and evaluation alike."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from adagm.errors import InputError, MissingExtraError
from adagm.formats import documents, objects, pairs, references, tables
from adagm.formats.columns import unread_text
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import COMPRESSED_SUFFIXES, open_bytes, open_text

Reader = Callable[[Path, str, Layout], Iterator[Record | BadRecord]]

ONE_DOCUMENT: dict[str, Reader] = {
    "text": documents.read_text,
    "markdown": documents.read_markdown,
    "html": documents.read_html,
    "pdf": documents.read_pdf,
}
READERS: dict[str, Reader] = ONE_DOCUMENT | {
    "json": objects.read_json,
    "jsonl": objects.read_json,
    "csv": tables.read_delimited,
    "tsv": tables.read_delimited,
    "xlsx": tables.read_workbook,
    "bibtex": references.read_bibtex,
    "ris": references.read_ris,
}
_SUFFIXES = {name: name for name in READERS} | {
    "txt": "text", "md": "markdown", "htm": "html", "xhtml": "html", "ndjson": "jsonl",
    "tab": "tsv", "xlsm": "xlsx", "bib": "bibtex",
}  # fmt: skip
_BAD_RECORDS_SHOWN = 20
log = logging.getLogger("adagm")


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str
    """For messages, and the id of a file that is one document."""
    layout: Layout

    def format(self) -> str:
        """As the user says, or by the suffix. ".txt" can hide anything, so then by the look."""
        named = _SUFFIXES.get(_suffix(self.path), "text")
        return self.layout.format or (named if named != "text" else _sniff(self.path, self.layout))

    def is_one_document(self) -> bool:
        try:
            return self.format() in ONE_DOCUMENT
        except Exception:  # `records` reports it
            return False

    def records(self) -> Iterator[Record | BadRecord]:
        """A file that cannot be read, or read to its end, ends in a bad record."""
        try:
            read = READERS.get(self.format(), pairs.read_pairs)
            for number, record in enumerate(read(self.path, self.name, self.layout)):
                if number == 0 and isinstance(record, Record) and (field := unread_text(record)):
                    _warn_once(f"{self.name}: no abstract found. Is it --text-column {field!r}?")
                yield record
        except MissingExtraError:
            raise
        except InputError as error:
            yield BadRecord(self.name, str(error))
        except Exception as error:  # each parser and decompressor has errors of its own
            yield BadRecord(self.name, f"cannot be read: {error or type(error).__name__}")


def find_files(paths: Iterable[Path], layout: Layout) -> list[InputFile]:
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        files += _files_in(path) if path.is_dir() else [path]
    # The second file of a src/trg pair is read along with the first.
    given = set(files)
    return [
        InputFile(file, str(file), layout) for file in files if pairs.source_of(file) not in given
    ]


def read_labelled(
    paths: Iterable[Path], layout: Layout, skip_bad: bool = False
) -> Iterator[Record]:
    """For training and evaluation, which stop at a bad record unless told to `skip_bad`."""
    problems = []
    for file in find_files(paths, layout):
        for record in file.records():
            if isinstance(record, Record) and record.keyphrases is not None:
                yield record
                continue
            if isinstance(record, Record):
                record = BadRecord(
                    record.place, "no keyphrases column: name it with --keyphrases-column"
                )
            if skip_bad:
                log.warning("skipping %s", record)
            else:
                problems.append(str(record))
            if len(problems) == _BAD_RECORDS_SHOWN:
                raise _refusal(problems)
    if problems:
        raise _refusal(problems)


@cache  # files are read twice where their records are counted first
def _warn_once(message: str) -> None:
    log.warning(message)


def _refusal(problems: list[str]) -> InputError:
    return InputError("\n".join(["mend these records, or pass --skip-bad:", *problems]))


def _files_in(folder: Path) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    known = [path for path in visible if _suffix(path) in _SUFFIXES]
    if not known:
        raise InputError(f"{folder} holds no file of a kind that adagm reads")
    if others := sorted(set(visible) - set(known)):
        log.warning(
            "%s: passing over %d files of other kinds, such as %s",
            folder,
            len(others),
            others[0].name,
        )
    return known


def _suffix(path: Path) -> str:
    plain = path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path
    return plain.suffix.lower().lstrip(".")


def _sniff(path: Path, layout: Layout) -> str:
    with open_bytes(path) as file:
        signature = file.read(4)
    if signature == b"%PDF":
        return "pdf"
    if signature == b"PK\x03\x04":
        if _suffix(path) not in ("", "txt"):
            raise InputError(f"adagm does not read .{_suffix(path)} files: unpack or convert it")
        return "xlsx"
    if pairs.target_of(path):
        return "pairs"
    with open_text(path, layout) as text:
        lines = list(islice(iter(lambda: text.readline(1 << 16), ""), 30))
    start = "".join("".join(lines)[:200].split()).lower()
    if start.startswith(('{"', "[{", '["')):
        return "json"
    if start.startswith(("fnclarivate", "fnthomson", "fnisi", "pmid-")):
        raise InputError("this tagged export is not read: export as RIS, CSV or tab-delimited")
    if start.startswith(("<!doctypehtml", "<html")):
        return "html"
    for name, opening in (("ris", references.RIS_ENTRY), ("bibtex", references.BIBTEX_ENTRY)):
        if any(map(opening.match, lines[:8])):
            return name
    return "csv" if tables.find_delimiter(lines, layout)[1] >= 2 else "text"
