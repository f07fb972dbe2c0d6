"""Hypotheses as phrases: slots become stems, variants are merged, and non-terms are dropped."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from adagm.decoding.beams import Hypothesis
from adagm.ranking.occurrences import Occurrences, Stems
from adagm.text.english import STOP_WORDS, is_content
from adagm.text.lexicon import Lexicon
from adagm.text.phrasebook import phrase_hash
from adagm.text.source import Source
from adagm.text.words import NUMBER, Word, analyse


@dataclass(slots=True)
class Candidate:
    words: Sequence[Word]
    stems: Stems
    prob: float
    """Summed over its variants."""
    best_prob: float
    starts: list[int]
    entry: int = 0
    """In the phrasebook."""
    score: float = 0.0


def resolve(
    hypotheses: Iterable[Hypothesis], source: Source, found: Occurrences, lexicon: Lexicon
) -> list[Candidate]:
    """One candidate a hypothesis, in order."""
    slots, vocabulary = source.slots.tolist(), lexicon.vocabulary
    in_window = dict(zip(slots, found.tokens.words, strict=True))
    number = vocabulary.ids.get(NUMBER) if vocabulary.kind == "words" else None
    candidates = []
    for phrase, prob in hypotheses:
        words = [in_window.get(slot) or analyse(vocabulary.spellings[slot]) for slot in phrase]
        if number in phrase:  # one symbol stands for every number, so only the text can tell which
            size = len(phrase)
            start = next(
                (p for p in range(len(slots)) if tuple(slots[p : p + size]) == phrase), None
            )
            if start is None:
                continue
            words = found.tokens.words[start : start + size]
        stems = tuple([word.stem for word in words])
        candidates.append(Candidate(words, stems, prob, prob, found.find(stems)))
    hashes = [phrase_hash([word.hash for word in candidate.words]) for candidate in candidates]
    entries = lexicon.phrasebook.find(np.array(hashes, np.uint64)).tolist()
    for candidate, entry in zip(candidates, entries, strict=True):
        candidate.entry = entry
    return candidates


def merge_terms(
    candidates: Iterable[Candidate], found: Occurrences, lexicon: Lexicon
) -> list[Candidate]:
    """The candidates that a person would take for terms, each once, likeliest first."""
    merged: dict[Stems, Candidate] = {}
    for candidate in candidates:
        if first := merged.get(candidate.stems):
            first.prob += candidate.prob
            first.best_prob = max(first.best_prob, candidate.prob)
        elif _is_term(candidate, found, lexicon):
            merged[candidate.stems] = candidate
    return sorted(merged.values(), key=lambda candidate: -candidate.prob)


def _is_term(candidate: Candidate, found: Occurrences, lexicon: Lexicon) -> bool:
    size = len(candidate.stems)
    if candidate.starts:
        numeric = not any(c.isalpha() for stem in candidate.stems for c in stem)
        return not numeric and any(
            found.is_term(start, start + size, candidate.entry > 0) for start in candidate.starts
        )
    # The text cannot vouch for an absent phrase, so some authors must have listed it.
    spelling = lexicon.phrasebook.spellings[candidate.entry].split()
    whole = bool(spelling) and not {spelling[0], spelling[-1]} & STOP_WORDS
    return (
        whole
        and all(word.is_word for word in candidate.words)
        and any(map(is_content, candidate.words))
    )
