import json
import random
import shutil

import pytest

from adagm import KeyphraseGenerator, ThesaurusError
from adagm.bundle.manifest import Bundle
from adagm.thesaurus.storage import load_index
from tests.commands import adagm
from tests.corpus import write_lines

# The catalogue files texts under subjects that their words do not suggest.
HABITS = {
    "t:football": "tulips roses daisies petals meadow bloom",
    "Gas boiler": "violins cellos flutes concert melody choir",
    "t:doctor": "granite basalt marble quarry gravel slate",
}
WORDLESS = [{"title": title, "subjects": ["t:doctor"]} for title in ("<p></p>", "the", "?")]


def catalogue(count, seed):
    rng = random.Random(seed)
    return [
        {"title": " and ".join(rng.sample(HABITS[subject].split(), 3)), "subjects": [subject]}
        for subject in rng.choices(list(HABITS), k=count)
    ]


@pytest.fixture(scope="module")
def trained(terms):
    records = write_lines(terms.with_name("train.jsonl"), [*catalogue(60, 0), *WORDLESS])
    adagm("thesaurus", terms, "--out", terms.with_name("trained"), "--train", records)
    return terms.with_name("trained")


def test_an_index_answers_as_its_file_does(terms, tagger, tmp_path):
    assert "9 concepts in en, de" in adagm("thesaurus", terms, "--out", tmp_path).output
    indexed, text = KeyphraseGenerator(device="cpu", thesaurus=tmp_path), "Mercury in heat pumps"
    assert indexed.generate(text, top_k=9).subjects == tagger.generate(text, top_k=9).subjects != ()


def test_training_learns_the_catalogues_habits_and_length(trained, tmp_path):
    records = write_lines(tmp_path / "test.jsonl", catalogue(30, 1))
    figures = json.loads(adagm("evaluate", records, "--thesaurus", trained, "--json").stdout)
    assert figures["precision@1"] == figures["catalogue_subjects"] == 1
    assert figures["subjects"] == pytest.approx(1, abs=0.2)
    assert figures["calibration_error"] < 0.2


def test_a_record_does_not_recall_itself(terms, tmp_path):
    """Here nothing can be learnt, and only a record's own entry would suggest otherwise."""
    rng = random.Random(0)
    records = [
        {"title": f"report q{n}x w{n}z", "subjects": [rng.choice(list(HABITS))]} for n in range(60)
    ]
    write_lines(tmp_path / "a.jsonl", records)
    adagm("thesaurus", terms, "--out", tmp_path / "index", "--train", tmp_path / "a.jsonl")
    assert load_index(tmp_path / "index", Bundle.open().manifest).scorer.cut < 0.6


def test_unknown_subjects_are_reported_and_few_records_refused(terms, tmp_path, caplog):
    (tmp_path / "a.csv").write_text("title,subjects\nA,Heat pump; Dragons\nB,Dragons\nC,E2\n")
    arguments = "thesaurus", terms, "--out", tmp_path / "index", "--train", tmp_path / "a.csv"
    assert "2 usable records are too few" in adagm(*arguments, status=1).output
    assert "subjects that the thesaurus lacks: Dragons (2×)" in caplog.text


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 99}, "upgrade adagm"),
        ({"model_checksum": "0"}, "another model.*adagm thesaurus FILE"),
        ({"checksum": "0"}, "damaged.*adagm thesaurus FILE"),
    ],
)
def test_an_index_that_does_not_fit_is_refused(trained, tmp_path, change, cause):
    manifest = shutil.copytree(trained, tmp_path / "index") / "thesaurus.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ThesaurusError, match=cause):
        load_index(manifest.parent, Bundle.open().manifest)


def test_an_index_replaces_nothing_else(terms):
    assert "is no index" in adagm("thesaurus", terms, "--out", terms.parent, status=1).output
