"""The papers' other models train, export and answer like the shipped one."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from adagm import Client, KeyphraseGenerator, OptionError
from adagm.errors import InputError
from tests.commands import adagm
from tests.corpus import ABSTRACT
from training.recipe import RECIPES, load_recipe

TEXT = "We study heat pumps in 12 regions. Earlier work on wind turbines left this question open."
LABELS = ["heat pumps", "wind turbines", "renewable energy"]


@pytest.fixture
def trained(tmp_path, data_flags):
    def train(model_settings):
        recipe = tmp_path / "variant.toml"
        recipe.write_text(f'extends = "toy"\n[model]\n{model_settings}')
        adagm("train", "--recipe", recipe, *data_flags, "--out", tmp_path / "run", "--processes", 1)
        adagm("export", tmp_path / "run", "--out", tmp_path / "bundle")
        return KeyphraseGenerator(tmp_path / "bundle")

    return train


def test_catseq_says_its_phrases_in_order_and_stops(trained):
    generator = trained('reset = "none"')
    result = generator.generate(TEXT, title="On heat pumps", decoder="greedy", raw=True)
    assert [phrase.text for phrase in result.keyphrases] == LABELS
    with pytest.raises(OptionError, match="one beam"):
        generator.generate(TEXT, decoder="greedy", beam_size=5)


def test_corrrnn_with_a_sampled_softmax_serves_every_decoder(trained):
    generator = trained('attention = "additive"\ncorrelation = true\nsoftmax_samples = 20')
    for decoder in ("adaptive", "parallel", "beam", "sibling", "bsdar"):
        result = generator.generate(TEXT, title="On heat pumps", decoder=decoder)
        assert set(LABELS[:2]) <= {phrase.text for phrase in result.keyphrases}


def test_one_server_mixes_decoders(server, generator):
    decoders = ["adaptive", "parallel", "beam", "sibling", "bsdar"] * 3

    def keys(tagger, decoder):
        return [p.key for p in tagger.generate(ABSTRACT, decoder=decoder, raw=True).keyphrases[:5]]

    with Client(server.url) as client, ThreadPoolExecutor(len(decoders)) as pool:
        served = list(pool.map(lambda decoder: keys(client, decoder), decoders))
    assert served == [keys(generator, decoder) for decoder in decoders]


@pytest.mark.parametrize("name", sorted(path.stem for path in RECIPES.glob("*.toml")))
def test_every_built_in_recipe_loads(name):
    assert (
        load_recipe(name, load_recipe("toy").model_dump() if name == "finetune" else None).name
        == name
    )


def test_a_recipe_changes_only_what_it_names():
    compact, ablated = load_recipe("compact"), load_recipe("no-reset")
    assert ablated.model == compact.model.model_copy(update={"reset": "none"})
    assert (ablated.data, ablated.training) == (compact.data, compact.training)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('extends = "tiny"', "extends must be one of compact"),
        ('extends = "toy"\nmodel = 3', "model: "),
        ('extends = "toy"\n[model]\ncorrelation = true', "needs additive attention"),
    ],
)
def test_a_bad_extension_is_named(tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_recipe(str(tmp_path / "mine.toml"))
