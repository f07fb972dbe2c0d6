"""KP20k as it is often passed around: `*src*` and `*trg*` files with a document a line."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

from adagm.errors import InputError
from adagm.formats.fields import make_record
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.streams import read_lines

_SIDE = r"(?<![a-z])(%s)(?![a-z])"
_SOURCE, _TARGET = ("src",), ("trg", "tgt")


def target_of(path: Path) -> Path | None:
    return _partner(path, _SOURCE, _TARGET)


def source_of(path: Path) -> Path | None:
    return _partner(path, _TARGET, _SOURCE)


def _partner(path: Path, own: tuple[str, ...], others: tuple[str, ...]) -> Path | None:
    if not {"", ".txt"} & {path.suffix, *path.suffixes[-2:]} and path.suffix[1:] not in own:
        return None
    names = (re.sub(_SIDE % "|".join(own), other, path.name) for other in others)
    partners = (path.with_name(name) for name in names if name != path.name)
    return next((partner for partner in partners if partner.is_file()), None)


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    target = target_of(path)
    assert target is not None
    sources, targets = read_lines(path, layout), read_lines(target, layout)
    for number, (source, labels) in enumerate(zip_longest(sources, targets), 1):
        if source is None or labels is None:
            raise InputError(f"it and {target.name} differ in length, from line {number} on")
        title, _, text = source.rpartition("<eos>")
        fields = {"title": title.strip(), "text": text.strip(), "keyphrases": labels.split(";")}
        yield make_record(f"{name}:{number}", fields, Layout())
