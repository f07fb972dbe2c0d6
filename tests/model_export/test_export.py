import json
import shutil

import httpx
import pytest
import torch

from adagm import BundleError, KeyphraseGenerator
from adagm.bundle.manifest import DEFAULT_BUNDLE, FILES, Bundle
from adagm.pipeline.model import Model
from adagm.runtime.devices import Device
from adagm.runtime.network import Network
from benchmarks.server import serving
from model_export import export
from model_export.parity import TOLERANCE, check_parity
from model_export.step_graph import state_names
from tests.commands import adagm
from tests.corpus import write_lines
from tests.texts import TEXTS
from training.model import AdaGM
from training.recipe import load_recipe
from training.trained import Trained


def test_train_export_serve_and_ask(toy_bundle):
    with serving("--model", toy_bundle) as server:
        document = {
            "title": "On heat pumps",
            "text": "We study heat pumps. Earlier work on wind turbines left this question open.",
        }
        answer = httpx.post(f"{server.url}/keyphrases", json=document).json()
    found = {phrase["text"]: phrase["present"] for phrase in answer["keyphrases"]}
    assert found == {"heat pumps": True, "wind turbines": True, "renewable energy": False}
    assert answer["model"].startswith("adagm-toy ")


@pytest.mark.device
@pytest.mark.parametrize("name", ["paper", "compact", "toy", "no-state-reset", "corrrnn"])
def test_every_architecture_exports_with_parity(name, toy_run, tmp_path, device):
    recipe, lexicon = load_recipe(name), Trained.load(toy_run).lexicon
    torch.manual_seed(0)
    model = AdaGM(recipe.model, lexicon).eval()
    export.write_graphs(Trained(recipe, lexicon, model, {}), tmp_path)
    network = Network(tmp_path, state_names(recipe.model), model.generated, Device(device))
    assert check_parity(model, network) <= TOLERANCE


@pytest.mark.device
def test_the_shipped_graphs_agree_with_torch(device):
    assert (
        check_parity(Trained.load(DEFAULT_BUNDLE).model, Model.load(device=device).network)
        <= TOLERANCE
    )


def test_the_shipped_bundle_is_within_its_size():
    assert sum(path.stat().st_size for path in DEFAULT_BUNDLE.iterdir()) < 60e6


def test_export_fails_when_the_graphs_are_off(toy_run, tmp_path, monkeypatch):
    monkeypatch.setattr("model_export.step_graph.STRAY_WEIGHT", 5.0)
    assert "differ from torch" in adagm("export", toy_run, "--out", tmp_path / "b", status=1).stderr
    assert not list(tmp_path.glob("*/*"))


def test_bundle_to_torch_to_bundle_changes_nothing(toy_bundle, tmp_path):
    adagm("export", toy_bundle, "--out", tmp_path)
    assert Bundle.open(tmp_path).manifest == Bundle.open(toy_bundle).manifest


def test_only_labels_that_the_default_search_lacks_widen_it(generator, tmp_path):
    documents = [each for each in TEXTS.values() if 300 < len(each.text) < 2000]

    def lists(tagger, **options):
        results = tagger.generate_many(documents, include="present", **options)
        return [[phrase.text for phrase in result.keyphrases] for result in results]

    def recalibrated(labels):
        records = (
            {"title": document.title, "text": document.text, "keyphrases": each}
            for document, each in zip(documents, labels, strict=True)
        )
        file = write_lines(tmp_path / "valid.jsonl", records)
        adagm("export", "default", "--calibrate", file, "--out", tmp_path / "b")
        return Bundle.open(tmp_path / "b").manifest

    assert recalibrated(lists(generator, top_k=3)).decoders == Bundle.open().manifest.decoders
    widened = recalibrated(lists(generator, top_k=15))
    assert sum(map(len, lists(KeyphraseGenerator(tmp_path / "b")))) > 10 * len(documents)
    adagm("export", tmp_path / "b", "--out", tmp_path / "again")
    assert Bundle.open(tmp_path / "again").manifest == widened


def test_default_names_the_shipped_bundle_unless_it_is_a_folder(toy_bundle, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert KeyphraseGenerator("default").generate("Heat pumps").keyphrases
    assert Bundle.open("default").folder == DEFAULT_BUNDLE
    shutil.copytree(toy_bundle, "default")
    assert Bundle.open("default").manifest == Bundle.open(toy_bundle).manifest


def test_export_leaves_other_folders_alone(toy_run, tmp_path):
    (tmp_path / "thesis.tex").touch()
    assert "is not a bundle" in adagm("export", toy_run, "--out", tmp_path, status=1).stderr


@pytest.fixture
def bundle(toy_bundle, tmp_path):
    return shutil.copytree(toy_bundle, tmp_path / "bundle")


@pytest.mark.parametrize("name", [*FILES, "manifest.json"])
def test_a_damaged_bundle_is_refused_by_name(bundle, name):
    (bundle / name).write_bytes((bundle / name).read_bytes()[:-9])
    with pytest.raises(BundleError, match=f"{name} is damaged"):
        KeyphraseGenerator(bundle)
    (bundle / name).unlink()
    with pytest.raises(BundleError, match=name):
        KeyphraseGenerator(bundle)


@pytest.mark.parametrize("version", ["format_version", "text_version"])
def test_a_newer_bundle_is_refused(bundle, version):
    (bundle / "manifest.json").write_text(json.dumps({"format_version": 1, version: 9}))
    with pytest.raises(BundleError, match=f"{version} 9.*upgrade adagm"):
        KeyphraseGenerator(bundle)
