import io
import json

import numpy as np
import pytest
from sentencepiece import SentencePieceTrainer

from adagm import KeyphraseGenerator
from adagm.bundle.pieces import Pieces
from adagm.formats.records import Record
from tests.commands import adagm
from tests.corpus import papers, write_lines
from tests.released.test_released import RELEASE
from training.evaluation.protocol import Judged
from training.shipped import teacher

THEMEN = ["Wärmepumpen", "Windräder", "Solarzellen", "Batterien"]
RECIPE = """
extends = "toy"
upgrade = true
[data]
generated_size = 60
pieces = 90
[model]
piece_size = 8
[training]
epochs = 8
lower_case_rate = 0.2
stranger_rate = 0.05
"""


def mixed(count):
    for number, paper in enumerate(papers(count, count)):
        yield paper
        yield paper | {"style": "tags", "keyphrases": ["archive"]}
        thema = THEMEN[number % 4]
        text = f"Wir prüfen {thema} in zwölf Städten."
        yield {
            "title": "",
            "abstract": text,
            "language": "de",
            "keyphrases": [thema, "Energiewende"],
        }


def toy_pieces(repository, count, size):
    model, lines = io.BytesIO(), (record["abstract"] for record in mixed(40))
    SentencePieceTrainer.train(
        sentence_iterator=lines, model_writer=model, vocab_size=count, num_threads=1, minloglevel=2
    )
    vectors = np.random.default_rng(0).integers(-99, 99, (count, size), np.int8)
    vectors[0] = 0
    return Pieces(model.getvalue()), vectors


def test_a_released_model_is_upgraded_to_languages_and_styles(tmp_path, monkeypatch):
    monkeypatch.setattr("training.preparation.pretrained_pieces", toy_pieces)
    (tmp_path / "mixed.toml").write_text(RECIPE)
    train, valid = (write_lines(tmp_path / f"{n}.jsonl", mixed(n)) for n in (100, 20))
    flags = [
        "--train",
        train,
        "--valid",
        valid,
        "--recipe",
        tmp_path / "mixed.toml",
        "--processes",
        1,
    ]
    adagm("train", "--weights", RELEASE / "bundle", *flags, "--out", tmp_path / "run")
    adagm("export", tmp_path / "run", "--out", tmp_path / "bundle")
    generator = KeyphraseGenerator(tmp_path / "bundle")

    def texts(text, **options):
        return {phrase.text for phrase in generator.generate(text, **options).keyphrases}

    assert texts("Wir prüfen Windräder in zwölf Städten.") == {"Windräder", "Energiewende"}
    english = (
        "We study malaria in 12 regions. Earlier work on air pollution left this question open."
    )
    assert "public health" in texts(english, title="On malaria")
    assert "archive" in texts(english, style="tags") - texts(english)
    manifest = json.loads((tmp_path / "bundle/manifest.json").read_bytes())
    assert (manifest["text_version"], manifest["measured_languages"]) == (2, ["de", "en"])


@pytest.mark.parametrize(
    ("language", "text", "label", "prediction"),
    [
        ("de", "Die alten Häuser", "altes Haus", "alten Häuser"),
        ("zh", "地下水污染", "水污染", "水 污染"),
    ],
)
def test_evaluation_matches_by_the_records_language(language, text, label, prediction):
    judged = Judged.of(Record("", None, "", text, (label,), language=language), [prediction])
    assert set(judged.predicted) == judged.labels == judged.present


def test_the_teacher_adds_only_the_tags_that_name_a_main_subject(monkeypatch):
    class Indifferent:
        def __init__(self, *_):
            self.encode = lambda texts: np.zeros((len(texts), 2))

    monkeypatch.setattr(teacher, "SentenceEncoder", Indifferent)
    text = "We study heat pumps in Norway, with advice from Canada."
    record = Record("", None, "On heat pumps in Norway", text, ("Norway", "Canada", "Europe"))
    [labels] = teacher.teach(KeyphraseGenerator(RELEASE / "bundle"), [record], news=True)
    assert "heat pumps" in labels[:-1]
    assert labels[-1] == "Norway"
    assert not {"Canada", "Europe"} & set(labels)
