"""Bytes and lines from a file, whatever it was compressed and encoded with."""

import bz2
import codecs
import gzip
import io
import lzma
from pathlib import Path
from typing import IO, cast

from adagm.errors import InputError
from adagm.formats.records import Layout

COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz")
_LONGEST_SIGNATURE = 6
_MARKS = (  # UTF-32's begin like UTF-16's, so they come first
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "utf-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "utf-16"),
)


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


# Deciding byte by byte needs no look ahead, and also reads files joined from both encodings.
codecs.register_error("adagm.windows-1252", _as_windows_1252)


def open_bytes(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        signature = file.read(_LONGEST_SIGNATURE)
    if signature.startswith(b"\x1f\x8b"):
        return cast("IO[bytes]", gzip.open(path))
    if signature.startswith(b"BZh") and signature[4:] == b"1A":
        return bz2.open(path)
    return lzma.open(path) if signature == b"\xfd7zXZ\0" else path.open("rb")


def open_text(path: Path, layout: Layout) -> IO[str]:
    """Line ends of every kind are read as a line feed."""
    with open_bytes(path) as file:
        head = file.read(1024)
    encoding = layout.encoding or _encoding(head)
    errors = "adagm.windows-1252" if encoding == "utf-8-sig" else "strict"
    try:
        codecs.lookup(encoding)
    except LookupError:
        raise InputError(f"unknown encoding '{encoding}'") from None
    return io.TextIOWrapper(open_bytes(path), encoding, errors)


def _encoding(head: bytes) -> str:
    for marks, encoding in _MARKS:
        if head.startswith(marks):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 4 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    if even + odd > max(len(head) / 200, 1):
        raise InputError("this is a binary file of a kind that adagm does not read")
    return "utf-8-sig"
