"""How long, deep and tightly packed an input may be. A file of any length is read in pieces."""

from typing import IO
from zipfile import ZipFile

from adagm.errors import InputError

LONGEST_RECORD = 50_000_000
"""In characters of the file: one document, line, row, entry or JSON value."""
DEEPEST_FIELD = 100
MOST_COLUMNS = 16_384
"""As in Excel."""
GREATEST_EXPANSION = 200
FREE_EXPANSION = 50_000_000
"""Up to this many bytes, a file may unpack at any ratio."""


def check_length(characters: int, what: str) -> None:
    if characters > LONGEST_RECORD:
        raise InputError(f"{what} is longer than the limit of {LONGEST_RECORD:,} characters")


def check_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise InputError(f"it has more than the limit of {MOST_COLUMNS:,} columns")


def check_depth(record: object) -> None:
    """Python cannot copy a deeper one to a worker, nor write it out again."""
    level = [record]
    for _ in range(DEEPEST_FIELD + 1):
        level = [
            member
            for outer in level
            if isinstance(outer, dict | list)
            for member in (outer.values() if isinstance(outer, dict) else outer)
            if isinstance(member, dict | list)
        ]
        if not level:
            return
    raise too_deep()


def too_deep() -> InputError:
    return InputError(f"a field is nested deeper than the limit of {DEEPEST_FIELD} levels")


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > max(FREE_EXPANSION, GREATEST_EXPANSION * packed):
        raise InputError(
            f"it unpacks to more than the limit of {GREATEST_EXPANSION} times its size"
        )


def check_archive(file: IO[bytes]) -> dict[str, int]:
    """Office files are zip archives. Returns the unpacked size of each part."""
    with ZipFile(file) as archive:
        parts = archive.infolist()
    file.seek(0)
    sizes = {part.filename: part.file_size for part in parts}
    check_expansion(sum(part.compress_size for part in parts), sum(sizes.values()))
    return sizes
