"""One language's labels, by the keys and stems under which a document may have them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.phrasebook import shelf
from adagm.ranking.mentions import Mention
from adagm.text.features import Floats, phrase_hash
from adagm.text.tokens import Word
from adagm.text.windows import Window
from adagm.thesaurus.arrays import Numbers, Postings, Rows
from adagm.thesaurus.concepts import Label
from adagm.thesaurus.passage import Passage, content

_LONGEST_ACRONYM = 4


class Trait(NamedTuple):
    """Of a label. A table has a column for each."""

    size: int
    kind: int
    is_qualified: bool
    is_acronym: bool
    is_bare: bool
    """It has only stop words, as "Will" or "The Who"."""


class Overlap(NamedTuple):
    """A row for each label that has a word of the document, and each such word."""

    labels: Rows
    stems: list[str]
    which: NDArray[np.int64]
    """Of the stems."""
    shares: Numbers
    """The word's, of the label's weight."""


@dataclass(frozen=True)
class LabelTable:
    concepts: Rows
    """Whose each label is, in order."""
    traits: NDArray[np.uint8]
    keyphraseness: Floats
    """[labels, 3]: what the model's phrasebook says of each."""
    weights: Floats
    """Of each one's stems together. A stem weighs more if few labels have it."""
    by_key: Postings
    """It also knows how longer keys begin, so that a search can stop early."""
    by_bag: Postings
    by_stem: Postings

    @classmethod
    def of(cls, labels: Iterable[tuple[int, Label]], lexicon: Lexicon, language: str) -> Self:
        analyser, concepts, traits, hashes = lexicon.analyser(language), list[int](), [], []
        place = shelf(analyser.language, "keyphrases")
        keys, bags, stems = (defaultdict[str, list[int]](list) for _ in range(3))
        for concept, label in labels:
            names, qualifier = label.parts()
            for name in names:
                if not (words := analyser.tokenise(name).words):
                    continue
                is_acronym = name.isupper() and len(name) <= _LONGEST_ACRONYM
                row, size, bag = len(concepts), min(len(words), 255), bag_of(words)
                concepts.append(concept)
                traits.append(Trait(size, label.kind, bool(qualifier), is_acronym, not bag))
                hashes.append(phrase_hash([word.hash for word in words], place))
                *openings, key = accumulate([word.key for word in words])
                keys[key].append(row)
                for opening in openings:
                    keys.setdefault(opening, [])
                if bag and not is_acronym:
                    bags[bag].append(row)
                    for stem in bag.split(" "):
                        stems[stem].append(row)
        by_stem = Postings.of(stems)
        sizes, book = np.diff(by_stem.rows.edges), lexicon.phrasebook
        rarities = np.repeat(_rarity(sizes, len(concepts)), sizes)
        return cls(
            np.array(concepts, np.int32),
            np.array(traits, np.uint8).reshape(-1, len(Trait._fields)),
            book.keyphraseness[book.find(np.array(hashes, np.uint64))],
            np.bincount(by_stem.rows.items, rarities, len(concepts)).astype(np.float32),
            Postings.of(keys),
            Postings.of(bags),
            by_stem,
        )

    def trait(self, label: int) -> Trait:
        return Trait._make(self.traits[label].tolist())

    def has(self, concepts: Rows) -> NDArray[np.bool_]:
        own = self.concepts
        return np.not_equal(own.searchsorted(concepts), own.searchsorted(concepts, "right"))

    def mentions(self, passage: Passage) -> dict[int, list[Mention]]:
        """Where each label stands, in any inflection."""
        runs = defaultdict[str, list[Mention]](list)
        for window in passage.windows:
            for key, start, end in self._runs(window):
                runs[key].append(Mention(window, start, end))
        return {
            label: fitting
            for key, mentions in runs.items()
            for label in self.by_key[key]
            for trait in [self.trait(label)]
            if (fitting := [mention for mention in mentions if fits(trait, mention.words)])
        }

    def overlap(self, passage: Passage) -> Overlap:
        stems, numbers = self.by_stem.known(passage.counts.keys() | passage.emphasis.keys())
        order = numbers.argsort()  # a set's order varies, and with it the last bits of sums
        stems, numbers, rows = [stems[at] for at in order], numbers[order], self.by_stem.rows
        places, which = rows.places(numbers)
        labels, rarities = rows.items[places], _rarity(rows.sizes(numbers), len(self.concepts))
        return Overlap(labels, stems, which, rarities[which] / self.weights[labels])

    def _runs(self, window: Window) -> Iterator[tuple[str, int, int]]:
        words, known = window.tokens.words, self.by_key.numbers
        keys = [word.key for word in words]
        for start in range(window.echo, len(keys)):
            joined = ""
            for end in range(start + 1, len(keys) + 1):
                joined += keys[end - 1]
                if joined in known:
                    if window.holds(start, end):
                        yield joined, start, end
                elif end > start + 1 or words[start].is_stop:  # "Wi" begins no "WiFi", but goes on
                    break


def fits(label: Trait, words: Sequence[Word]) -> bool:
    """Equal keys are not enough: "it" is not "IT", nor is "in formation" "information"."""
    if label.is_acronym:
        return all(word.written[:2] == word.written[:2].upper() for word in words)
    if label.is_bare:
        return len(words) == label.size > 1 and words[-1].written.istitle()
    return len(words) == label.size or not (words[0].is_stop or words[-1].is_stop)


def bag_of(words: Iterable[Word]) -> str:
    """Alike for "pollution of water", "polluted water" and "Pollution, water"."""
    return " ".join(sorted({word.stem for word in content(words)}))


def _rarity(labels_with_it: NDArray[np.int64], labels: int) -> Numbers:
    return np.log1p(labels / labels_with_it)
