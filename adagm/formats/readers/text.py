"""Plain text, as one document."""

from collections.abc import Iterator
from pathlib import Path

from adagm.formats.records import Layout, Record
from adagm.formats.streams import read_whole


def read(path: Path, name: str, layout: Layout) -> Iterator[Record]:
    yield Record(name, name, "", read_whole(path, layout))
