"""What is found in a collection."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Literal, NamedTuple

FILES = ("report.html", "themes.csv", "vosviewer.json")
FALSE_DISCOVERY_RATE = 0.1


@dataclass(frozen=True, slots=True)
class Reference:
    """A document, less its text. The text's opening stands in for a missing title."""

    id: str | int
    title: str = ""
    year: int | None = None
    doi: str | None = None


class Period(NamedTuple):
    first: int
    last: int
    documents: int

    def __str__(self) -> str:
        return str(self.first) if self.first == self.last else f"{self.first}–{self.last}"


@dataclass(frozen=True, slots=True)
class Trend:
    """A theme's share of the documents in the earlier period and in the later one."""

    earlier: float
    later: float
    q_value: float
    """By Fisher's exact test, adjusted for the number of themes tested."""

    @property
    def direction(self) -> Literal["rising", "falling"] | None:
        """None where the change may well be chance."""
        if self.q_value >= FALSE_DISCOVERY_RATE:
            return None
        return "rising" if self.later > self.earlier else "falling"


@dataclass(frozen=True, slots=True, eq=False)
class Theme:
    """One concept, and the documents that mention it."""

    name: str
    spellings: tuple[str, ...]
    """Commonest first."""
    documents: tuple[Reference, ...]

    @property
    def years(self) -> list[int]:
        """One for each document that has a year."""
        return [document.year for document in self.documents if document.year is not None]

    @property
    def mean_year(self) -> float | None:
        """None if no document has a year."""
        return round(fmean(years), 1) if (years := self.years) else None

    def __repr__(self) -> str:
        return f"<Theme {self.name!r} in {len(self.documents)} documents>"


@dataclass(frozen=True, slots=True)
class Cluster:
    number: int
    """From 1, the cluster with most mentions first."""
    name: str
    themes: tuple[Theme, ...]


class Link(NamedTuple):
    source: Theme
    target: Theme
    documents: int
    """How many mention both."""


@dataclass(frozen=True, slots=True)
class Network:
    """The leading themes that share documents."""

    positions: dict[Theme, tuple[float, float]]
    links: tuple[Link, ...]
    clusters: tuple[Cluster, ...]

    def cluster_of(self, theme: Theme) -> Cluster | None:
        """None for a theme that is not on the map."""
        if theme not in self.positions:
            return None
        return next(cluster for cluster in self.clusters if theme in cluster.themes)


@dataclass(frozen=True, slots=True, repr=False)
class Themes:
    """A collection's themes, the one in most documents first."""

    themes: tuple[Theme, ...]
    documents: tuple[Reference, ...]
    network: Network
    periods: tuple[Period, Period] | None
    """The earlier and the later half of the documents, if their years allow it."""
    trends: dict[Theme, Trend]
    """For the themes that are in enough documents with a year."""
    files: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    """The place and cause of each record that was left out."""
    notes: tuple[str, ...] = ()
    """What else a reader of the figures should know."""

    def save(self, folder: str | Path) -> Path:
        """Write report.html, themes.csv and vosviewer.json, and return the report's path."""
        from adagm.collection.themes.output import write

        return write(self, Path(folder))

    def __repr__(self) -> str:
        return f"<{len(self.themes)} themes in {len(self.documents)} documents>"
