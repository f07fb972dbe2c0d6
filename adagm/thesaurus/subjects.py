"""A thesaurus, ready to give documents their subjects."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from adagm.bundle.lexicon import Lexicon
from adagm.options import MAX_PHRASES
from adagm.ranking.mentions import spans_of
from adagm.ranking.ranker import Candidates
from adagm.results import Subject
from adagm.runtime.arithmetic import chances
from adagm.thesaurus.arrays import Numbers
from adagm.thesaurus.concepts import ANY_LANGUAGE
from adagm.thesaurus.evidence import Evidence, gather_evidence
from adagm.thesaurus.homonyms import Senses
from adagm.thesaurus.index import Index, labels_for
from adagm.thesaurus.labels import LabelTable
from adagm.thesaurus.matching import Matching
from adagm.thesaurus.meaning import Embedder
from adagm.thesaurus.passage import Passage
from adagm.thesaurus.scorer import untrained_cut, untrained_scores, with_context

_FEW_CONCEPTS = 1000
"""Up to this many are quickly read again in a document's language, if theirs was only a guess."""
_UNTRAINED_LENGTH = 10


@dataclass(frozen=True)
class Thesaurus:
    index: Index
    lexicon: Lexicon
    embedder: Embedder | None
    _tables: dict[str, LabelTable] = field(init=False, default_factory=dict)

    def __post_init__(self) -> None:
        self._tables.update(self.index.tables)

    def __len__(self) -> int:
        return len(self.index.concepts)

    @cached_property
    def languages(self) -> list[str]:
        return self.index.languages.tolist()

    @property
    def records(self) -> int:
        """How many it has learnt from."""
        return len(self.index.catalogue or ())

    def subjects(
        self,
        ranked: Sequence[Candidates],
        language: str,
        top_k: int | None = None,
        min_score: float | None = None,
    ) -> tuple[Subject, ...]:
        """Best first. Either limit lifts the thesaurus's own cut."""
        if not any(word.is_word for each in ranked for word in each.window.tokens.words):
            return ()
        evidence = self.evidence(Passage.of(ranked, language))
        scores, scorer = self.scores(evidence).round(6), self.index.scorer
        if top_k is None and min_score is None:
            min_score = scorer.cut.item() if scorer else untrained_cut(scores)
            top_k = None if scorer else _UNTRAINED_LENGTH
        order = np.argsort(-scores, kind="stable")[: top_k or MAX_PHRASES]
        order = order[scores[order] >= (min_score or 0)]
        return tuple(
            self._subject(number, score, evidence, language)
            for number, score in zip(
                evidence.concepts[order].tolist(), scores[order].tolist(), strict=True
            )
        )

    def evidence(self, passage: Passage, own: int | None = None) -> Evidence:
        matchings = self.matchings(passage)
        return gather_evidence(self.index, self.embedder, self._senses, passage, matchings, own)

    def scores(self, evidence: Evidence) -> Numbers:
        if self.index.scorer is None or not len(evidence.concepts):
            return untrained_scores(evidence.columns, len(self))
        logits = self.index.scorer.logits(with_context(evidence.columns, len(self)))
        return chances(logits.astype(np.float64))

    def matchings(self, passage: Passage) -> list[Matching]:
        """A concept with no label in the document's language is sought by its main language's."""
        language, main = passage.analyser.language, self.lexicon.analyser(self.languages[0])
        if language not in self._tables and len(self) <= _FEW_CONCEPTS:
            labels = labels_for(language, self.index.concepts, self.lexicon)
            self._tables[language] = LabelTable.of(labels, self.lexicon, language)
        own = self._tables.get(language)
        matchings = [Matching(own, passage)] if own else []
        if language != main.language:
            matchings.append(Matching(self._tables[main.language], passage.read_by(main), own))
        return matchings

    @cached_property
    def _senses(self) -> Senses:
        return Senses(self.index.concepts, self.embedder)

    def _subject(self, number: int, score: float, evidence: Evidence, language: str) -> Subject:
        concept = self.index.concepts[number]
        label = concept.label(language, ANY_LANGUAGE, *self.languages).text
        spans = spans_of(evidence.mentions.get(number, ()))
        return Subject(concept.uri, label, concept.notation, score, spans)
