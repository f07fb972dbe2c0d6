"""From phrases to themes."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.collection.themes.tagged import ids_by_name, phrase, themes_of

DIRICHLET, DISCRIMINANT = "latent Dirichlet allocation", "linear discriminant analysis"


def test_a_theme_goes_by_its_commonest_spelling():
    [theme] = themes_of(["Heat Pump"], ["heat pumps"], ["heat-pump"], ["heat pumps"])
    assert theme.name == "heat pumps"
    assert theme.spellings == ("heat pumps", "heat-pump", "Heat Pump")
    assert len(theme.documents) == 4


def test_only_a_weak_absent_guess_is_no_mention():
    themes = themes_of(
        [
            phrase("weak guess", score=0.19, present=False),
            phrase("firm guess", score=0.2, present=False),
            phrase("weak term", score=0.01),
        ]
    )
    assert ids_by_name(themes) == {"firm guess": [0], "weak term": [0]}


def test_one_spelling_is_one_theme_whatever_its_keys():
    themes = themes_of(
        [phrase("Internet", key="en")],
        [phrase("Internet", key="de")],
        [phrase("Internets", key="de")],
    )
    assert ids_by_name(themes) == {"Internet": [0, 1, 2]}


@pytest.mark.parametrize(
    "defining",
    [
        [phrase("Internet of Things", "IoT")],
        [phrase("IoT", "Internet of Things")],
        ["IoT", "Internet of Things"],
    ],
)
def test_an_acronym_joins_its_long_form(defining):
    [theme] = themes_of(defining, ["IoTs"], ["Internet of Things"])
    assert (theme.name, len(theme.documents)) == ("Internet of Things", 3)
    assert "IoT" in theme.spellings


@pytest.mark.parametrize(
    ("text", "long", "short", "joined"),
    [
        ("On electroencephalography (EEG).", "electroencephalography", "EEG", True),
        ("Vehicular ad hoc networks (VANETs) fail.", "vehicular ad hoc network", "VANET", True),
        ("Метод главных компонент (МГК)", "метод главных компонент", "МГК", True),
        ("On electroencephalography, or EEG.", "electroencephalography", "EEG", False),
        ("We tried heat pumps (USA).", "heat pumps", "USA", False),
        ("By archetypal analysis (AA).", "analysis", "AA", False),
    ],
)
def test_an_acronym_in_brackets(text, long, short, joined):
    assert len(themes_of([long], [short], text=text)) == (1 if joined else 2)


def test_an_acronym_with_two_meanings_joins_neither():
    themes = themes_of([phrase(DIRICHLET, "LDA")], [phrase("LDA", DISCRIMINANT)], ["LDA"])
    assert ids_by_name(themes) == {DIRICHLET: [0], DISCRIMINANT: [1], "LDA": [2]}


def test_a_rare_meaning_keeps_its_own_documents():
    themes = themes_of(*[[phrase(DIRICHLET, "LDA")]] * 3, [phrase(DISCRIMINANT, "LDA")], ["LDA"])
    assert ids_by_name(themes) == {DIRICHLET: [0, 1, 2, 4], DISCRIMINANT: [3]}


def test_a_word_is_not_the_acronym_that_it_spells():
    themes = themes_of([phrase("computerised adaptive testing", "CAT")], ["CAT"], ["cats"])
    assert sorted(ids_by_name(themes).values()) == [[0, 1], [2]]


def test_aliases_in_any_script_and_in_chains():
    assert len(themes_of([phrase("核磁", "NMR")], ["NMR"], ["核磁"])) == 1
    chain = [phrase("Harwick United", "Harwick")], [phrase("Harwick United FC", "Harwick United")]
    assert len(themes_of(*chain, ["Harwick"])) == 1


_TEXTS = st.sampled_from(
    ["cat", "cats", "CAT", "cold air", "cold air trap", "CA", "Cold-Air", "猫"]
)
_PHRASES = st.builds(lambda texts: phrase(*texts), st.lists(_TEXTS, min_size=1, max_size=2))


@given(st.lists(st.lists(_PHRASES, max_size=4), max_size=8))
def test_no_document_is_lost_or_counted_twice_and_order_does_not_matter(documents):
    themes = themes_of(*documents)
    found = ids_by_name(themes)
    assert len(found) == len(themes)
    assert all(ids == sorted(set(ids)) for ids in found.values())
    assert set().union(*found.values()) == {i for i, phrases in enumerate(documents) if phrases}
    backwards = ids_by_name(themes_of(*reversed(documents)))
    assert {name: len(ids) for name, ids in backwards.items()} == {
        name: len(ids) for name, ids in found.items()
    }
