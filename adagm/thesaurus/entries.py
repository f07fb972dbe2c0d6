"""What a reader finds in a file, and how that is settled into concepts."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from adagm.errors import InputError
from adagm.formats.notices import tell
from adagm.text import language_of
from adagm.thesaurus.concepts import ANY_LANGUAGE, Concept, Kind, Label, folded

_LONGEST_LABEL = 1000
_LONGEST_NOTE = 300
_MOST_RELATIVES = 8


@dataclass(slots=True)
class Entry:
    """Other entries are named by their URIs or, in a table, by their labels."""

    uri: str | None = None
    labels: list[Label] = field(default_factory=list)
    notation: str | None = None
    note: str = ""
    broader: list[str] = field(default_factory=list)
    related: list[str] = field(default_factory=list)
    deprecated: bool = False
    replaced_by: list[str] = field(default_factory=list)

    def add(self, text: str, tag: str | None, kind: Kind) -> None:
        if len(text) > _LONGEST_LABEL:
            raise InputError(f"'{text[:40]}...' is too long for a term: is this a thesaurus?")
        if text := " ".join(unicodedata.normalize("NFC", text).split()):
            language = language_of(1, tag, "", "") if tag else ANY_LANGUAGE
            self.labels.append(Label(text, language, kind))


def settle(entries: Iterable[Entry], path: Path, language: str | None = None) -> list[Concept]:
    """No walk along the hierarchy goes further than a step, so a cycle in it does no harm."""
    merged = _merged(entries, path)
    live = [entry for entry in merged.values() if entry.labels and not entry.deprecated]
    if not live:
        raise InputError("it holds no term" + " that is still in use" * bool(merged))
    if unnamed := [e.uri for e in merged.values() if not (e.labels or e.deprecated)]:
        message = f"left out {len(unnamed)} concepts without a label, such as {unnamed[0]}"
        tell(path.name, message, path)
    numbers = {entry.labels[0].text: number for number, entry in enumerate(live)}
    numbers |= {entry.uri: number for number, entry in enumerate(live) if entry.uri}
    concepts = [
        Concept(entry.uri, entry.labels, entry.notation, entry.note[:_LONGEST_NOTE], relatives, [])
        for entry, relatives in zip(live, _relatives(live, numbers), strict=True)
    ]
    for old in (entry for entry in merged.values() if entry.deprecated):
        for heir in (concepts[numbers[uri]] for uri in _heirs(old, merged) if uri in numbers):
            heir.labels.extend(label._replace(kind=Kind.HIDDEN) for label in old.labels)
            heir.former_uris.extend([old.uri] if old.uri else [])
    untagged = language_of(1, language, "", "") if language else ANY_LANGUAGE
    for concept in concepts:
        concept.labels[:] = _distinct(concept.labels, untagged)
    return concepts


def _merged(entries: Iterable[Entry], path: Path) -> dict[str, Entry]:
    """Rows with one id are one concept, as are rows with no id and the same term."""
    merged: dict[str, Entry] = {}
    repeats: Counter[str] = Counter()
    for entry in entries:
        name = entry.uri or folded(f"{entry.labels[0].text}\0{entry.notation or ''}")
        if (first := merged.setdefault(name, entry)) is not entry:
            first.labels += entry.labels
            first.broader += entry.broader
            first.related += entry.related
            first.notation, first.note = first.notation or entry.notation, first.note or entry.note
            repeats.update([entry.uri] if entry.uri else [])
    if repeats:
        message = f"{len(repeats)} ids stand in several rows, such as {next(iter(repeats))}"
        tell(path.name, f"{message}. Each is one concept, and its later terms are synonyms", path)
    return merged


def _relatives(entries: Sequence[Entry], numbers: Mapping[str, int]) -> list[list[int]]:
    relatives = [[numbers[n] for n in e.broader + e.related if n in numbers] for e in entries]
    for number, entry in enumerate(entries):
        for name in filter(numbers.__contains__, entry.broader):
            relatives[numbers[name]].append(number)
    return [
        [other for other in dict.fromkeys(others) if other != number][:_MOST_RELATIVES]
        for number, others in enumerate(relatives)
    ]


def _heirs(old: Entry, entries: Mapping[str, Entry]) -> list[str]:
    """Its replacements, theirs if they are deprecated too, and so on."""
    heirs = list(dict.fromkeys(old.replaced_by))
    for uri in heirs:
        if uri in entries and entries[uri].deprecated:
            heirs += [each for each in entries[uri].replaced_by if each not in heirs]
    return heirs


def _distinct(labels: Iterable[Label], untagged: str) -> list[Label]:
    distinct: dict[tuple[str, str], Label] = {}
    for label in sorted(labels, key=lambda label: label.kind):
        label = label if label.language else label._replace(language=untagged)
        distinct.setdefault((label.text, label.language), label)
    return list(distinct.values())
