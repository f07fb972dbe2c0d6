"""From the paths that a user names to records, for prediction, training and evaluation alike."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from adagm.errors import InputError, MissingExtraError
from adagm.formats.choices import describe_choice
from adagm.formats.kinds import KINDS
from adagm.formats.notices import printable, tell
from adagm.formats.readers.pairs import source_of
from adagm.formats.recognition import is_known, recognise
from adagm.formats.records import BadRecord, Layout, Record

READERS = [name for name in KINDS if name != "pairs"]
"""What a user may give as the format."""
_RECORDS_DESCRIBED = 50
_BAD_RECORDS_SHOWN = 20
log = logging.getLogger("adagm")


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str
    """For messages, and the id of a file that is one document."""
    layout: Layout

    def format(self) -> str:
        return self.layout.format or recognise(self.path, self.layout)

    def is_one_document(self) -> bool:
        try:
            return KINDS[self.format()].is_one_document
        except Exception:  # `records` reports it
            return False

    def records(self) -> Iterator[Record | BadRecord]:
        """A file that cannot be read, or read to its end, ends in a bad record."""
        records = self._read()
        head = list(islice(records, _RECORDS_DESCRIBED))
        for notice in describe_choice([each for each in head if isinstance(each, Record)]):
            tell(self.name, notice, self.path.parent)  # once for a folder of like files
        yield from head
        yield from records

    def _read(self) -> Iterator[Record | BadRecord]:
        try:
            yield from KINDS[self.format()].reader()(self.path, self.name, self.layout)
        except MissingExtraError:
            raise
        except InputError as error:
            yield BadRecord(self.name, str(error))
        except UnicodeError as error:
            yield BadRecord(self.name, f"it is binary, or needs another --encoding: {error}")
        except Exception as error:  # each parser and decompressor has errors of its own
            yield BadRecord(self.name, f"cannot be read: {str(error) or type(error).__name__}")


def find_files(paths: Iterable[Path], layout: Layout) -> list[InputFile]:
    files = []
    for path in paths:
        if not path.exists():
            raise InputError(f"{path} does not exist")
        files += _files_in(path, layout) if path.is_dir() else [path]
    # The second file of a src/trg pair is read along with the first.
    given = set(files)
    return [InputFile(file, str(file), layout) for file in files if source_of(file) not in given]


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
                log.warning("skipping %s", printable(str(record)))
            else:
                problems.append(str(record))
            if len(problems) == _BAD_RECORDS_SHOWN:
                raise _refusal(problems)
    if problems:
        raise _refusal(problems)


def _refusal(problems: list[str]) -> InputError:
    return InputError("\n".join(["mend these records, or pass --skip-bad:", *problems]))


def _files_in(folder: Path, layout: Layout) -> list[Path]:
    visible = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    known = [path for path in visible if is_known(path, layout)]
    if not known:
        raise InputError(f"{folder} holds no file of a kind that adagm reads")
    if others := sorted(set(visible) - set(known)):
        log.warning(
            "%s: passing over %d files of other kinds, such as %s",
            folder,
            len(others),
            printable(others[0].name),
        )
    return known
