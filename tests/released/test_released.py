import shutil
from pathlib import Path

import httpx
import pytest

from adagm import KeyphraseGenerator
from benchmarks.server import serving
from tests import answers
from tests.commands import adagm
from tests.corpus import papers, write_lines
from tests.released.surface import surface
from tests.texts import TEXTS
from training.run import Run, load_checkpoint

RELEASE = Path(__file__).with_name("0.1.0")
PAPER = {"title": "On heat pumps", "text": "We study heat pumps. Earlier work on wind turbines."}


def assert_golden(bundle, name):
    generator = KeyphraseGenerator(bundle, device="cpu", threads=1)
    for case in answers.read(RELEASE / f"{name}.json"):
        [result] = generator.generate_many([TEXTS[case["text"]]], **case["options"])
        answers.assert_answers(result, case)


def phrases(bundle, document=PAPER):
    [result] = KeyphraseGenerator(bundle, device="cpu").generate_many([document])
    return {phrase.text for phrase in result.keyphrases}


def test_all_that_was_public_still_is(http):
    released = (RELEASE / "surface.txt").read_text().splitlines()
    assert len(released) > 300
    assert sorted(set(released) - set(surface(http))) == []


@pytest.mark.parametrize("name", ["bundle", "words-bundle"])
def test_a_bundle_answers_as_it_did(name):
    assert_golden(RELEASE / name, name)


@pytest.mark.parametrize("name", ["bundle", "words-bundle"])
def test_a_bundle_exported_again_answers_as_it_did(name, tmp_path):
    adagm("export", RELEASE / name, "--out", tmp_path)
    assert_golden(tmp_path, name)


def test_a_bundle_is_served():
    with serving("--model", RELEASE / "bundle") as server:
        answer = httpx.post(f"{server.url}/keyphrases", json=PAPER).json()
    assert {phrase["text"] for phrase in answer["keyphrases"]} == phrases(RELEASE / "bundle")
    assert "wind turbin" in [phrase["key"] for phrase in answer["keyphrases"]]


def test_a_run_resumes_and_exports(tmp_path):
    run = Run(shutil.copytree(RELEASE / "run", tmp_path / "run"))
    before = load_checkpoint(run.last)[1]
    adagm("train", "--resume", "--out", run.folder, "--minutes", 60, "--processes", 1)
    after = load_checkpoint(run.last)[1]
    assert before.step < after.step == 180
    assert after.history[: len(before.history)] == before.history
    valid = write_lines(tmp_path / "valid.jsonl", papers(40, seed=1))
    adagm("export", run.folder, "--calibrate", valid, "--out", tmp_path / "bundle")
    assert phrases(tmp_path / "bundle") == {"heat pumps", "wind turbines", "renewable energy"}


def test_a_bundle_is_fine_tuned_and_keeps_its_keys(tmp_path):
    def shelved(count):
        for paper in papers(count, count):
            yield paper | {"keyphrases": [f"shelving {paper['keyphrases'][0]}"]}

    train, valid = (write_lines(tmp_path / f"{n}.jsonl", shelved(n)) for n in (96, 24))
    (tmp_path / "fast.toml").write_text('extends = "finetune"\n[training]\nlearning_rate = 0.03')
    flags = ["--train", train, "--valid", valid, "--recipe", tmp_path / "fast.toml"]
    adagm("train", "--init", RELEASE / "bundle", *flags, "--out", tmp_path / "r", "--processes", 1)
    adagm("export", tmp_path / "r", "--out", tmp_path / "bundle")
    [result] = KeyphraseGenerator(tmp_path / "bundle").generate_many([PAPER])
    assert result.keyphrases[0].key == "shelv renew energi"
