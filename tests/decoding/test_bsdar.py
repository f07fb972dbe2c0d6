"""The sibling search and BSDAR, against versions that see the whole vocabulary."""

from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adagm.decoding import DECODERS
from adagm.decoding.beams import Search
from adagm.decoding.bsdar import Rewards, annotate
from adagm.decoding.sibling import Beam, Choice, rerank
from adagm.text.source import END
from tests.decoding.tiny_model import TinyModel, attention_after, probs_after, text_of

WORDS = 30


def test_annotations_are_the_ngrams_between_words_of_low_attention():
    annotations = annotate(np.array([5, 6, 9, 5, 7]), np.array([0.4, 0.2, 0.0, 0.1, 0.3]))
    assert annotations == pytest.approx(
        {(5,): 0.25, (6,): 0.2, (7,): 0.3, (5, 6): 0.3, (5, 7): 0.2}
    )


def test_a_worked_example_of_the_rewards():
    attention = np.array([0.4, 0.2, 0.0, 0.1, 0.3, 0.0])
    rewards = Rewards(np.array([5, 6, 9, 5, 7, 0]), attention)
    top, here = (np.array([8, 5]), np.array([0.7, 0.1])), np.array([0.1, 0.05, 0, 0.1, 0.02, 0])
    words, gamma = rewards.for_words(*top, here, attention, 4)
    assert gamma == pytest.approx(2 * 0.3)
    assert {word.slot: word.value for word in words} == pytest.approx(
        {7: 0.02 + 0.6 + 0.6, 5: 0.1 + 0.5 + 0.6, 6: 0.05 + 0.4 + 0.6, 8: 0.7}
    )
    choices = [Choice(1, 1, slot) for slot in (6, 8, END)]
    after_5 = {choice.slot: choice.value for choice in rewards.for_ngrams((5,), choices, 0.6)}
    assert after_5 == pytest.approx({6: 1 + 0.6 + 0.6, END: 1 + 0.5 + 0.6})
    assert rewards.for_ngrams((8,), choices, 0.6) == choices[1:]


def test_the_rerank_keeps_one_sibling_and_five_of_a_first_word():
    phrases = [(5, 6), (5, 7), (6,), (7,), *((5, word, 9) for word in range(6, 12))]
    ended = [Beam(0, 0, (*p, END), 1, -rank * (len(p) + 1)) for rank, p in enumerate(phrases)]
    assert [h.slots for h in rerank(ended[::-1])] == [phrases[0], *phrases[2:8]]


def plain_values(document, phrase, width, rewarded):
    """What each slot is worth after `phrase`, of the best `width` words and the end."""
    values, text = probs_after(document, phrase, WORDS), text_of(document, WORDS)
    attention = attention_after(document, phrase, len(text))
    means = {word: attention[text == word].mean() for word in set(text)} if rewarded else {}
    gamma = 2 * max(means.values(), default=0)
    for word, mean in means.items():
        values[word] += 2 * mean + gamma
    best = sorted(range(END + 1, len(values)), key=lambda word: -values[word])[:width]
    annotations = annotate(text, attention_after(document, (), len(text))) if rewarded else {}
    kept = {}
    for slot in [*best, END]:
        ngram = phrase if slot == END else (*phrase, slot)
        if ngram in annotations:
            kept[slot] = values[slot] + 2 * annotations[ngram] + gamma
        elif not any((word,) in annotations for word in ngram):
            kept[slot] = values[slot]
    return kept


def plain_search(document, search, rewarded):
    beams, ended = [((), 0.0)], []
    for length in range(search.max_words + 1):
        width, grown = search.beam_size * (1 if length else 2), []
        for phrase, total in beams:
            values = plain_values(document, phrase, width, rewarded)
            slots = sorted(values, key=values.get, reverse=True)
            if length == 0:
                slots = [slot for slot in slots if slot != END]
            else:
                slots = slots[:3] if length < search.max_words else [END] * (END in slots)
            grown += [((*phrase, slot), total + log(values[slot])) for slot in slots]
        ended += [Beam(0, 0, phrase, 1, total) for phrase, total in grown if phrase[-1] == END]
        beams = sorted((b for b in grown if b[0][-1] != END), key=lambda beam: -beam[1])[:width]
    return [hypothesis.slots for hypothesis in rerank(ended)]


searches = st.builds(
    lambda size, most: Search(size, 0, most), st.integers(1, 12), st.integers(1, 4)
)


@pytest.mark.parametrize("decoder", ["sibling", "bsdar"])
@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 99), searches), min_size=1, max_size=3))
def test_the_batched_search_over_top_k_is_the_plain_one(decoder, batch):
    documents, each = zip(*batch, strict=True)
    decoded = DECODERS[decoder](TinyModel(documents, WORDS), each)
    for document, search, found in zip(documents, each, decoded, strict=True):
        expected = plain_search(document, search, decoder == "bsdar")
        assert [hypothesis.slots for hypothesis in found.hypotheses[: found.listed]] == expected
        for phrase, prob in found.hypotheses[:3]:  # the network's own, without rewards
            steps = enumerate((*phrase, END))
            own = [probs_after(document, phrase[:i], WORDS)[slot] for i, slot in steps]
            assert prob == pytest.approx(np.prod(own))
        assert len({slots for slots, _ in found.hypotheses}) == len(found.hypotheses)
