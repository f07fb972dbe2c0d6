"""What tagged records teach: the subjects of like records, and how far to trust each label."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from adagm.text.features import Floats
from adagm.thesaurus.arrays import Lists, Numbers, Postings, Rows, Strings, best, edges_of
from adagm.thesaurus.meaning import unit
from adagm.thesaurus.passage import Passage

_LEAD_WEIGHT = 2
_STEMS_KEPT, _STEMS_ASKED = 300, 40
_NEIGHBOURS = 40


class Lesson(NamedTuple):
    """A record, as the catalogue remembers it."""

    stems: Counter[str]
    vector: Floats
    """Empty with a bundle that has no vectors."""
    subjects: Collection[int]
    mentioned: Collection[int]
    in_lead: Collection[int]


class Recollection(NamedTuple):
    """What a document brings to mind."""

    likeness: Numbers
    """To each record."""
    subjects: Rows
    """Of the nearest records."""
    votes: Numbers


@dataclass(frozen=True)
class Catalogue:
    subjects: Lists
    """Of each record."""
    records: Lists
    """Of each concept."""
    by_stem: Postings
    weights: NDArray[np.float16]
    """Beside `by_stem`'s rows: tf-idf, of unit length for each record."""
    mentions: Rows
    """[concepts, 4]: records that mention it, and are also about it; the same for their leads."""
    used: Rows
    """The concepts that some record has, in order."""
    vectors: Floats
    """For each of those, the sum of its records'."""

    @classmethod
    def of(cls, lessons: Iterable[Lesson], concepts: int) -> Self:
        numbers: dict[str, int] = {}
        sums: dict[int, Floats] = {}
        subjects, stems, counts = [], [], []
        records: list[list[int]] = [[] for _ in range(concepts)]
        mentions = np.zeros((concepts, 4), np.int32)
        for record, lesson in enumerate(lessons):
            kept = lesson.stems.most_common(_STEMS_KEPT)
            stems.append(np.array([numbers.setdefault(s, len(numbers)) for s, _ in kept], np.int32))
            counts.append(np.array([count for _, count in kept], np.float32))
            subjects.append(sorted(lesson.subjects))
            for column, members in enumerate(_mention_sets(lesson)):
                mentions[list(members), column] += 1
            for concept in lesson.subjects:
                records[concept].append(record)
                sums[concept] = sums.get(concept, 0) + lesson.vector
        owners = np.repeat(np.arange(len(stems), dtype=np.int32), list(map(len, stems)))
        columns = np.concatenate(stems)
        sizes, order = np.bincount(columns), columns.argsort(kind="stable")
        weights = _tf_idf(np.concatenate(counts), sizes[columns], len(stems))
        weights /= np.sqrt(np.bincount(owners, weights**2))[owners]
        return cls(
            Lists.of(subjects),
            Lists.of(records),
            Postings(Strings.of(numbers), Lists(owners[order], edges_of(sizes))),
            weights[order].astype(np.float16),
            mentions,
            np.array(sorted(sums), np.int32),
            np.array([sums[concept] for concept in sorted(sums)], np.float32),
        )

    def __len__(self) -> int:
        return len(self.subjects)

    def recall(self, passage: Passage, own: int | None) -> Recollection:
        """While it is learnt from, a record is kept from recalling its `own` entry."""
        counts, rows = weighted_stems(passage), self.by_stem.rows
        stems, numbers = self.by_stem.known(counts)
        others = rows.sizes(numbers) - (own is not None)
        asked = _tf_idf(np.array([counts[stem] for stem in stems]), others + 1, len(self))
        asked *= (others > 0) * (1 + 2 * np.array([passage.emphasis.get(s, 0) for s in stems]))
        chosen = best(asked, _STEMS_ASKED)
        places, which = rows.places(numbers[chosen])
        products = unit(asked[chosen].astype(np.float32))[which] * self.weights[places]
        likeness = np.bincount(rows.items[places], products, len(self)).astype(np.float32)
        if own is not None:
            likeness[own] = 0
        nearest = best(likeness, _NEIGHBOURS)
        places, which = self.subjects.places(nearest)
        subjects, inverse = np.unique(self.subjects.items[places], return_inverse=True)
        strengths = likeness[nearest] ** 3
        votes = np.bincount(inverse, strengths[which] / strengths.sum(), len(subjects))
        return Recollection(likeness, subjects, votes.astype(np.float32))

    def evidence(
        self, concepts: Rows, recalled: Recollection, lesson: Lesson
    ) -> dict[str, Numbers]:
        """`concepts` are sorted. A `lesson` with subjects is taken out of all counts."""
        is_own = np.isin(concepts, list(lesson.subjects))
        places, which = self.records.places(concepts)
        likeness, nearest = recalled.likeness[self.records.items[places]], np.zeros(len(concepts))
        np.maximum.at(nearest, which, likeness)
        uses = self.records.sizes(concepts) - is_own
        total = np.bincount(which, likeness, len(concepts))
        votes = np.zeros(len(concepts))
        _, here, there = np.intersect1d(concepts, recalled.subjects, True, True)
        votes[here] = recalled.votes[there]
        mentions = self.mentions[concepts].T
        if lesson.subjects:
            mentions = mentions - [np.isin(concepts, list(each)) for each in _mention_sets(lesson)]
        sums = self.vectors[self.used.searchsorted(concepts).clip(max=len(self.used) - 1)]
        centres = unit(sums - is_own[:, None].astype(np.float32) * lesson.vector)
        return {
            "votes": np.sqrt(votes),
            "nearest_record": nearest,
            "nearest_of_all": np.full(len(concepts), recalled.likeness.max()),
            "mean_record": total / np.maximum(uses, 1),
            "all_records": total / np.sqrt(np.maximum(uses, 1)),
            "like_its_records": centres @ lesson.vector * (uses > 0),
            "is_used": (uses > 0).astype(np.float32),
            "uses": np.log1p(uses),
            "times_mentioned": np.log1p(mentions[0]),
            "trust": np.log((mentions[1] + 0.1) / (mentions[0] + 2)),
            "times_in_lead": np.log1p(mentions[2]),
            "trust_in_lead": np.log((mentions[3] + 0.3) / (mentions[2] + 1.5)),
            "needs_mention": (mentions[1] + 0.5) / (uses + 1),
        }


def weighted_stems(passage: Passage) -> Counter[str]:
    return passage.counts + Counter([word.stem for word in passage.lead] * _LEAD_WEIGHT)


def _mention_sets(lesson: Lesson) -> list[Collection[int]]:
    subjects, mentioned, in_lead = set(lesson.subjects), lesson.mentioned, lesson.in_lead
    return [mentioned, subjects.intersection(mentioned), in_lead, subjects.intersection(in_lead)]


def _tf_idf(counts: Numbers, records_with_it: NDArray[np.int64], records: int) -> Numbers:
    weights: Numbers = (1 + np.log(counts)) * np.log((records + 1) / records_with_it)
    return weights
