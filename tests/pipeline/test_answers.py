"""What a person expects of the shipped model's phrases."""

import textwrap
import unicodedata
from itertools import pairwise

import pytest

from adagm.text import TEXT_VERSION, analyser_for
from adagm.text.v1.english import STOP_WORDS
from tests.corpus import ABSTRACT, TITLE, papers
from tests.texts import TEXTS

phrase_key = analyser_for(TEXT_VERSION).key
CLEAN = (
    "Artificial reefs offer fish a refuge from trawling. We surveyed artificial reefs near the "
    "Côte d'Azur and found that species richness doubled within five years. Fishermen's catches "
    'rose, and this "spillover effect" was strongest beside marine protected areas.'
)


def texts(generator, text, **options):
    return [phrase.text for phrase in generator.generate(text, **options).keyphrases]


@pytest.mark.parametrize(
    ("term", "halves"),
    [
        ("SARS-CoV-2", ["SARS", "CoV", "SARS-CoV", "CoV-2"]),
        ("TNF-α", ["TNF", "α"]),
        ("F#", ["F"]),
        ("A* search", ["A", "A search"]),
        ("Node.js", ["Node", "js"]),
        ("TCP/IP", ["TCP", "IP"]),
        ("Parkinson's disease", ["s disease"]),
        ("Industry 4.0", ["Industry 4", "4.0"]),
        ("E. coli", ["coli", "E"]),
        ("vitamin A", ["A"]),
        ("poly(lactic acid)", ["poly(lactic", "lactic acid)"]),
        ("Internet of Things", ["Internet of", "of Things"]),
    ],
)
def test_terms_come_back_whole_and_as_written(generator, term, halves):
    text = f"We review what is known about {term}. "
    text += f"Recent studies of {term} disagree, and {term} needs more work."
    found = texts(generator, text, title=f"A review of {term}", top_k=10)
    assert term in found
    assert not set(halves) & set(found)


def test_no_phrase_dangles_or_crosses_a_sentence_end(generator):
    for phrase in generator.generate(ABSTRACT, title=TITLE, top_k=100).keyphrases:
        words = phrase.text.split()
        assert not {words[0], words[-1]} & STOP_WORDS
        assert not set(phrase.text) & set(".,<>")


@pytest.mark.parametrize("decoder", ["sibling", "bsdar"])
def test_longer_siblings_do_not_crowd_out_the_likeliest_phrase(generator, decoder):
    text = (
        "We compare air-source heat pumps with gas boilers in 400 homes. Heat pumps cut carbon "
        "emissions by half, and thermal storage lowers peak demand."
    )
    found = texts(generator, text, title="Heat pumps in cold climates", decoder=decoder)
    assert found[0].lower() == "heat pumps"


def test_a_listed_term_may_begin_on_a_stop_word(generator):
    text = "We apply least squares to in situ hybridization. "
    text += "Least squares suits in situ hybridization."
    assert {"least squares", "in situ hybridization"} <= set(texts(generator, text, top_k=5))


def test_an_adjective_does_not_stand_in_for_its_noun(generator):
    text = (
        "We find an optimal route. The route is optimal for every truck, and optimal at any load."
    )
    assert "optimal" not in texts(generator, text, top_k=20)
    assert "optimization" in texts(generator, f"{text} Our optimization is fast.", top_k=20)


def test_the_default_answer_has_no_fragment_of_a_better_phrase(generator):
    text = "We implement the polyhedral active set algorithm. "
    text += "The polyhedral active set algorithm is fast."
    phrases = [p for p in generator.generate(text).keyphrases if p.occurrences == 2]
    assert phrases
    assert not any(b.key in a.key for i, a in enumerate(phrases) for b in phrases[i + 1 :])


def test_absent_phrases_are_spelt_as_usual_and_are_no_reshuffles(generator):
    text = "We train a deep convolutional network to find pneumonia "
    text += "in chest radiographs during the coronavirus pandemic."
    phrases = generator.generate(text, top_k=60).keyphrases
    assert "COVID-19" in [phrase.text for phrase in phrases if not phrase.present]
    bags = [frozenset(phrase.text.lower().split()) for phrase in phrases]
    assert all(
        bags.count(bag) == 1
        for bag, phrase in zip(bags, phrases, strict=True)
        if not phrase.present
    )


