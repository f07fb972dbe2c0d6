from itertools import product
from math import log, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm.decoding import DECODERS
from adagm.decoding.beams import Search
from adagm.pipeline.model import Model
from adagm.text.source import BEGIN, END, SPECIALS
from adagm.text.windows import read_windows
from tests.corpus import ABSTRACT, TITLE
from tests.decoding.tiny_model import TinyModel, probs_after

WORDS = range(len(SPECIALS), len(SPECIALS) + 4)


def plain_adaptive(next_probs, search):
    """The paper's search for one document, written the obvious way."""
    first = next_probs(())
    words = range(len(SPECIALS), len(first))
    likeliest = sorted(words, key=lambda word: -first[word])[: search.beam_size]
    beams = [((word,), first[word]) for word in likeliest if first[word] > search.alpha]
    width, finished = max(len(beams), min(search.min_width, search.beam_size)), []
    while beams:
        moves = []
        for phrase, prob in beams:
            probs = next_probs(phrase)
            allowed = [END, *words] if len(phrase) < search.max_words else [END]
            moves += [((*phrase, slot), prob * probs[slot]) for slot in allowed]
        best = sorted(moves, key=lambda move: -move[1])[:width]
        finished += [(phrase[:-1], prob) for phrase, prob in best if phrase[-1] == END]
        beams = [move for move in best if move[0][-1] != END]
    return sorted(finished, key=lambda phrase: -phrase[1])


def assert_same(decoded, expected, least=0.0):
    found, expected = (
        [h for h in each if h[1] >= least] for each in (decoded.hypotheses, expected)
    )
    assert [phrase for phrase, _ in found] == [phrase for phrase, _ in expected]
    assert [p for _, p in found] == pytest.approx(
        [p for _, p in expected], rel=1e-3, abs=least / 10
    )


searches = st.builds(
    Search, st.integers(1, 6), st.floats(0, 0.4), st.integers(1, 5), st.just(0.0), st.integers(0, 4)
)


@given(st.lists(st.tuples(st.integers(0, 99), searches), min_size=1, max_size=6))
def test_batched_adaptive_search_is_the_plain_one(batch):
    documents, each = zip(*batch, strict=True)
    for (document, search), decoded in zip(
        batch, DECODERS["adaptive"](TinyModel(documents), each), strict=True
    ):
        assert_same(
            decoded, plain_adaptive(lambda phrase, d=document: probs_after(d, phrase), search)
        )


def every_phrase(document, max_words):
    phrases = [p for size in range(1, max_words + 1) for p in product(WORDS, repeat=size)]
    probs = [
        prod(probs_after(document, p[:i])[slot] for i, slot in enumerate((*p, END)))
        for p in phrases
    ]
    return sorted(zip(phrases, probs, strict=True), key=lambda phrase: -phrase[1])


@pytest.mark.parametrize("document", range(5))
def test_a_beam_that_holds_everything_is_exhaustive_search(document):
    [fixed] = DECODERS["beam"](TinyModel([document]), [Search(200, max_words=3)])
    assert_same(fixed, every_phrase(document, 3))
    [adaptive] = DECODERS["adaptive"](TinyModel([document]), [Search(200, max_words=1)])
    assert_same(adaptive, every_phrase(document, 1))


@given(st.integers(0, 99), st.floats(1e-4, 0.1))
def test_a_floor_loses_no_phrase_above_it(document, floor):
    [decoded] = DECODERS["beam"](TinyModel([document]), [Search(200, max_words=3, floor=floor)])
    assert_same(decoded, [(phrase, p) for phrase, p in every_phrase(document, 3) if p > floor])


@given(st.integers(0, 99), searches)
def test_parallel_decoding_completes_each_first_word_greedily(document, search):
    [decoded] = DECODERS["parallel"](TinyModel([document]), [search])
    assert len({h.slots[0] for h in decoded.hypotheses}) == len(decoded.hypotheses) == decoded.width
    for phrase, _ in decoded.hypotheses:
        for size, slot in enumerate((*phrase, END)[1 : search.max_words], 1):
            assert slot == max([END, *WORDS], key=probs_after(document, phrase[:size]).__getitem__)


@given(st.integers(0, 99), st.floats(0.1, 2))
def test_a_length_penalty_orders_by_normalised_log_probability(document, penalty):
    search = Search(200, max_words=3, length_penalty=penalty)
    [decoded] = DECODERS["beam"](TinyModel([document]), [search])
    phrases = every_phrase(document, 3)
    assert_same(decoded, sorted(phrases, key=lambda p: -log(p[1]) / (len(p[0]) + 1) ** penalty))


def plain_greedy(document, max_words):
    sequence, phrases = (), [()]
    while len(phrases) <= 20:
        allowed = [END, *WORDS] if len(phrases[-1]) < max_words else [END]
        slot = max(allowed, key=probs_after(document, sequence).__getitem__)
        if slot == END and not phrases[-1]:
            break
        sequence += (slot,)
        phrases = [*phrases, ()] if slot == END else [*phrases[:-1], (*phrases[-1], slot)]
    return phrases[:-1]


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(1, 4)), min_size=1, max_size=4))
def test_greedy_decoding_reads_one_sequence_up_to_an_empty_phrase(batch):
    documents, each = [d for d, _ in batch], [Search(1, max_words=most) for _, most in batch]
    decoded = DECODERS["greedy"](TinyModel(documents), each)
    assert [[h.slots for h in d.hypotheses] for d in decoded] == [plain_greedy(*b) for b in batch]


def test_no_first_word_passing_the_filter_is_a_normal_case():
    nothing, something = DECODERS["adaptive"](TinyModel([1, 2]), [Search(4, 1.0), Search(4, 0.0)])
    assert (nothing.hypotheses, nothing.width, nothing.steps) == ([], 0, 1)
    assert something.hypotheses


@pytest.mark.device
def test_the_search_on_onnx_runtime_is_the_plain_one(toy_bundle, device):
    model, zero = Model.load(toy_bundle, device), np.zeros(1, np.int64)
    texts = [ABSTRACT, "We study malaria and contact tracing.", TITLE]
    sources = [
        model.lexicon.source(next(read_windows(model.lexicon.analyser(), "", text)))
        for text in texts
    ]
    each = [Search(8, 0.001, 3), Search(20, 0.015), Search(3, 0.0, 2)]
    decoded = DECODERS["adaptive"](model.network.encode(sources), each)
    for source, search, found in zip(sources, each, decoded, strict=True):

        def next_probs(phrase, source=source):
            alone = model.network.encode([source])
            for slot in (BEGIN, *phrase):
                step = alone.step(zero, zero, zero + slot, 10**6)
            return step.top_probs[0, np.argsort(step.top_slots[0])]

        # A copy gate near 1 is only good to about 1e-7 in single precision.
        assert_same(found, plain_adaptive(next_probs, search), least=1e-5)
