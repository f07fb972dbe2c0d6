"""The concepts of a thesaurus, as an index keeps them."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple, Self

from adagm.thesaurus.arrays import Strings

ANY_LANGUAGE = ""
_QUALIFIED = re.compile(r"(.*\S)(?: [(<]| ?（)([^()<>（）]+)[)>）]")


class Kind(IntEnum):
    PREFERRED = 0
    ALTERNATIVE = 1
    HIDDEN = 2


class Label(NamedTuple):
    text: str
    language: str = ANY_LANGUAGE
    kind: int = Kind.PREFERRED

    def parts(self) -> tuple[list[str], str]:
        """The names that a text may use, and what only tells homonyms apart.

        "Mercury (planet)" has a qualifier. "Gross domestic product (GDP)" has a second name.
        """
        if not (found := _QUALIFIED.fullmatch(self.text)):
            return [self.text], ""
        name, rest = found.groups()
        if _abbreviates(rest, name) or _abbreviates(name, rest):
            return [name, rest], ""
        return [name], rest


class Concept(NamedTuple):
    uri: str | None
    labels: list[Label]
    """Preferred ones first."""
    notation: str | None
    note: str
    relatives: list[int]
    """The concepts one step away: broader, related or narrower."""
    former_uris: list[str]
    """Of deprecated concepts that it replaces."""

    def label(self, *languages: str) -> Label:
        """The preferred one in the first of these languages that has one."""
        order = {tag: place for place, tag in enumerate(dict.fromkeys(languages))}
        return min(self.labels, key=lambda each: (each.kind, order.get(each.language, len(order))))


@dataclass(frozen=True)
class Concepts:
    """Each is decoded when it is asked for."""

    encoded: Strings

    @classmethod
    def of(cls, concepts: Iterable[Concept]) -> Self:
        return cls(Strings.of(map(json.JSONEncoder(ensure_ascii=False).encode, concepts)))

    def __len__(self) -> int:
        return len(self.encoded)

    def __getitem__(self, number: int) -> Concept:
        uri, labels, *rest = json.loads(self.encoded[number])
        return Concept(uri, [Label(*label) for label in labels], *rest)

    def __iter__(self) -> Iterator[Concept]:
        return map(self.__getitem__, range(len(self)))

    def named(self, name: str) -> list[int]:
        """Those that a catalogue may mean by a URI, label or notation. The likeliest kind wins."""
        name = name.strip()
        for names, form in zip(self._names, (name.strip("<>"), *[folded(name)] * 3), strict=True):
            if form in names:
                return names[form]
        return []

    @cached_property
    def _names(self) -> list[dict[str, list[int]]]:
        tables: list[dict[str, list[int]]] = [{}, {}, {}, {}]
        for number, concept in enumerate(self):
            kinds: tuple[Iterable[str | None], ...] = (
                {concept.uri, *concept.former_uris},
                {folded(label.text) for label in concept.labels if label.kind == Kind.PREFERRED},
                {folded(label.text) for label in concept.labels if label.kind != Kind.PREFERRED},
                {folded(concept.notation or "")},
            )
            for table, names in zip(tables, kinds, strict=True):
                for name in filter(None, names):
                    table.setdefault(name, []).append(number)
        return tables


def _abbreviates(short: str, long: str) -> bool:
    initials = "".join(word[0] for word in re.findall(r"\w+", long.upper()))
    letters = iter(initials)
    return len(short) > 1 and short[0] == initials[:1] and all(each in letters for each in short)


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