@pytest.mark.parametrize(
    "paste",
    [
        lambda text: text.replace("fi", "ﬁ").replace("ff", "ﬀ"),
        lambda text: text.replace("richness", "rich\xadness").replace("reefs", "reefs\u200b"),
        lambda text: text.replace("ificial", "ifi-\ncial").replace("protected", "pro-\r\ntected"),
        lambda text: text.replace("'", "’").replace(' "', " “").replace('" ', "” "),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: (
            "<p>"
            + text.replace("reefs", "<b>reefs</b>").replace("ô", "&ocirc;").replace(" ", "&nbsp;")
        ),
        lambda text: textwrap.fill(text, 50),
    ],
)
def test_pasted_text_gives_the_phrases_of_clean_text(generator, paste):
    pasted = paste(CLEAN)
    clean, found = (generator.generate(text).keyphrases for text in (CLEAN, pasted))
    assert [(p.text.lower(), p.score) for p in found] == [(p.text.lower(), p.score) for p in clean]
    for phrase in found:
        assert all(phrase_key(pasted[span.start : span.end]) == phrase.key for span in phrase.spans)


@pytest.mark.parametrize("recase", [str.upper, str.lower])
def test_text_in_one_case_gives_the_main_phrases_of_clean_text(generator, recase):
    clean = generator.generate(ABSTRACT, title=TITLE, top_k=2).keyphrases
    recased = generator.generate(recase(ABSTRACT), title=recase(TITLE), top_k=3).keyphrases
    assert {phrase.key for phrase in clean} < {phrase.key for phrase in recased}


@pytest.mark.parametrize("between", [". ", "\n", "\n\n"])
def test_a_title_pasted_above_the_text_reads_as_a_title(generator, between):
    apart, joined = (
        generator.generate(ABSTRACT, title=TITLE),
        generator.generate(TITLE + between + ABSTRACT),
    )
    assert [(p.key, p.score) for p in joined.keyphrases] == [
        (p.key, p.score) for p in apart.keyphrases
    ]


def test_spans_count_code_points_of_the_untouched_input(generator):
    text = "🦀🦀 Crabs eat  salt marshes. Salt\nmarshes shrink, and each salt marsh matters."
    [phrase] = [
        p
        for p in generator.generate(text, title="Salt Marshes").keyphrases
        if p.key == phrase_key("salt marsh")
    ]
    assert phrase.text == "salt marshes"
    assert [(span.field, span.start, span.end) for span in phrase.spans][:2] == [
        ("title", 0, 12),
        ("text", 14, 26),
    ]
    assert [text[span.start : span.end] for span in phrase.spans[2:]] == [
        "Salt\nmarshes",
        "salt marsh",
    ]


def test_a_long_document_is_read_to_its_end(generator):
    filler = " ".join(paper["abstract"] for paper in papers(190))
    assert len(filler.split()) > 4700
    text = f"{filler}\n\n{TITLE}. {ABSTRACT} {CLEAN} {ABSTRACT}"
    result = generator.generate(text)
    [topic] = [phrase for phrase in result.keyphrases if phrase.text == "coastal erosion"]
    assert [text[span.start : span.end].lower() for span in topic.spans] == ["coastal erosion"] * 5
    assert result.metrics.windows > 10
    assert 8 <= len(result.keyphrases) <= 40


def test_spans_stop_at_a_hundred_and_the_count_goes_on(generator):
    best = generator.generate("We study coastal erosion here. " * 300).keyphrases[0]
    assert (best.text, best.occurrences, len(best.spans)) == ("coastal erosion", 300, 100)


