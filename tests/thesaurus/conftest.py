import pytest

from adagm import KeyphraseGenerator

TERMS = """id,label_en,label_de,synonyms,notation
t:pump,Heat pump,Wärmepumpe,,E1
t:boiler,Gas boiler,Gaskessel,gas furnace,E2
t:planet,Mercury (planet),,,
t:metal,Mercury (toxic metal),,,
t:it,Information technology,,IT,
t:wifi,Wi-Fi,,,
t:doctor,Health,,,
t:football,Football,,,
t:formula,=Cooking,,,
"""


@pytest.fixture(scope="package")
def terms(tmp_path_factory):
    path = tmp_path_factory.mktemp("thesaurus") / "terms.csv"
    path.write_text(TERMS, encoding="utf-8")
    return path


@pytest.fixture(scope="package")
def tagger(terms):
    return KeyphraseGenerator(device="cpu", threads=1, thesaurus=terms)
