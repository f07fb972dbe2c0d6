import pytest

from adagm import Document, KeyphraseGenerator
from adagm.pipeline.work import expected_tokens
from tests.corpus import ABSTRACT


@pytest.mark.parametrize(
    "text",
    [
        ABSTRACT,
        "a,b;",
        "!?()",
        "Тепловые насосы работают и в холодном климате. ",
        "热泵在寒冷地区的效率高于燃气锅炉，并且减少碳排放。",
    ],
)
def test_tokens_are_foreseen_within_a_third(text):
    document = Document(text * (2000 // len(text)))
    tokens = KeyphraseGenerator().generate(document.text).metrics.tokens
    assert expected_tokens(document) == pytest.approx(tokens, rel=1 / 3)
