"""docs/recipes.md as it stands, and the spaCy component."""

import pickle
import re
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc

from adagm import OptionError
from tests.corpus import ABSTRACT

RECIPES = Path(__file__).parents[2] / "docs/recipes.md"


@pytest.fixture(scope="module")
def made(server, generator):
    """The names that the recipes leave behind."""
    page, names = RECIPES.read_text().replace("http://127.0.0.1:8000", server.url), {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("adagm.KeyphraseGenerator", lambda *_, **__: generator)  # loaded already
        for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
            exec(code, names)
        yield names


def test_the_recipes_give_what_they_say(made):
    assert "heat pumps" in [phrase.lower() for phrase, _ in made["keywords"]]
    assert made["table"]["keyphrases"].notna().tolist() == [True, True, False]
    assert made["commonest"]["coastal erosion"] == 1
    assert [(entry["chunk"], bool(entry["keys"])) for entry in made["entries"]] == [
        (0, True),
        (1, True),
    ]
    assert made["answer"]["document"]["title"] == "Heat pumps"
    assert made["answer"]["metadata"] == {"url": "https://example.org/heat"}


def test_spacy_gets_spans_past_an_emoji_and_a_blank_text(made, generator):
    text = f"🌊👩‍🔬 {ABSTRACT}"
    blank, doc = made["nlp"].pipe([" ", text])
    assert (len(blank.spans["keyphrases"]), blank._.keyphrases) == (0, [])
    phrases = generator.generate(text, top_k=5, language="en").keyphrases
    for each in (doc, made["nlp"](text), Doc(doc.vocab).from_bytes(doc.to_bytes())):
        group = each.spans["keyphrases"]
        assert [
            (span.start_char, span.end_char, span.label_, span.id_, score)
            for span, score in zip(group, group.attrs["scores"], strict=True)
        ] == [(s.start, s.end, p.text, p.key, p.score) for p in phrases for s in p.spans]
        assert [phrase["text"] for phrase in each._.keyphrases] == [p.text for p in phrases]


def test_a_spacy_pipeline_is_saved_and_pickled(made, tmp_path):
    made["nlp"].to_disk(tmp_path)
    assert spacy.load(tmp_path)(ABSTRACT)._.keyphrases == made["nlp"](ABSTRACT)._.keyphrases
    component = pickle.loads(pickle.dumps(made["nlp"].get_pipe("adagm")))
    assert component(made["nlp"].make_doc(ABSTRACT)).spans["keyphrases"]


def test_spacy_refuses_a_bad_option_when_the_pipe_is_added(made):
    with pytest.raises(OptionError, match="top_n"):
        spacy.blank("en").add_pipe("adagm", config={"options": {"top_n": 5}})


def test_a_process_that_leaves_the_work_to_others_can_read_their_phrases(made):
    sent = made["nlp"](ABSTRACT).to_bytes()
    Doc.remove_extension("keyphrases")
    nlp = spacy.blank("en")
    nlp.add_pipe("adagm")
    assert Doc(nlp.vocab).from_bytes(sent)._.keyphrases