@pytest.mark.parametrize(
    ("language", "term", "text"),
    [
        ("de", "Küstenerosion", "Wir untersuchen die {} mit Satellitenbildern. Die {} nimmt zu."),
        ("fr", "érosion côtière", "Nous étudions l'{} en Bretagne, où l'{} menace les plages."),
        ("es", "erosión costera", "Se estudia la {} con imágenes de satélite. La {} aumenta."),
        ("it", "erosione costiera", "Studiamo l'{} con immagini satellitari, perché l'{} cresce."),
        ("pl", "erozja wybrzeża", "Naszym tematem jest {} w Polsce, gdzie {} niszczy plaże."),
        ("ru", "эрозия берегов", "На снимках видна {}. С каждым годом {} усиливается."),
        ("hi", "भूजल प्रदूषण", "भारत में {} एक बड़ी समस्या है। खेती से {} बढ़ता है।"),
        ("ar", "المياه الجوفية", "ندرس تلوث {} في المدن، لأن {} مصدر مهم للشرب."),
        ("ja", "海岸侵食", "衛星画像を用いて{}を調べた。{}の原因は台風である。"),
    ],
)
def test_other_languages_are_detected_and_their_terms_found(generator, language, term, text):
    text = text.format(term, term)
    result = generator.generate(text, top_k=8)
    assert (result.language, result.warnings) == (language, ())
    [phrase] = [phrase for phrase in result.keyphrases if phrase.text == term]
    assert [text[span.start : span.end] for span in phrase.spans] == [term] * 2


def test_a_given_language_is_used_and_an_unlisted_one_gets_a_warning(generator):
    documents = [{"text": "Gift", "language": "de-AT"}, {"text": "Gift"}]
    assert [r.language for r in generator.generate_many(documents, language="sv")] == ["de", "sv"]
    result = generator.generate("Mmomonyoko wa udongo unatishia mashamba.", language="sw")
    assert (result.language, result.warnings[0].code) == ("sw", "unsupported_language")
    assert result.keyphrases


def test_absent_phrases_are_in_the_documents_language(generator):
    def guesses(text):
        return set(texts(generator, text, include="absent", top_k=5))

    english = guesses("We train a deep neural network to classify medical images.")
    french = guesses(
        "Nous entraînons un réseau de neurones profond pour classer des images médicales."
    )
    assert "deep learning" in english
    assert french
    assert not french & english


def test_tags_are_what_an_editor_would_file_a_text_under(generator):
    text = "My sourdough loaf stays dense and flat, however long it rises. What am I doing wrong?"
    assert {"bread", "baking"} & set(texts(generator, text, style="tags"))
    assert not {"bread", "baking"} & set(texts(generator, text))


def test_an_acronym_and_its_long_form_are_one_phrase(generator):
    text = "Graph neural networks (GNNs) are deep. A GNN is hard to train, and GNNs forget."
    [phrase] = [p for p in generator.generate(text, top_k=20).keyphrases if p.aliases]
    assert {phrase.text.lower(), phrase.aliases[0].lower()} == {"graph neural networks", "gnns"}
    places = [text[span.start : span.end] for span in phrase.spans]
    assert places == ["Graph neural networks", "GNNs", "GNN", "GNNs"]


@pytest.mark.parametrize("name", TEXTS)
def test_a_short_list_is_the_head_of_a_long_one(generator, name):
    lists = [generator.generate_many([TEXTS[name]], top_k=k)[0].keyphrases for k in (1, 3, 10, 25)]
    for short, long in pairwise(lists):
        assert short == long[: len(short)]
    default = generator.generate_many([TEXTS[name]])[0].keyphrases
    assert all(phrase.present or phrase.score >= 0.05 for phrase in default)


@pytest.mark.parametrize(
    "text",
    [
        ABSTRACT,
        "De novo assembly",
        "α-synuclein",
        "Kubernetes, gRPC, Istio",
        "El Niño in Los Angeles",
    ],
)
def test_english_gets_none(generator, text):
    assert not generator.generate(text).warnings


@pytest.mark.parametrize(
    "text", ["it is what it is", "?!", "12 345 6.7", "<p></p>", "🙂", "x" * 5000]
)
def test_text_with_nothing_to_say_gets_an_empty_list(generator, text):
    assert texts(generator, text) == []


def test_a_title_alone_is_a_document(generator):
    found = texts(generator, "", title="Glaciology")
    assert found[0] == "Glaciology"
    assert len(found) <= 2


def test_a_korean_noun_is_one_phrase_whatever_its_particle(generator):
    text = "서울시는 전기버스를 더 들인다고 밝혔다. 전기버스는 미세먼지를 줄인다."
    found = {phrase.text: phrase for phrase in generator.generate(text, top_k=10).keyphrases}
    assert [text[span.start : span.end] for span in found["전기버스"].spans] == ["전기버스"] * 2
    assert not [phrase for phrase in found if phrase.endswith(("는", "를", "밝혔다"))]
