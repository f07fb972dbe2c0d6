import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm.text import analyser_for, language_of
from adagm.text.v2.languages import LANGUAGES
from adagm.text.windows import read_windows
from tests.text.test_text import messy, written


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("en", "St. Louis, at a.example.org/x_y?z=1.", "St Louis , at a.example.org/x_y?z=1 ."),
        ("en", "Topics\nSoil erosion\nPests", "Topics . Soil erosion . Pests"),
        (
            "en",
            "We walked along the shore for a day, to New\nYork.",
            "We walked along the shore for a day , to New York .",
        ),
        ("fr", "L'eau qu'il boit aujourd'hui", "L eau qu il boit aujourd'hui"),
        ("de", "Ein- und Ausgabe", "Ein - und Ausgabe"),
        ("hi", "भूजल प्रदूषण है।", "भूजल प्रदूषण है ."),
        ("ja", "センサーで海岸侵食を見る。", "センサー で 海岸 侵食 を 見 る ."),
        ("zh", "研究城市地下水污染.5G网络", "研究 城市 地下水 污染 . 5G 网络"),
        ("ko", "전문가들은 AI가 물가를 낮춘다고", "전문가 들은 AI 가 물가 를 낮춘다고"),
        ("ko", "민주주의 전문가, 고속도로 가을", "민주주의 전문가 , 고속도로 가을"),
        ("tr", "İzmir'de deprem", "İzmir ' de deprem"),
        ("fa", "نیروگاه\u200cهای \u200cآبی", "نیروگاه\u200cهای آبی"),
        ("th", "ชายฝั่งทะเล", "ชายฝั่ง ทะเล"),
    ],
)
def test_tokens(language, text, tokens):
    assert written(analyser_for(2, language).tokenise(text)) == tokens.split()


@pytest.mark.parametrize(
    ("language", "alike"),
    [
        ("en", "tumour|Tumors|TUMOURS"),
        ("en", "Wi-Fi|WiFi|wi fi"),
        ("en", "case study|case-studies"),
        ("en", "analysis|analyses"),
        ("en", "LLM|LLMs|llms"),
        ("en", "GPU|GPUs"),
        ("en", "tokenisation|tokenization"),
        ("de", "Wärmepumpe|Wärmepumpen"),
        ("es", "universidad pública|universidades públicas"),
        ("fr", "réseau social|réseaux sociaux"),
        ("fa", "نیروگاه|نیروگاه\u200cها|نیروگاهها"),
        ("ru", "вечная мерзлота|вечной мерзлоты"),
    ],
)
def test_keys_fold_inflection_and_spelling(language, alike):
    assert len(set(map(analyser_for(2, language).key, alike.split("|")))) == 1


@pytest.mark.parametrize(
    ("language", "apart"),
    [
        ("en", "universe|university|universal"),
        ("en", "AIDS|aid"),
        ("en", "market|marketing"),
        ("en", "news|new"),
        ("en", "IL-1 2|IL-12|C++|C#"),
        ("es", "universo|universidad"),
        ("fr", "univers|université"),
        ("ja", "ガス|カス"),
        ("hi", "कल|काल"),
    ],
)
def test_keys_keep_different_words_apart(language, apart):
    assert len(set(map(analyser_for(2, language).key, apart.split("|")))) == len(apart.split("|"))


@pytest.mark.parametrize(
    ("text", "is_term"),
    [
        ("We meet on [Friday].", False),
        ("Shop on [Black Friday].", True),
        ("I [couldn't] sleep.", False),
        ("It is [really] late.", False),
        ("See [https://example.org/maps] now.", False),
        ("As [Okonkwo] et al. found.", False),
        ("As [Marta Okonkwo] and Ilya Brandt (2019) found.", False),
        ("We met [Marta Okonkwo] and Ilya Brandt.", True),
        ("Go. [Methods]: we ran.", False),
        ("In [St]. Louis.", False),
    ],
)
def test_terms(text, is_term):
    analyser = analyser_for(2)
    tokens = analyser.tokenise(text.replace("[", "").replace("]", ""))
    place = tokens.starts.index(text.index("[")), tokens.ends.index(text.index("]") - 1) + 1
    assert analyser.is_term(tokens, *place, False) == is_term


@given(
    st.sampled_from(["en", "fr", "ja", "ko"]), messy, st.text("버스를日本語のテストकिा่ไทย l'é。\n")
)
def test_tokens_stand_in_order_where_their_text_is(language, damaged, scripts):
    analyser = analyser_for(2, language)
    tokens = analyser.tokenise(damaged + scripts)
    assert tokens.starts == sorted(tokens.starts)
    assert all(
        0 <= a <= b <= len(damaged + scripts)
        for a, b in zip(tokens.starts, tokens.ends, strict=True)
    )
    tokens = analyser.tokenise(scripts)
    for word, start, end in zip(tokens.words, tokens.starts, tokens.ends, strict=True):
        assert not word.is_word or scripts[start:end] == word.written


def test_a_turkish_name_is_a_term_and_its_ending_is_not():
    analyser = analyser_for(2, "tr")
    tokens = analyser.tokenise("Türkiye'nin")
    assert [analyser.is_term(tokens, index, index + 1, False) for index in (0, 2)] == [True, False]


def test_a_korean_noun_that_ends_like_a_particle_is_not_halved():
    analyser = analyser_for(2, "ko")
    tokens = analyser.tokenise("고양이 사료를 고양이가")
    terms = [
        w.written for i, w in enumerate(tokens.words) if analyser.is_term(tokens, i, i + 1, False)
    ]
    assert terms == ["사료", "고양이"]


def test_later_windows_repeat_the_title_without_owning_it():
    windows = list(read_windows(analyser_for(2), "Bees", "Bees make honey here. " * 400))
    assert [window.echo for window in windows[:3]] == [0, 2, 2]
    assert sum(len(window.locate("bee")) for window in windows) == 401


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_listed_language_is_read(language):
    analyser = analyser_for(2, language_of(2, f"{language.upper()}-XX", "", ""))
    assert (analyser.language, len(analyser.data.dates) > 12) == (language, True)
    assert analyser.key("Python 3")


def test_text_version_2_is_pinned():
    """Stored bundles and keys depend on these values, which rest on libraries too."""
    assert analyser_for(2).key("Energy-efficient batteries' CO₂") == "energiefficientbatterico2"
    assert (
        analyser_for(2).word("Networks").codes.hex() == "bc878460210700002e0d0000ac09000011000000"
    )
    assert analyser_for(2, "de").key("Größere Heizungen") == "grossheizung"
