from itertools import pairwise
from math import log
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm.bundle.manifest import Bundle
from adagm.text import analyser_for
from adagm.text.features import ngram_hashes, phrase_hash, token_features
from adagm.text.v1.words import analyse
from adagm.text.windows import MAX_TOKENS, read_windows

V1 = analyser_for(1)
phrase_key, tokenise = V1.key, V1.tokenise
DAMAGE = [
    "<p>",
    "</i>",
    "&amp;",
    "&#233;",
    "-\n",
    "\xad",
    "ﬁ",
    "e\u0301",
    "\n\n",
    "’s",
    "\0",
    "\ud800",
]
messy = st.lists(st.sampled_from([*DAMAGE, " ", ". ", "ab", "C"]) | st.text(max_size=4)).map(
    "".join
)


def written(tokens):
    return [word.written for word in tokens.words]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("F# and G++ on .NET.", ["F#", "and", "G++", "on", ".NET", "."]),
        ("SARS-CoV-2, Web 2.0", ["SARS", "CoV", "2", ",", "Web", "2.0"]),
        ("Parkinson’s - a review", ["Parkinson's", "-", "a", "review"]),
        ("It ended.Then S. aureus grew", ["It", "ended", ".", "Then", "S", "aureus", "grew"]),
        ("if a<b and c>d", ["if", "a", "<", "b", "and", "c", ">", "d"]),
        ("<p class='x'>NO<sub>2</sub> &amp; O₃</p><p>b", ["NO2", "&", "O₃", ".", "b"]),
        (
            '<AbstractText Label="AIM">a &lt;i&gt;b&lt;/i&gt; &amp;amp; <x-y z="1">c',
            ["a", "b", "&", "c"],
        ),
        ("Results- we saw NF−κB, Ca²⁺", ["Results", "-", "we", "saw", "NF", "κB", ",", "Ca²⁺"]),
        ("pre- and post-war", ["pre", "-", "and", "post", "war"]),
    ],
)
def test_tokens(text, tokens):
    assert written(tokenise(text)) == tokens


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Fuel Cells", "fuel-cell"),
        ("naïve Bayes", "naive bayes"),
        ("Crohn's disease", "Crohn disease"),
    ],
)
def test_keys_fold_spelling(one, other):
    assert phrase_key(one) == phrase_key(other)


@pytest.mark.parametrize(
    ("one", "other"), [("IL-6", "IL-8"), ("C++", "C#"), (".NET", "net"), ("OS", "O")]
)
def test_keys_tell_terms_apart(one, other):
    assert phrase_key(one) != phrase_key(other)


@given(messy)
def test_offsets_are_ordered_and_inside_the_input(text):
    tokens = tokenise(text)
    assert all(0 <= a <= b <= len(text) for a, b in zip(tokens.starts, tokens.ends, strict=True))
    assert all(a <= b for a, b in pairwise(tokens.starts))
    "".join(written(tokens)).encode()  # no lone surrogate is left to break an answer


@given(st.text("abXY09 .,-/+#'()é"))
def test_tokens_are_cut_from_the_text(text):
    tokens = tokenise(text.replace("- ", " "))
    cut = [text.replace("- ", " ")[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    assert cut == written(tokens)


@given(
    st.lists(st.sampled_from(["heat", "pump-", "a.", "x,y", "<i>b</i>", "\n"]), min_size=1),
    st.integers(1, 400),
)
def test_windows_hold_every_word_once(words, repeats):
    text = " ".join(word.rstrip("-") for word in words * repeats)
    windows = list(read_windows(V1, "", text))
    assert all(0 < len(window.tokens) <= MAX_TOKENS for window in windows)

    def places(tokens):
        return [
            start for start, word in zip(tokens.starts, tokens.words, strict=True) if word.is_word
        ]

    assert [start for window in windows for start in places(window.tokens)] == places(
        tokenise(text)
    )


@given(st.lists(st.integers(0, 2**32 - 1), min_size=1, max_size=8))
def test_both_phrase_hashes_agree(stems):
    assert ngram_hashes(np.array(stems, np.uint32), len(stems))[-1, 0] == phrase_hash(stems)


def test_text_version_1_is_pinned():
    """Stored bundles depend on these values. To change one, add a text version."""
    assert phrase_key("Energy-efficient batteries' CO₂") == "energi effici batteri co2"
    assert analyse("Networks").codes.hex() == "bc878460210700002e0d0000ac090000"
    window = next(read_windows(V1, "Qwv zzk", "Qwv-zzk jjx."))
    features = (
        Bundle.open(Path(__file__).parents[1] / "released/0.1.0/bundle")
        .lexicon()
        .source(window)
        .features
    )
    assert features.shape == (7, 42)
    assert features[4, :9].tolist() == pytest.approx(
        [1.0, 0.0, 0.0, -0.464, -0.769, 0.0, -3.054, 0.693, 1.0], abs=1e-3
    )


@given(st.lists(st.integers(1, 4), min_size=1, max_size=12), st.integers(0, 4))
def test_features_describe_the_ngrams_that_start_and_end_at_a_token(stems, lead):
    def describe(hashes):
        return np.outer(hashes % 97, [1, 2, 3])

    def plain(start, size):
        ngram = stems[start : start + size]
        starts = [i for i in range(len(stems)) if stems[i : i + size] == ngram]
        return [
            log(len(starts)),
            int(starts[0] < lead),
            *describe(np.uint64(phrase_hash(ngram)))[0],
        ]

    features, first = token_features(np.uint32(stems), np.zeros(len(stems), bool), lead, describe)
    assert first.tolist() == [stems.index(stem) for stem in stems]
    for token, row in enumerate(features[:, 7:].reshape(len(stems), 7, 5)):
        for column, size in enumerate((1, 2, 2, 3, 3, 4, 4)):
            start = token if column % 2 else token - size + 1
            if start + size <= len(stems):
                assert row[column] == pytest.approx(plain(start, size) if start >= 0 else [0] * 5)
