"""Hypotheses as phrases: slots become words, variants are merged, and non-terms are dropped."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.phrasebook import shelf
from adagm.results import Style
from adagm.runtime.step import Hypothesis
from adagm.text.features import phrase_hash
from adagm.text.source import Source
from adagm.text.tokens import NUMBER, Word
from adagm.text.windows import Window


class Candidate(NamedTuple):
    words: Sequence[Word]
    stems: str
    """Joined by spaces, with one more at each end."""
    prob: float
    """Summed over its variants."""
    best_prob: float
    starts: list[int]
    """Where it stands in its window."""
    entry: int
    """In the phrasebook."""
    usual: str
    """Its spelling there, if any."""


def resolve(
    hypotheses: Sequence[Sequence[Hypothesis]],
    sources: Sequence[Source],
    windows: Sequence[Window],
    styles: Sequence[Style],
    lexicon: Lexicon,
) -> list[list[Candidate]]:
    """For each window, one candidate a hypothesis, in order."""
    spelt = [
        list(_spell(*each, lexicon)) for each in zip(hypotheses, sources, windows, strict=True)
    ]
    shelves = [shelf(w.analyser.language, style) for w, style in zip(windows, styles, strict=True)]
    hashes = [
        phrase_hash([word.hash for word in words], place)
        for each, place in zip(spelt, shelves, strict=True)
        for words, _ in each
    ]
    entries = iter(lexicon.phrasebook.find(np.array(hashes, np.uint64)).tolist())
    usual = lexicon.phrasebook.spellings
    return [
        [
            Candidate(words, stems, prob, prob, window.find(stems), entry, usual[entry])
            for (words, prob), entry in zip(each, entries, strict=False)
            for stems in [f" {' '.join([word.stem for word in words])} "]
        ]
        for each, window in zip(spelt, windows, strict=True)
    ]


def _spell(
    hypotheses: Iterable[Hypothesis], source: Source, window: Window, lexicon: Lexicon
) -> Iterator[tuple[Sequence[Word], float]]:
    slots, words, vocabulary = source.slots.tolist(), window.tokens.words, lexicon.vocabulary
    in_window = dict(zip(slots, words, strict=True))
    number = vocabulary.ids.get(NUMBER) if vocabulary.kind == "words" else None
    for phrase, prob in hypotheses:
        if number not in phrase:
            yield [in_window.get(s) or lexicon.generated_word(s) for s in phrase], prob
            continue
        size = len(phrase)  # one symbol stands for every number, so only the text can tell which
        for start in range(len(slots)):
            if tuple(slots[start : start + size]) == phrase:
                yield words[start : start + size], prob
                break


def merge_terms(candidates: Iterable[Candidate], window: Window) -> list[Candidate]:
    """The candidates that a person would take for terms, each once, likeliest first."""
    merged: dict[str, Candidate] = {}
    for new in candidates:
        if old := merged.get(new.stems):
            best_prob = max(old.best_prob, new.prob)
            merged[new.stems] = old._replace(prob=old.prob + new.prob, best_prob=best_prob)
        elif _is_term(new, window) if new.starts else _is_listed_term(new, window):
            merged[new.stems] = new
    return sorted(merged.values(), key=lambda candidate: -candidate.prob)


def _is_term(candidate: Candidate, window: Window) -> bool:
    size, listed = len(candidate.words), candidate.entry > 0
    for start in candidate.starts:
        if window.analyser.is_term(window.tokens, start, start + size, listed):
            return any(map(str.isalpha, candidate.stems))
    return False


def _is_listed_term(candidate: Candidate, window: Window) -> bool:
    """The text cannot vouch for an absent phrase, so some authors must have listed it."""
    spelling = candidate.usual.split()
    return (
        bool(spelling)
        and window.analyser.stop_words.isdisjoint((spelling[0], spelling[-1]))
        and all(word.is_word for word in candidate.words)
        and any(word.is_content for word in candidate.words)
    )
