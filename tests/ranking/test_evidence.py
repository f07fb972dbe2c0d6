from math import log, log1p

import numpy as np
import pytest

from adagm.bundle.phrasebook import Phrasebook
from adagm.ranking.candidates import Candidate
from adagm.ranking.evidence import COLUMNS, gather_evidence
from adagm.text import analyser_for
from adagm.text.windows import read_windows


def test_a_worked_example():
    window = next(read_windows(analyser_for(1), "Heat pumps", "We fit large heat pumps (pumps)."))

    def candidate(phrase, prob, entry=0):
        words = window.analyser.tokenise(phrase).words
        stems = f" {' '.join(word.stem for word in words)} "
        return Candidate(words, stems, prob, prob, window.find(stems), entry, "")

    hashes = np.array([0, 7, 9], np.uint64)
    book = Phrasebook(hashes, np.array([[0, 0, 0], [15, 30, 8], [5, 0, 0]], np.uint16), ())
    book = Phrasebook(hashes, book.counts, (), book.pairs.with_lists([hashes[1:]] * 4))
    phrases = [
        candidate("heat pump", 0.4, 1),
        candidate("pump", 0.1),
        candidate("heat loss", 0.05, 2),
    ]
    rows = gather_evidence([phrases], [window], ["keyphrases"], book)
    pair, word, absent = (dict(zip(COLUMNS, row.tolist(), strict=True)) for row in rows)

    def has(row, **expected):
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-5)

    has(pair, log_prob=log(0.4) / 2 + 2, rank=-1, mass_of_longer=0, mass_of_shorter=log1p(20) / 2)
    has(pair, one_word=0, two_words=1, many_words=0, in_phrasebook=1, present=1, in_lead=1)
    has(pair, occurrences=log(2), first_place=0, last_place=6 / 12, free_before=0.5, free_after=1)
    has(pair, times_listed=log(16) / 4, times_used=log(31) / 4, listed_share=1, bracketed=0)
    has(pair, window_length=log(80) - 5, top_log_prob=log(0.25) + 2)
    has(word, mass_of_longer=log1p(80) / 2, one_word=1, bracketed=1, in_phrasebook=0)
    has(absent, present=0, words_in_text=0.5, listed_with_others=log(4 * 0.4 / 20 + 1e-5) / 3 + 3)
