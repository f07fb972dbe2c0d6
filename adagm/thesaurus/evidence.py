"""The concepts that a document may be about, with what speaks for each as named columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from adagm.ranking.mentions import Mention
from adagm.runtime.arithmetic import by_rows
from adagm.text.features import Floats
from adagm.thesaurus.arrays import Numbers, Rows, best
from adagm.thesaurus.catalogue import Lesson, weighted_stems
from adagm.thesaurus.homonyms import Senses
from adagm.thesaurus.index import Index
from adagm.thesaurus.matching import LEXICAL, Matching
from adagm.thesaurus.meaning import Embedder, unit
from adagm.thesaurus.passage import Passage, content

_BY_MEANING, _BY_VOTES = 8, 60
_PHRASES_COMPARED, _PHRASES_ASKED = 20, 3
_WORDS_READ = 1000


class Evidence(NamedTuple):
    concepts: Rows
    """In order."""
    columns: Mapping[str, Numbers]
    mentions: Mapping[int, Sequence[Mention]]


def lesson_of(
    passage: Passage,
    matchings: Sequence[Matching],
    embedder: Embedder | None,
    subjects: Sequence[int] = (),
) -> Lesson:
    return Lesson(
        weighted_stems(passage),
        _vector(passage, embedder) if embedder else np.zeros(0, np.float32),
        subjects,
        [concept for matching in matchings for concept in matching.mentions],
        [concept for matching in matchings for concept in matching.in_lead()],
    )


def gather_evidence(
    index: Index,
    embedder: Embedder | None,
    senses: Senses,
    passage: Passage,
    matchings: Sequence[Matching],
    own: int | None = None,
) -> Evidence:
    """`own` is the passage's place in the catalogue, if it is one of its records."""
    catalogue, meanings = index.catalogue, index.meanings
    subjects = catalogue.subjects[own].tolist() if catalogue and own is not None else ()
    lesson = lesson_of(passage, matchings, embedder, subjects)
    found = [matching.concepts() for matching in matchings]
    if meanings and embedder:
        gist, phrases = _gist(passage, lesson.vector, embedder)
        found.append(meanings.near(np.concatenate([gist, phrases[:_PHRASES_ASKED]]), _BY_MEANING))
    if catalogue:
        recalled = catalogue.recall(passage, own)
        found.append(recalled.subjects[best(recalled.votes, _BY_VOTES)])
    concepts = np.unique(np.concatenate(found))

    lexical = np.max([matching.evidence(concepts) for matching in matchings], axis=0)
    columns: dict[str, Numbers] = dict(zip(LEXICAL, lexical.T, strict=True))
    groups = [group for matching in matchings for group in matching.homonyms()]
    columns |= senses.evidence(concepts, groups, passage, lesson.vector)
    if meanings and embedder:
        vectors = meanings[concepts]
        scores = np.sqrt([each.score for each in passage.proposals[:_PHRASES_COMPARED]])
        columns |= zip(("like_text", "like_lead", "like_phrases"), gist @ vectors.T, strict=True)
        columns["like_a_phrase"] = (by_rows(vectors, phrases.T) ** 3 * scores).max(1, initial=0)
        if catalogue:
            usual = unit((recalled.votes @ meanings[recalled.subjects]).astype(np.float32))
            columns["like_the_usual"] = vectors @ usual
    if catalogue:
        columns |= catalogue.evidence(concepts, recalled, lesson)
    mentions = {c: found for matching in matchings for c, found in matching.mentions.items()}
    return Evidence(concepts, columns, mentions)


def _vector(passage: Passage, embedder: Embedder) -> Floats:
    counts = Counter([word.written.lower() for word in passage.words + passage.lead])
    commonest = dict(counts.most_common(_WORDS_READ))
    return unit(np.sqrt(list(commonest.values()), dtype=np.float32) @ embedder.words([*commonest]))


def _gist(passage: Passage, whole: Floats, embedder: Embedder) -> tuple[Floats, Floats]:
    """The vectors of the text, its lead and the model's phrases together; and of each phrase."""
    proposals = passage.proposals[:_PHRASES_COMPARED]
    vectors = embedder.embed([passage.lead, *(content(each.words) for each in proposals)])
    together = unit(np.array([each.score for each in proposals], np.float32) @ vectors[1:])
    return np.stack([whole, vectors[0], together]), vectors[1:]
