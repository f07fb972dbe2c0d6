from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm import KeyphraseGenerator, OptionError
from adagm.thesaurus.meaning import Meanings, packed, unit

TEXT = "We compare heat pumps with gas furnaces. A heat-pump needs wi fi, and it hums."
WITHOUT_VECTORS = Path(__file__).parents[1] / "released" / "0.1.0" / "bundle"


def mentions(tagger, text, **options):
    subjects = tagger.generate(text, top_k=20, **options).subjects
    return {s.label: [text[at.start : at.end] for at in s.spans] for s in subjects if s.spans}


def scores(tagger, text):
    return {subject.uri: subject.score for subject in tagger.generate(text, top_k=20).subjects}


@pytest.fixture(scope="module", params=["with vectors", "without"])
def either(request, tagger, terms):
    if request.param == "without":
        return KeyphraseGenerator(WITHOUT_VECTORS, device="cpu", threads=1, thesaurus=terms)
    return tagger


def test_any_label_is_found_in_any_inflection(either):
    assert mentions(either, TEXT) == {
        "Heat pump": ["heat pumps", "heat-pump"],
        "Gas boiler": ["gas furnaces"],
        "Wi-Fi": ["wi fi"],
    }
    assert mentions(either, "Our IT is old.") == {"Information technology": ["IT"]}


def test_context_tells_homonyms_apart(either):
    sky = scores(either, "Mercury is the planet nearest the sun, and a probe now orbits it.")
    lab = scores(either, "Mercury is a toxic metal, and it poisons the fish of the lake.")
    assert sky["t:planet"] > 4 * sky["t:metal"]
    assert lab["t:metal"] > 4 * lab["t:planet"]


def test_a_subject_is_found_by_meaning(tagger):
    text = "The doctor examined her patients at the hospital and prescribed medicine."
    first = tagger.generate(text, top_k=1).subjects[0]
    assert (first.label, first.spans) == ("Health", ())


def test_labels_are_in_the_documents_language_where_there_are_any(tagger):
    text = "Die Wärmepumpen im Keller werden über WiFi gesteuert und sparen viel Strom."
    assert mentions(tagger, text) == {"Wärmepumpe": ["Wärmepumpen"], "Wi-Fi": ["WiFi"]}


def test_a_short_list_is_read_in_the_documents_language(tmp_path):
    (tmp_path / "tags.txt").write_text("football\nweather\nshopping\nKatze\n")
    tagger = KeyphraseGenerator(device="cpu", threads=1, thesaurus=tmp_path / "tags.txt")
    assert mentions(tagger, "Unsere Katzen schlafen.", language="de") == {"Katze": ["Katzen"]}
    assert tagger.generate("Football today").subjects[0].uri is None


def test_a_long_documents_title_counts_once(tagger):
    text = "The winter was long and cold in the north. " * 150 + "So we bought a heat pump."
    result = tagger.generate(text, title="Heat pumps", top_k=1)
    assert result.metrics.windows > 1
    assert [at.field for at in result.subjects[0].spans] == ["title", "text"]


def test_limits_cut_one_list(tagger):
    subjects = tagger.generate(TEXT, top_k=50).subjects
    assert [s.score for s in subjects] == sorted([s.score for s in subjects], reverse=True)
    assert tagger.generate(TEXT, top_k=2).subjects == subjects[:2]
    assert tagger.generate(TEXT, min_score=subjects[2].score).subjects == subjects[:3]
    plain = tagger.generate(TEXT, thesaurus=None)
    assert (plain.subjects, plain.keyphrases) == ((), tagger.generate(TEXT).keyphrases)


@pytest.mark.parametrize("options", [{"thesaurus": "other"}, {"raw": True}])
def test_options_that_cannot_apply(tagger, options):
    with pytest.raises(OptionError, match=r"^thesaurus: "):
        tagger.generate(TEXT, **options)


@given(
    st.lists(st.sampled_from(["heat", "pump", "the", "IT", "Mercury", ".", "7", "熱"]), min_size=1)
)
def test_any_text_gets_distinct_subjects_with_sound_scores(tagger, words):
    subjects = tagger.generate(" ".join(words), min_score=0).subjects
    assert len({subject.uri for subject in subjects}) == len(subjects)
    assert all(0 <= subject.score <= 1 for subject in subjects)


def test_a_search_of_some_clusters_finds_a_concept_by_its_own_vector():
    vectors = unit(np.random.default_rng(0).normal(size=(9000, 64)).astype(np.float32))
    meanings = Meanings.of(packed(vectors))
    assert len(meanings.centres) > 1
    assert meanings.near(vectors[[5, 8000]], 1).tolist() == [5, 8000]
