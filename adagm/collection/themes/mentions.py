"""Which documents mention what: all that is kept of a collection while it is read."""

from collections import Counter, defaultdict
from typing import NamedTuple

from adagm.collection.themes.acronyms import is_acronym, with_acronyms
from adagm.collection.themes.documents import TaggedDocument, one_line
from adagm.collection.themes.keys import KeyOf
from adagm.collection.themes.results import Reference


class Spelling(NamedTuple):
    text: str
    key: str


class Mentions:
    """An index from spellings to documents. A phrase with aliases is filed under its full name."""

    def __init__(self, key_of: KeyOf, min_absent_score: float) -> None:
        self._key_of, self._min_absent_score = key_of, min_absent_score
        self.references: list[Reference] = []
        self.languages: set[str | None] = set()
        self.documents: defaultdict[Spelling, list[int]] = defaultdict(list)
        """Indices into `references`."""
        self.meanings: defaultdict[Spelling, Counter[Spelling]] = defaultdict(Counter)
        """For a short name, how many documents give it to each full name."""

    def add(self, document: TaggedDocument) -> None:
        """Take in a document's phrases, but not its weak guesses."""
        firm = [p for p in document.phrases if p.present or p.score >= self._min_absent_score]
        for phrase in with_acronyms(firm, document.text):
            names = [Spelling(one_line(phrase.text), phrase.key)] + [
                Spelling(one_line(alias), self._key_of(alias, document.language))
                for alias in phrase.aliases
            ]
            full, *short = sorted(names, key=lambda name: (is_acronym(name.text), -len(name.text)))
            self.documents[full].append(len(self.references))
            for name in short:
                self.meanings[name][full] += 1
        self.references.append(document.reference)
        self.languages.add(document.language)
