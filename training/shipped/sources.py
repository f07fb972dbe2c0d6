"""Which documents the shipped model learns from, in which style, and how often."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatch
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from adagm import KeyphraseGenerator
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout, Record
from training.run import replacing
from training.shipped.teacher import teach


class Use(NamedTuple):
    """How many times an epoch a source's documents come up."""

    keyphrases: int = 0
    tags: int = 0
    taught: int = 0
    """With the teacher's keyphrases. This is for the first `taught_documents` alone."""
    taught_documents: int = 1000


SOURCES = {  # the first pattern that fits a file's name counts
    "computing*": Use(keyphrases=2),
    "sciences*": Use(keyphrases=1),
    "news-guardian": Use(tags=2, taught=5, taught_documents=8000),
    "news-*": Use(tags=6, taught=5, taught_documents=2000),
    "qa-*": Use(tags=3, taught=5),
    "blogs": Use(tags=1, taught=6, taught_documents=4000),
    "talks-*": Use(tags=1, taught=6),
    "legal-cases": Use(taught=3),
    "legal-bills": Use(tags=1, taught=3),
    "catalogue-*": Use(tags=2, taught=5),
    "ru-*": Use(tags=7),
    "de-tibkat": Use(keyphrases=1),
    "fi-*": Use(keyphrases=4),
    "fr-*": Use(keyphrases=4),
    "??-*": Use(keyphrases=9),
}
_TAGGED_DEVELOPMENT_SETS = ("news-*", "qa-*", "ru-*")
_HELD_OUT = ("news-readers", "inspec")
"""Development sets that show how the model does on what it has not met."""
_TAUGHT_DEVELOPMENT_SETS = ("news-guardian", "news-health", "news-web")
_TEACHERS_CERTAINTY = 0.6
"""The model agrees with its teacher more often than a reader would agree with either."""


def training_files(data: Path, folder: Path, scholar: KeyphraseGenerator) -> Iterator[Path]:
    """Each file as often as it weighs. Those that are made go to `folder`, once."""
    for file in _files(data, "train"):
        name = _name(file)
        use = next(use for pattern, use in SOURCES.items() if fnmatch(name, pattern))
        yield from [file] * use.keyphrases
        if use.tags:
            yield from [_made(folder / f"tags-{name}.jsonl", _own, file, "tags")] * use.tags
        if use.taught:
            arguments = file, scholar, use.taught_documents
            yield from [_made(folder / f"taught-{name}.jsonl", _taught, *arguments)] * use.taught


def validation_files(data: Path, folder: Path) -> Iterator[Path]:
    return (file for file in _development_files(data, folder, 0.2) if "kp20k" not in file.name)


def calibration_files(data: Path, folder: Path, scholar: KeyphraseGenerator) -> Iterator[Path]:
    """The teacher's labels stand in for news in the default style."""
    yield from _development_files(data, folder, 1)
    for file in _files(data, "dev"):
        if (name := _name(file)) in _TAUGHT_DEVELOPMENT_SETS:
            yield _made(folder / f"dev-taught-{name}.jsonl", _taught, file, scholar, 1000)


def _development_files(data: Path, folder: Path, share: float) -> Iterator[Path]:
    """The first `share` of each set, in the style in which it is scored."""
    for file in _files(data, "dev"):
        if (name := _name(file)) not in _HELD_OUT:
            tagged = any(fnmatch(name, pattern) for pattern in _TAGGED_DEVELOPMENT_SETS)
            path = folder / f"dev-{share}-{name}.jsonl"
            yield _made(path, _own, file, "tags" if tagged else "keyphrases", share)


def _files(data: Path, split: str) -> list[Path]:
    return sorted(data.glob(f"{split}/*.xz")) + sorted(data.glob(f"[el]*/{split}/*.xz"))


def _name(file: Path) -> str:
    return file.name.partition(".")[0]


def _own(file: Path, style: str, share: float = 1) -> Iterator[str]:
    records = list(read_labelled([file], Layout()))
    return (_line(r, r.keyphrases or (), style) for r in records[: round(share * len(records))])


def _taught(file: Path, scholar: KeyphraseGenerator, count: int) -> Iterator[str]:
    records = list(islice(read_labelled([file], Layout()), count))
    for record, labels in zip(records, teach(scholar, records, "news" in file.name), strict=True):
        yield _line(record, labels, "keyphrases", label_certainty=_TEACHERS_CERTAINTY)


def _line(record: Record, labels: Sequence[str], style: str, **more: float) -> str:
    fields = {"title": record.title, "text": record.text, "language": record.language or "en"}
    return (
        json.dumps(fields | {"keyphrases": labels, "style": style} | more, ensure_ascii=False)
        + "\n"
    )


def _made(path: Path, lines: Callable[..., Iterable[str]], *arguments: object) -> Path:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as partial:
            partial.write_text("".join(lines(*arguments)), "utf-8")
    return path
