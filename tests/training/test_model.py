import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.vocabulary import Vocabulary
from adagm.text.source import BEGIN, PAD, Source
from adagm.text.windows import read_windows
from tests.corpus import papers
from training.batches import Noise, make_batch
from training.corpus import Corpus
from training.model import AdaGM
from training.model.bigru import BiGRU
from training.model.sampling import WordSample
from training.model.stepper import TorchStepper
from training.muon import Muon
from training.recipe import load_recipe
from training.run import Run
from training.trained import Trained

CPU = torch.device("cpu")


@settings(max_examples=15)
@given(st.lists(st.integers(1, 7), min_size=1, max_size=4))
def test_the_unrolled_gru_has_torchs_values_and_gradients(lengths):
    torch.manual_seed(0)
    layer, inputs = BiGRU(5, 3), torch.randn(len(lengths), max(lengths), 5, requires_grad=True)
    real = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]

    def values_and_gradients(run):
        states = run(inputs, real) * real[..., None]
        return [states, *torch.autograd.grad(states.square().sum(), [inputs, *layer.parameters()])]

    torch.testing.assert_close(
        values_and_gradients(layer.unrolled), values_and_gradients(layer.packed)
    )


@pytest.mark.device
@pytest.mark.parametrize("recipe", ["toy", "paper", "corrrnn", "no-reset", "no-state-reset"])
def test_the_loss_is_that_of_decoding_each_phrase_afresh(recipe, toy_run, device):
    """Nothing of a batch mate reaches a phrase, and with the reset nothing of another phrase."""
    lexicon, corpus = Trained.load(toy_run).lexicon, Corpus.load(Run(toy_run).corpus("valid"))
    model = AdaGM(load_recipe(recipe).model, lexicon).eval().to(device)
    zero, total, chained = np.zeros(1, np.int64), 0.0, model.recipe.reset != "all"
    for document in range(3):
        alone = make_batch(corpus, [document], lexicon, CPU, chained=chained)
        assert len(alone.targets) == (1 if chained else 3)
        for phrase in alone.targets.tolist():
            stepper = TorchStepper(model, [Source(*(tensor[0].numpy() for tensor in alone[:4]))])
            for previous, slot in zip([BEGIN, *phrase], phrase, strict=False):
                probs, _ = stepper.distribution(zero, zero, zero + previous)
                assert float(probs.sum()) == pytest.approx(1, abs=1e-4)
                total -= float(probs[0, slot].log()) if slot != PAD else 0
    loss = model(make_batch(corpus, range(3), lexicon, torch.device(device), None, chained)).sum()
    assert loss.item() == pytest.approx(total, rel=1e-3)


def test_the_paper_recipe_has_the_papers_sizes():
    recipe = load_recipe("paper")
    size = recipe.data.vocabulary_size
    vocabulary = Vocabulary("words", list(map(str, range(size))), size, [])
    model = AdaGM(recipe.model, Lexicon(vocabulary, None, 1))
    shapes = {name: tuple(tensor.shape) for name, tensor in model.state_dict().items()}
    assert shapes["embedding.weight"] == (50_002, 100)
    assert shapes["encoder.layers.0.gru.weight_hh_l0"] == (3 * 150, 150)
    assert shapes["decoder.cell.weight_ih"] == (3 * 300, 100)
    assert shapes["decoder.energy.weight"] == (1, 300)
    assert shapes["decoder.gate.weight"] == (1, 300 + 300 + 100)
    assert shapes["decoder.output.weight"] == (50_002, 300)


def test_training_and_serving_see_the_same_inputs(toy_run):
    lexicon, corpus = Trained.load(toy_run).lexicon, Corpus.load(Run(toy_run).corpus("valid"))
    for document, paper in enumerate(papers(10, seed=1)):
        served = lexicon.source(
            next(read_windows(lexicon.analyser(), paper["title"], paper["abstract"]))
        )
        trained = make_batch(corpus, [document], lexicon, CPU)
        for array, tensor in zip(served, trained, strict=False):
            np.testing.assert_array_equal(array, tensor[0].numpy())


def test_a_training_document_is_left_out_of_its_own_phrase_counts(toy_run):
    lexicon, corpus = Trained.load(toy_run).lexicon, Corpus.load(Run(toy_run).corpus("train"))
    quiet = load_recipe("paper").training
    listed = [  # for the two words that follow "On" in the title
        np.expm1(
            4 * make_batch(corpus, [0], lexicon, CPU, noise).features[0, 1, [9, 14]].numpy()
        ).max()
        for noise in (None, Noise(quiet, np.random.default_rng(0)))
    ]
    assert listed[0] - listed[1] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("shape", [(24, 8), (8, 24)])
def test_muon_moves_as_torchs_does(shape):
    torch.manual_seed(0)
    ours, theirs = (torch.nn.Parameter(torch.ones(shape)) for _ in range(2))
    optimisers = [
        Muon([ours], weight_decay=0.1),
        torch.optim.Muon([theirs], weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    ]
    for _ in range(3):
        ours.grad = theirs.grad = torch.randn(shape)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = 0.5
            optimiser.step()
    torch.testing.assert_close(ours, theirs, atol=0.03, rtol=0)


def test_the_sampled_softmax_estimates_the_whole_sum_without_bias():
    torch.manual_seed(0)
    logits, targets = torch.randn(300), torch.tensor([7, 250, 250])
    samples = [WordSample.draw(targets, 300, 60) for _ in range(1000)]
    sums = torch.stack([(logits[words] - chances).exp().sum() for words, chances in samples])
    assert float(sums.mean()) == pytest.approx(float(logits.exp().sum()), rel=0.03)
    assert all({7, 250} <= set(words.tolist()) and len(words) < 90 for words, _ in samples)
