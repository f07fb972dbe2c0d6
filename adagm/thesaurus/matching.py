"""What a document's words say for each concept whose labels they touch."""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from adagm.ranking.mentions import Mention
from adagm.thesaurus.arrays import Numbers, Rows, best
from adagm.thesaurus.concepts import Kind
from adagm.thesaurus.labels import LabelTable, Overlap, bag_of, fits
from adagm.thesaurus.passage import Passage

_BY_OVERLAP = 30
_OF_MENTIONS = "mentioned occurrences in_lead early stands_free several_words synonym qualified"
_OF_PHRASEBOOK = "times_listed times_used listed_share"
_OF_WORDS = "coverage lead_coverage frequency emphasis"
LEXICAL = f"{_OF_MENTIONS} {_OF_PHRASEBOOK} {_OF_WORDS} phrase phrase_stems".split()


class Matching:
    """Of a passage with one table. Concepts that a `nearer` table has are left to that."""

    def __init__(
        self, table: LabelTable, passage: Passage, nearer: LabelTable | None = None
    ) -> None:
        self._table, self._passage, self._nearer = table, passage, nearer
        found = table.mentions(passage)
        kept = self._counts(np.array(list(found), np.int32))
        self._mentions = {label: found[label] for label, k in zip(found, kept, strict=True) if k}

    @cached_property
    def mentions(self) -> dict[int, list[Mention]]:
        """Of each concept, in order. Where its labels overlap, the first and longest counts."""
        places = {window: place for place, window in enumerate(self._passage.windows)}
        merged = defaultdict[int, list[Mention]](list)
        for label, mentions in self._mentions.items():
            merged[self._concept(label)] += mentions
        for mentions in (each for each in merged.values() if len(each) > 1):
            first, *others = sorted(mentions, key=lambda m: (places[m.window], m.start, -m.end))
            mentions[:] = [first]
            for other in others:
                if other.window is not mentions[-1].window or other.start >= mentions[-1].end:
                    mentions.append(other)
        return dict(merged)

    def in_lead(self) -> list[int]:
        return [concept for concept, found in self.mentions.items() if self._leads(found[0])]

    def homonyms(self) -> list[list[int]]:
        """Groups of concepts with the same label in the text, and qualified ones on their own."""
        groups, qualified = defaultdict[Mention, dict[int, None]](dict), set()
        for label, mentions in self._mentions.items():
            groups[mentions[0]][self._concept(label)] = None
            if self._table.trait(label).is_qualified:
                qualified.add(mentions[0])
        return [list(group) for at, group in groups.items() if len(group) > 1 or at in qualified]

    def concepts(self) -> Rows:
        """Those worth a closer look."""
        labels, _, which, shares = self._overlap
        coverage, lead, _, emphasis = self._word_values.T
        merits = np.bincount(labels, shares * (coverage + lead / 2 + emphasis)[which])
        merits[[label for label in self._mentions if label < len(merits)]] = 0
        chosen = np.array([*self._mentions, *self._proposed, *best(merits, _BY_OVERLAP)], np.int32)
        return self._table.concepts[chosen[self._counts(chosen)]]

    def evidence(self, concepts: Rows) -> Numbers:
        """[concepts, LEXICAL], for sorted concepts. Each has the best of what its labels have."""
        parts = [
            self._by_concept(concepts, *self._of_mentions()),
            self._by_concept(concepts, *self._of_words(concepts)),
            self._by_concept(
                concepts,
                np.array(list(self._proposed), np.int32),
                np.sqrt(list(self._proposed.values())).reshape(-1, 2),
            ),
        ]
        return np.concatenate(parts, axis=1)

    def _of_mentions(self) -> tuple[Rows, Numbers]:
        inner = {
            (window, first, last)
            for mentions in self._mentions.values()
            for window, start, end in mentions
            for first in range(start, end)
            for last in range(first + 1, end + (first > start))
        }
        rows, opening = [], self._passage.windows[0]
        for label, own in self._mentions.items():
            mentions, trait = self.mentions[self._concept(label)], self._table.trait(label)
            rows.append(
                (
                    1,
                    math.log(1 + len(mentions) / math.sqrt(len(self._passage.windows))),
                    self._leads(mentions[0]),
                    (mentions[0].window is opening) / (1 + mentions[0].start / 30),
                    sum([mention not in inner for mention in own]) / len(own),
                    trait.size > 1,
                    trait.kind != Kind.PREFERRED,
                    trait.is_qualified,
                )
            )
        labels = np.array(list(self._mentions), np.int32)
        values = np.array(rows, np.float32).reshape(-1, len(_OF_MENTIONS.split()))
        return labels, np.concatenate([values, self._table.keyphraseness[labels]], axis=1)

    def _of_words(self, concepts: Rows) -> tuple[Rows, Numbers]:
        labels, _, which, shares = self._overlap
        wanted = np.isin(self._table.concepts[labels], concepts, kind="table")
        labels, inverse = np.unique(labels[wanted], return_inverse=True)
        values = np.zeros((len(labels), self._word_values.shape[1]))
        np.add.at(values, inverse, shares[wanted, None] * self._word_values[which[wanted]])
        values[:, :2] **= 2  # half a label is far less than half as good
        whole = np.array(list(self._mentions), np.int32)  # an acronym has no stems to count
        covered = np.tile([1, 0, 0, 0], (len(whole), 1))
        return np.concatenate([labels, whole]), np.concatenate([values, covered])

    @cached_property
    def _overlap(self) -> Overlap:
        return self._table.overlap(self._passage)

    @cached_property
    def _word_values(self) -> Numbers:
        """[stems, _OF_WORDS]"""
        passage, lead = self._passage, {word.stem for word in self._passage.lead}
        rows = [
            (
                stem in passage.counts,
                stem in lead,
                passage.counts[stem],
                passage.emphasis.get(stem, 0),
            )
            for stem in self._overlap.stems
        ]
        values = np.array(rows, np.float32).reshape(-1, 4)
        values[:, 2] = np.log1p(values[:, 2] / math.sqrt(len(passage.windows)))
        values[:, 3] **= 0.5
        return values

    @cached_property
    def _proposed(self) -> dict[int, Sequence[float]]:
        """For a label, the score of the model's phrase with its key, and of one with its stems."""
        table, scores = self._table, defaultdict[int, list[float]](lambda: [0.0, 0.0])
        for words, score in reversed(self._passage.proposals):
            for label in table.by_bag[bag_of(words)]:
                scores[label][1] = score
            for label in table.by_key["".join([word.key for word in words])]:
                if fits(table.trait(label), words):
                    scores[label] = [score, max(score, scores[label][1])]
        return dict(scores)

    def _by_concept(self, concepts: Rows, labels: Rows, values: Numbers) -> Numbers:
        kept, found = self._counts(labels), np.zeros((len(concepts), values.shape[1]), np.float32)
        rows = concepts.searchsorted(self._table.concepts[labels[kept]])
        np.maximum.at(found, rows, values[kept].astype(np.float32))
        return found

    def _counts(self, labels: Rows) -> NDArray[np.bool_]:
        if self._nearer is None:
            return np.ones(len(labels), np.bool_)
        return ~self._nearer.has(self._table.concepts[labels])

    def _concept(self, label: int) -> int:
        return int(self._table.concepts[label])

    def _leads(self, mention: Mention) -> bool:
        opening = self._passage.windows[0]
        return mention.window is opening and mention.start < opening.lead_length
