from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm.runtime.bundle import DEFAULT_BUNDLE
from adagm.text.lexicon import Lexicon
from adagm.text.phrasebook import ngram_hashes, phrase_hash
from adagm.text.tokens import phrase_key, tokenise
from adagm.text.windows import MAX_TOKENS, read_windows
from adagm.text.words import analyse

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
    assert tokenise(text).written == tokens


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
    "".join(tokens.written).encode()  # no lone surrogate is left to break an answer


@given(st.text("abXY09 .,-/+#'()é"))
def test_tokens_are_cut_from_the_text(text):
    tokens = tokenise(text.replace("- ", " "))
    cut = [text.replace("- ", " ")[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    assert cut == tokens.written


@given(
    st.lists(st.sampled_from(["heat", "pump-", "a.", "x,y", "<i>b</i>", "\n"]), min_size=1),
    st.integers(1, 400),
)
def test_windows_hold_every_word_once(words, repeats):
    text = " ".join(word.rstrip("-") for word in words * repeats)
    windows = list(read_windows("", text))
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
    window = next(read_windows("Qwv zzk", "Qwv-zzk jjx."))
    features = Lexicon.load(DEFAULT_BUNDLE).source(window).features
    assert features.shape == (7, 42)
    assert features[4, :9].tolist() == pytest.approx(
        [1.0, 0.0, 0.0, -0.464, -0.769, 0.0, -3.054, 0.693, 1.0], abs=1e-3
    )
