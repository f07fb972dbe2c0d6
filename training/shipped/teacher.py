"""Model-labelled keyphrases for everyday texts, which come only with tags.

Tags would teach that news is about places and people. The teacher takes its candidates from a model
of scholarly keyphrases, prefers those that a sentence encoder finds near the whole text, and adds
the tags that name a main subject.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from adagm import Document, Keyphrase, KeyphraseGenerator
from adagm.formats.records import Record
from adagm.text import analyser_for
from adagm.text.windows import read_opening
from training.embeddings import SentenceEncoder

_ENCODER = "Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"
_CANDIDATES = 20
_OPENING_TOKENS = 640
_TEMPERATURE = 0.5
"""Labels are drawn, so that the student learns an order and not a set."""


def teach(
    scholar: KeyphraseGenerator, records: Sequence[Record], news: bool
) -> Iterator[list[str]]:
    """Each record's labels. Readers of `news` choose longer phrases than authors of posts do."""
    documents = [Document(record.text, record.title) for record in records]
    results = scholar.generate_many(documents, top_k=_CANDIDATES, include="present")
    encoder, random = SentenceEncoder(*_ENCODER), np.random.default_rng(0)
    phrases = sorted({phrase.text.lower() for result in results for phrase in result.keyphrases})
    vectors = dict(zip(phrases, encoder.encode(phrases), strict=True))
    wholes = encoder.encode([f"{record.title}. {record.text}" for record in records])
    for record, result, whole in zip(records, results, wholes, strict=True):
        drawn = {
            phrase.text: _merit(phrase, result.keyphrases, news)
            + (4.5 if news else 3) * float(vectors[phrase.text.lower()] @ whole)
            + random.gumbel(scale=_TEMPERATURE)
            for phrase in result.keyphrases
        }
        best = sorted(drawn, key=drawn.__getitem__, reverse=True)[: 5 if news else 3]
        yield best + _present_tags(record, main_only=news)


def _merit(phrase: Keyphrase, all_phrases: Sequence[Keyphrase], news: bool) -> float:
    longer = (p for p in all_phrases if p.key != phrase.key and f" {phrase.key} " in f" {p.key} ")
    inside = max((p.occurrences for p in longer), default=0) / phrase.occurrences
    first = phrase.spans[0]
    return (
        math.log(phrase.score + 1e-4)
        + 0.45 * math.log(phrase.occurrences)
        - 0.1 * math.log1p((first.field == "text") * first.start / 100)
        + (0.8 if news else 0.2) * (" " in phrase.key)
        - (1.2 if news else 0.8) * inside
    )


def _present_tags(record: Record, main_only: bool) -> list[str]:
    """A main subject stands in the title, or three times in the text."""
    analyser = analyser_for(2)
    window = read_opening(analyser, record.title, record.text, _OPENING_TOKENS)
    return [
        tag
        for tag in record.keyphrases or ()
        if window and (key := analyser.key(tag)) and (places := window.locate(key))
        if not main_only or len(places) >= 3 or places[0][0] < window.title_length
    ]
