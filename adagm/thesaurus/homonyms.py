"""Which sense of a label a document has in mind, by what surrounds each concept and the label."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from adagm.text.analyser import Analyser
from adagm.text.features import Floats
from adagm.thesaurus.arrays import Numbers, Rows
from adagm.thesaurus.concepts import Concepts
from adagm.thesaurus.meaning import Embedder
from adagm.thesaurus.passage import Passage, content

_PLAIN_FIT = 0.25
"""Of a concept with no context, which is its label's usual sense."""
_SHARED_WORDS = 0.4
_SHARPNESS = 10


class _Context(NamedTuple):
    stems: frozenset[str]
    vector: Floats | None


class Senses:
    def __init__(self, concepts: Concepts, embedder: Embedder | None) -> None:
        self._concepts, self._embedder = concepts, embedder
        self._context = lru_cache(maxsize=1 << 13)(self._read_context)

    def evidence(
        self, candidates: Rows, groups: Sequence[Sequence[int]], passage: Passage, vector: Floats
    ) -> dict[str, Numbers]:
        """How much better than a plain concept each fits, and the log of its odds against all its
        homonyms and against the best of them."""
        fits = {c: self._fit(c, passage, vector) for c in {c for group in groups for c in group}}
        rows = dict.fromkeys(fits, (0.0, -math.inf, -math.inf))
        for group in groups:
            logits = [_SHARPNESS * fits[concept] for concept in group]
            total, most = math.log(sum(map(math.exp, logits))), max(logits)
            for concept, logit in zip(group, logits, strict=True):
                if logit - total > rows[concept][1]:
                    rows[concept] = fits[concept], logit - total, logit - most
        values = np.zeros((len(candidates), 3))
        values[candidates.searchsorted([*rows])] = np.reshape([*rows.values()], (-1, 3))
        return dict(zip(("context_fit", "sense_share", "sense_lag"), values.T, strict=True))

    def _fit(self, concept: int, passage: Passage, text_vector: Floats) -> float:
        stems, vector = self._context(concept, passage.analyser)
        if not stems:
            return 0.0
        shared = min(sum([stem in passage.counts for stem in stems]) / math.sqrt(len(stems)), 1)
        likeness = _PLAIN_FIT / 2 if vector is None else float(vector @ text_vector)
        return _SHARED_WORDS * shared + likeness - _PLAIN_FIT

    def _read_context(self, number: int, analyser: Analyser) -> _Context:
        """Its qualifier, note and relatives, without its own name, which homonyms have alike."""
        concept, language = self._concepts[number], analyser.language
        names, qualifier = concept.label(language).parts()
        texts = [qualifier or next(filter(None, (each.parts()[1] for each in concept.labels)), "")]
        texts += [self._concepts[other].label(language).text for other in concept.relatives]
        if not (text := " ".join([*texts, concept.note]).strip()):
            return _Context(frozenset(), None)
        own = {word.stem for word in analyser.tokenise(names[0]).words}
        words = [word for word in content(analyser.tokenise(text).words) if word.stem not in own]
        vector = self._embedder.embed([words])[0] if self._embedder else None
        return _Context(frozenset(word.stem for word in words), vector)
