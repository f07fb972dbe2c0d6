import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from adagm import KeyphraseGenerator
from adagm.formats.records import Record
from benchmarks.server import ADAGM
from tests.commands import adagm, start, until
from tests.corpus import papers, write_lines
from training.averaging import Average
from training.batches import epoch_batches, make_batch
from training.corpus import Corpus, make_example
from training.model import AdaGM
from training.model.pretrained import PretrainedEmbedding
from training.recipe import RECIPES, load_recipe
from training.run import Run, load_checkpoint
from training.team import joined_team
from training.trained import Trained


def recipe_file(folder, name, **changes):
    lines = (RECIPES / f"{name}.toml").read_text().splitlines()
    keys = [line.partition(" = ")[0] for line in lines]
    kept = [
        f"{key} = {changes[key]}" if key in changes else line
        for key, line in zip(keys, lines, strict=True)
    ]
    path = folder / "recipe.toml"
    path.write_text(
        "\n".join(kept + [f"{key} = {changes[key]}" for key in changes if key not in keys])
    )
    return path


def progress(run):
    return load_checkpoint(Run(run).last)[1]


def test_a_run_learns_and_leaves_a_plot(toy_run):
    history = progress(toy_run).history
    assert history[-1].valid_loss < 0.6 < history[0].valid_loss
    assert Run(toy_run).plot.read_bytes().startswith(b"\x89PNG")


def test_training_leaves_denormal_numbers_working():
    with joined_team(cuda=False):
        pass
    assert sys.float_info.min / 2 > 0


def test_a_killed_run_resumes_to_the_same_weights(tmp_path, data_flags):
    recipe = recipe_file(tmp_path, "toy", epochs=5, validate_every=4, averaged_updates=3)
    flags = ["train", "--recipe", recipe, *data_flags, "--processes", 1, "--device", "cpu"]
    whole, killed = tmp_path / "whole", tmp_path / "killed"
    adagm(*flags, "--out", whole)
    process = start(*flags, "--out", killed)
    until(lambda: Run(killed).info_path.exists() and progress(killed).step)
    process.kill()
    process.wait()
    assert progress(killed).step < progress(whole).step
    adagm("train", "--out", killed, "--resume", "--processes", 1, "--device", "cpu")
    torch.testing.assert_close(*(load_checkpoint(Run(run).last)[0] for run in (whole, killed)))


def word_vectors(repository, words, size):
    return np.random.default_rng(0).normal(0, 0.2, (len(words), 2 * size)).astype(np.float32)


def test_pretrained_vectors_and_averaging_end_in_a_plain_model(tmp_path, data_flags, monkeypatch):
    monkeypatch.setattr("training.preparation.word_vectors", word_vectors)
    changes = {"epochs": 3, "averaged_updates": 4, "pretrained_embeddings": '"some/encoder"'}
    recipe, run = recipe_file(tmp_path, "toy", **changes), Run(tmp_path / "run")
    adagm("train", "--recipe", recipe, *data_flags, "--out", run.folder, "--processes", 1)
    last, trained = load_checkpoint(run.last)[0], Trained.load(run.folder)
    assert progress(run.folder).since_best() == 0

    vectors = torch.from_numpy(word_vectors("", trained.lexicon.vocabulary.units, 16))
    assert torch.equal(last["embedding.vectors"], vectors)
    mean = AdaGM(trained.recipe.model, trained.lexicon, vectors)
    mean.load_state_dict({k: last.get(f"average/{k}", last[k]) for k in mean.state_dict()})
    assert not torch.equal(mean.embedding.projection, last["embedding.projection"])
    batch = make_batch(Corpus.load(run.corpus("valid")), range(4), trained.lexicon, vectors.device)
    torch.testing.assert_close(trained.model(batch), mean.eval()(batch))


def test_the_average_follows_about_its_span_of_updates(toy_run):
    model = Trained.load(toy_run).model
    average, bias = Average(model, span=20), model.decoder.gate.bias
    for step in range(1, 1001):
        bias.data.fill_(step)
        average.update(step)
    assert average.model.decoder.gate.bias.item() == pytest.approx(1000 - 19, abs=0.01)


