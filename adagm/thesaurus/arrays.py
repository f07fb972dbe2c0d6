"""Texts and look-up tables as flat arrays, which load at once and cost no object an entry."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int32]
Numbers = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Strings:
    content: NDArray[np.uint8]
    edges: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        encoded = [text.encode(errors="replace") for text in texts]
        return cls(np.frombuffer(b"".join(encoded), np.uint8), edges_of(map(len, encoded)))

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, index: int) -> str:
        return self.content[self.edges[index] : self.edges[index + 1]].tobytes().decode()

    def tolist(self) -> list[str]:
        content = self.content.tobytes()
        return [content[start:end].decode() for start, end in pairwise(self.edges.tolist())]


@dataclass(frozen=True)
class Lists:
    """Many lists of numbers, end to end."""

    items: Rows
    edges: NDArray[np.int64]

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> Self:
        return cls(np.fromiter(chain.from_iterable(lists), np.int32), edges_of(map(len, lists)))

    def __len__(self) -> int:
        return len(self.edges) - 1

    def __getitem__(self, index: int) -> Rows:
        return self.items[self.edges[index] : self.edges[index + 1]]

    def sizes(self, chosen: NDArray[Any]) -> NDArray[np.int64]:
        sizes: NDArray[np.int64] = self.edges[chosen + 1] - self.edges[chosen]
        return sizes

    def places(self, chosen: NDArray[Any]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Where the chosen lists' items are, and which of the chosen each belongs to."""
        sizes = self.sizes(chosen)
        shifts = np.repeat(self.edges[chosen] - (sizes.cumsum() - sizes), sizes)
        return np.arange(len(shifts)) + shifts, np.repeat(np.arange(len(chosen)), sizes)


@dataclass(frozen=True)
class Postings:
    """For each of many names, the rows that have it."""

    names: Strings
    rows: Lists

    @classmethod
    def of(cls, rows: Mapping[str, Sequence[int]]) -> Self:
        return cls(Strings.of(rows), Lists.of(list(rows.values())))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names.tolist())}

    def __getitem__(self, name: str) -> list[int]:
        return self.rows[self.numbers[name]].tolist() if name in self.numbers else []

    def known(self, names: Iterable[str]) -> tuple[list[str], NDArray[np.int64]]:
        """Those that it has, and their numbers."""
        known = [name for name in names if name in self.numbers]
        return known, np.array([self.numbers[name] for name in known], np.int64)


def edges_of(sizes: Iterable[int]) -> NDArray[np.int64]:
    return np.fromiter(chain([0], sizes), np.int64).cumsum()


def best(values: NDArray[Any], count: int) -> NDArray[np.intp]:
    """Where the greatest values above zero are, greatest first."""
    places = np.flatnonzero(values > 0)
    if len(places) > count:
        places = places[np.argpartition(-values[places], count)[:count]]
    return places[np.argsort(-values[places], kind="stable")]
