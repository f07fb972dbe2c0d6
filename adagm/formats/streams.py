"""Bytes and text from a file, whatever it was compressed and encoded with."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import IO, Any

from adagm.errors import InputError
from adagm.formats import limits
from adagm.formats.notices import tell
from adagm.formats.records import Layout

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
BINARY = "this is a binary file of a kind that adagm does not read"
_UTF_8 = "utf-8-sig"
_UNPACKERS: dict[bytes, Callable[[Path], io.BufferedIOBase]] = {
    rb"\x1f\x8b": gzip.GzipFile,
    rb"BZh\d1A": bz2.BZ2File,
    rb"\xfd7zXZ\0": lzma.LZMAFile,
}
_DAMAGE = EOFError, OSError, lzma.LZMAError, zlib.error
_BEYOND_ASCII = re.compile(rb"[\0\x80-\xff]")
_BLOCK = 1 << 16


def open_bytes(path: Path) -> IO[bytes]:
    if path.is_fifo():  # readers start over after a first look, and would miss the start
        raise InputError("a pipe can be read only once: save it as a file")
    with path.open("rb") as file:
        start = file.read(8)
    for signature, unpack in _UNPACKERS.items():
        if re.match(signature, start):
            return io.BufferedReader(_Unpacked(unpack(path), path.stat().st_size))
    return path.open("rb")


def open_seekable(path: Path) -> IO[bytes]:
    if (file := open_bytes(path)).seekable():
        return file
    with file:
        return io.BytesIO(file.read())


def open_text(path: Path, layout: Layout) -> IO[str]:
    """Line ends of every kind are read as a line feed."""
    encoding = layout.encoding or _encoding(path, path.stat().st_mtime_ns)
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None
    errors = "adagm.windows-1252" if encoding == _UTF_8 else "strict"
    return io.TextIOWrapper(open_bytes(path), encoding, errors)


def read_start(path: Path, layout: Layout) -> str:
    with open_text(path, layout) as file:
        return file.read(_BLOCK)


def read_lines(path: Path, layout: Layout) -> Iterator[str]:
    with open_text(path, layout) as file:
        for number, line in enumerate(iter(partial(file.readline, limits.LONGEST_RECORD + 1), "")):
            limits.check_length(len(line), f"line {number + 1}")
            yield line


def read_whole(path: Path, layout: Layout) -> str:
    with open_text(path, layout) as file:
        text = file.read(limits.LONGEST_RECORD + 1)
    limits.check_length(len(text), "the document")
    return text


class _Unpacked(io.RawIOBase):
    """Stops at the limit of expansion."""

    def __init__(self, file: io.BufferedIOBase, packed: int) -> None:
        self._file, self._packed = file, packed

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        limits.check_expansion(self._packed, self._file.tell())
        return self._file.readinto1(buffer)

    def close(self) -> None:
        self._file.close()
        super().close()


@lru_cache(maxsize=16)
def _encoding(path: Path, changed_at: int) -> str:
    """chardet decides. Left to itself, it garbles UTF-8 with stray bytes, and a lone "naïve"."""
    lines: list[bytes] = []
    with open_bytes(path) as file, suppress(*_DAMAGE):  # the reader gets as far, and reports it
        lines += islice(filter(_BEYOND_ASCII.search, iter(lambda: file.readline(_BLOCK), b"")), 500)
    others = [line for line in lines if not _is_mostly_utf_8(line)]
    if 2 * len(others) <= len(lines):
        return _UTF_8
    from chardet import EncodingEra, detect  # slow to load, and seldom needed

    guess = detect(b"".join(others), encoding_era=EncodingEra.MODERN_WEB, prefer_superset=True)
    is_sure = guess["confidence"] > 0.07 or guess["language"] in ("ja", "ko", "zh")
    found = (is_sure and guess["encoding"]) or "Windows-1252"
    if not found.lower().startswith("utf"):
        tell(path.name, f"read as {found}. If that is wrong, give --encoding", path)
    return _UTF_8 if found == "Windows-1252" else found


def _is_mostly_utf_8(line: bytes) -> bool:
    strays = len(line) - len(line.decode(errors="ignore").encode()) + line.count(0)
    return 4 * strays <= len(line) - len(line.decode("ascii", "ignore"))


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Files joined from several exports have such bytes amid UTF-8, which misleads any detector."""
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error("adagm.windows-1252", _as_windows_1252)
