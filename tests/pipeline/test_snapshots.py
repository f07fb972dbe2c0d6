"""The shipped model's answers. `make snapshots` renews them; read the diff before committing it."""

from pathlib import Path

import pytest

from tests import answers
from tests.texts import TEXTS

FOLDER = Path(__file__).with_name("snapshots")
SETTINGS = {decoder: {"decoder": decoder} for decoder in answers.DECODERS} | {
    "top-12": {"top_k": 12},
    "raw": {"raw": True, "top_k": 8},
}


@pytest.mark.device
@pytest.mark.parametrize("name", SETTINGS)
def test_the_shipped_model_answers_as_reviewed(generator, name, request):
    results = dict(
        zip(TEXTS, generator.generate_many(TEXTS.values(), **SETTINGS[name]), strict=True)
    )
    path = FOLDER / f"{name}.json"
    if request.config.getoption("--renew-snapshots"):
        answers.write(path, [{"text": text} | answers.stored(r) for text, r in results.items()])
    cases = answers.read(path)
    assert [case["text"] for case in cases] == list(TEXTS)
    for case in cases:
        answers.assert_answers(results[case["text"]], case)
