"""Tagged records, with their subjects as concepts of a thesaurus."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from adagm.errors import InputError
from adagm.formats.columns import plain
from adagm.formats.fields import phrases_in
from adagm.formats.notices import printable
from adagm.formats.reading import find_files
from adagm.formats.records import BadRecord, Layout, Record
from adagm.thesaurus.concepts import Concepts

log = logging.getLogger("adagm")

_SHOWN = 5
_URIS = re.compile(r"(?:<?\w+://[^\s<>;|,]+>?\s*)+")


class Example(NamedTuple):
    record: Record
    subjects: list[int]


def read_examples(paths: Iterable[Path], layout: Layout, concepts: Concepts) -> list[Example]:
    """What cannot be used is reported and left out, as is a record with no known subject."""
    examples, unknown, ambiguous, bad, bare = [], Counter[str](), Counter[str](), [], []
    for record in (record for file in find_files(paths, layout) for record in file.records()):
        try:
            if isinstance(record, BadRecord):
                raise InputError(record.problem)
            names = list(_names(record, layout, concepts))
        except InputError as error:
            bad.append(f"{record.place}: {error}")
            continue
        meant = {name: concepts.named(name) for name in names}
        unknown.update(name for name, found in meant.items() if not found)
        ambiguous.update(name for name, found in meant.items() if len(found) > 1)
        subjects = sorted({found[0] for found in meant.values() if len(found) == 1})
        if subjects and (record.title + record.text).strip():
            examples.append(Example(replace(record, fields={}), subjects))
        else:
            bare.append(record.place)
    for what, instances in (
        ("records that cannot be read", bad),
        ("subjects that the thesaurus lacks", _by_count(unknown)),
        ("labels that several concepts have; give their ids", _by_count(ambiguous)),
        ("records with no text or no known subject", bare),
    ):
        if instances:
            shown = printable("; ".join(instances[:_SHOWN])) + "; ..." * (len(instances) > _SHOWN)
            log.warning("left out %d %s: %s", len(instances), what, shown)
    if not examples:
        raise InputError(
            "no record has a subject of the thesaurus. They are read from a column named "
            "'subjects', or the one that --keyphrases-column names"
        )
    return examples


def _names(record: Record, layout: Layout, concepts: Concepts) -> Iterator[str]:
    columns = {plain(name): value for name, value in record.fields.items()}
    usual = ["subjects", *["subject"] * ("title" in columns)]
    own = record.columns and record.columns.keyphrases
    names = [layout.keyphrases_column] if layout.keyphrases_column else [*usual, own or ""]
    value = next((columns[plain(name)] for name in names if plain(name) in columns), None)
    if isinstance(value, list):
        value = [e.get("uri") or e if isinstance(e, dict) else e for e in value]
    elif isinstance(value, str) and concepts.named(value):  # as "Law, Roman", alone in its cell
        value = [value]
    for name in phrases_in(value):
        yield from re.findall(r"[^\s<>]+", name) if _URIS.fullmatch(name) else [name]


def _by_count(names: Counter[str]) -> list[str]:
    return [f"{name[:100]} ({count}×)" for name, count in names.most_common()]