def test_own_processes_and_torchrun_train_alike(tmp_path, data_flags):
    flags = [
        "train",
        "--recipe",
        recipe_file(tmp_path, "toy", epochs=1),
        *data_flags,
        "--device",
        "cpu",
    ]
    adagm(*flags, "--out", tmp_path / "own", "--processes", 2)
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--standalone",
        "--local-addr=127.0.0.1",
    ]
    subprocess.run(
        [*torchrun, "--nproc-per-node=2", "--no-python", ADAGM, *flags, "--out", tmp_path / "run"],
        check=True,
    )
    assert progress(tmp_path / "own").documents == 240
    torch.testing.assert_close(
        *(load_checkpoint(Run(tmp_path / run).last)[0] for run in ("own", "run"))
    )


def test_a_time_budget_ends_the_run_with_a_checkpoint(tmp_path, data_flags):
    recipe = recipe_file(tmp_path, "toy", epochs=10**6)
    adagm(
        "train",
        "--recipe",
        recipe,
        *data_flags,
        "--out",
        tmp_path,
        "--minutes",
        0.002,
        "--processes",
        1,
    )
    assert Trained.load(tmp_path).summary["updates"] >= 1


def test_the_paper_recipe_halves_stops_early_and_serves_numbers(tmp_path):
    """One validation label contradicts the training files, so the loss falls and then rises."""
    paper = {"title": "Type 2 diabetes", "abstract": "Diet in type 2 diabetes."}
    train = write_lines(
        tmp_path / "train.jsonl", [paper | {"keyphrases": ["type 2 diabetes"]}] * 32
    )
    labels = ["type 2 diabetes"] * 15 + ["diet"]
    valid = write_lines(tmp_path / "valid.jsonl", [paper | {"keyphrases": [k]} for k in labels])
    recipe, run = recipe_file(tmp_path, "paper", epochs=500, validate_every=1), tmp_path / "run"
    adagm(
        "train",
        "--recipe",
        recipe,
        "--train",
        train,
        "--valid",
        valid,
        "--out",
        run,
        "--processes",
        1,
    )
    end = progress(run)
    assert end.since_best() == 3 <= end.halvings
    assert Trained.load(run).summary["updates"] == end.step - 3
    adagm("export", run, "--out", tmp_path / "bundle")
    answer = KeyphraseGenerator(tmp_path / "bundle").generate(
        "Diet in type 1 diabetes.", title="Type 1 diabetes", top_k=20
    )
    assert "type 1 diabetes" in [phrase.text for phrase in answer.keyphrases]


def test_the_papers_preprocessing():
    def example_of(text, labels):
        return make_example(Record("", None, "", text, tuple(labels)), load_recipe("paper").data)

    example = example_of("Cats chase mice and birds.", ["zoology", "bird", "pets", "cat"])
    assert [label.spell(0, 1) for label in example.labels] == ["cat", "bird", "zoology", "pets"]
    assert example_of("word " * 400, ["word"])
    assert not example_of("word " * 401, ["word"])
    assert not example_of("A sentence of some words. " * 400, ["word"])
    assert not example_of("word", [f"label{n}" for n in range(15)])


def test_absent_phrases_take_their_capitals_from_running_text(tmp_path):
    text = (
        "Many states stand united. Some states test mRNA in the United States with real-time kits."
    )
    labels = ["United states", "MRNA", "Real-Time Kits"]
    data = write_lines(tmp_path / "a.jsonl", [{"text": text, "keyphrases": labels}] * 3)
    adagm(
        "train",
        "--recipe",
        "toy",
        "--train",
        data,
        "--valid",
        data,
        "--out",
        tmp_path,
        "--processes",
        1,
    )
    assert set(Trained.load(tmp_path).lexicon.phrasebook.spellings) == {
        "",
        "United States",
        "mRNA",
        "real-time kits",
    }


def test_fine_tuning_takes_in_new_words_and_keeps_the_old(tmp_path, toy_bundle):
    house = [paper | {"keyphrases": ["Quuxology"]} for paper in papers(64)]
    data = write_lines(tmp_path / "house.jsonl", house)
    recipe = recipe_file(tmp_path, "finetune", learning_rate=0.02)
    flags = ["--train", data, "--valid", data, "--out", tmp_path / "run", "--processes", 1]
    adagm("train", "--init", toy_bundle, "--recipe", recipe, *flags)
    adagm("export", tmp_path / "run", "--out", tmp_path / "bundle")
    before, after = (
        Trained.load(folder).lexicon.vocabulary for folder in (toy_bundle, tmp_path / "bundle")
    )
    assert set(before.units) < set(after.units)
    answer = KeyphraseGenerator(tmp_path / "bundle").generate(house[0]["abstract"])
    assert answer.keyphrases[0].text == "Quuxology"


