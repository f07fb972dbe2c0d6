from itertools import combinations

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from adagm.bundle.pairs import Pairs
from adagm.text.features import phrase_hash
from adagm.text.v1.words import analyse

WORDS = [analyse(word).hash for word in ("heat", "pump", "solar", "panel")]
PHRASES = np.array(
    [phrase_hash(words) for size in (1, 2) for words in combinations(WORDS, size)], np.uint64
)
lists = st.lists(st.lists(st.integers(0, len(PHRASES) - 1), unique=True))


@given(lists, lists)
def test_pairs_count_the_lists_that_hold_both(earlier, later):
    pairs = Pairs.none()
    expected = np.zeros((len(PHRASES), len(PHRASES)), int)
    for corpus in (earlier, later):
        pairs = pairs.with_lists([PHRASES[listed] for listed in corpus])
        for listed in corpus:
            expected[np.ix_(listed, listed)] += 1
    np.fill_diagonal(expected, 0)
    assert pairs.together(PHRASES, PHRASES).tolist() == expected.tolist()


def test_a_count_stops_at_its_cap():
    many = [PHRASES[:2]] * 200
    pairs = Pairs.none().with_lists(many).with_lists(many)
    assert pairs.together(PHRASES[:1], PHRASES[1:2]).item() == 255