@pytest.mark.parametrize("pretrained", ["", "some/encoder"])
def test_further_training_keeps_the_weights_and_counts_no_document_twice(
    tmp_path, toy_bundle, data_flags, monkeypatch, pretrained
):
    monkeypatch.setattr("training.preparation.word_vectors", word_vectors)
    changes = {"epochs": 1, "learning_rate": 1e-9, "pretrained_embeddings": f'"{pretrained}"'}
    flags = ["--recipe", recipe_file(tmp_path, "toy", **changes), *data_flags, "--processes", 1]
    adagm("train", "--weights", toy_bundle, *flags, "--out", tmp_path / "run")
    before, after = Trained.load(toy_bundle), Trained.load(tmp_path / "run")
    assert np.array_equal(before.lexicon.phrasebook.counts, after.lexicon.phrasebook.counts)
    for name, weight in before.model.state_dict().items():
        rows = slice(before.model.generated if pretrained and name == "embedding.weight" else None)
        torch.testing.assert_close(after.model.state_dict()[name][rows], weight[rows])


def test_a_file_given_again_comes_up_more_often_and_is_counted_once(tmp_path, data_flags):
    folder = tmp_path / "train"
    folder.mkdir()
    favoured = write_lines(folder / "a.jsonl", papers(20))
    write_lines(folder / "b.jsonl", papers(30, seed=2))
    recipe = recipe_file(tmp_path, "toy", epochs=1)
    flags = ["train", "--recipe", recipe, *data_flags[2:], "--processes", 1]
    even, uneven = tmp_path / "even", tmp_path / "uneven"
    adagm(*flags, "--train", folder, "--out", even)
    adagm(*flags, "--train", folder, favoured, favoured, "--out", uneven)

    assert (progress(even).documents, progress(uneven).documents) == (50, 90)
    drawn = np.concatenate(epoch_batches(Corpus.load(Run(uneven).corpus("train")), 8, (0,)))
    assert sorted(np.bincount(drawn)) == [1] * 30 + [3] * 20
    counts = (
        sorted(Trained.load(run).lexicon.phrasebook.counts.tolist()) for run in (even, uneven)
    )
    assert next(counts) == next(counts)


def test_an_untrusted_row_gives_way_to_what_its_vector_predicts():
    random = torch.Generator().manual_seed(0)
    vectors, projection = (torch.randn(*size, generator=random) for size in ((50, 8), (8, 4)))
    trust = (torch.arange(50) < 30).float()
    noise = (1 - trust[:, None]) * torch.randn(50, 4, generator=random)
    embedding = PretrainedEmbedding(vectors, 4)
    embedding.imitate(vectors @ projection + noise, trust)
    torch.testing.assert_close(embedding.weight, vectors @ projection, atol=1e-4, rtol=0)


def test_bad_records_are_named_by_file_and_line(tmp_path, data_flags):
    bad = write_lines(tmp_path / "bad.jsonl", papers(2))
    bad.write_text(bad.read_text() + '{"title": "cut off\n{"title": "no labels"}\n')
    flags = ["train", "--recipe", "toy", "--train", bad, *data_flags[2:], "--out", tmp_path / "run"]
    message = adagm(*flags, status=1).stderr
    assert f"{bad}:3: not valid JSON" in message
    assert f"{bad}:4: no keyphrases" in message
    adagm(*flags, "--skip-bad", "--processes", 1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ((), "pass --resume"),
        (("--resume", "--recipe", "paper"), "another --recipe"),
        (("--resume", "--weights", "default"), "another --weights"),
        (("--resume", "--weights", "default", "--init", "default"), "not both"),
        (("--resume", "--recipe", "x"), "no recipe 'x'"),
    ],
)
def test_an_existing_run_is_never_overwritten(toy_run, flags, cause):
    assert cause in adagm("train", "--out", toy_run, *flags, status=1).stderr


def test_a_damaged_checkpoint_is_named(tmp_path, toy_run):
    run = shutil.copytree(toy_run, tmp_path / "run")
    Run(run).last.write_bytes(b"half a file")
    assert (
        "last.safetensors is damaged"
        in adagm("train", "--out", run, "--resume", "--processes", 1, status=1).stderr
    )
