import numpy as np
import pytest

from adagm.runtime.arithmetic import chances
from adagm.thesaurus.learning import fit_scorer


@pytest.mark.parametrize(("rows", "has_network"), [(3000, False), (15000, True)])
def test_scores_are_the_true_chances_whatever_the_columns_scale(rows, has_network):
    random = np.random.default_rng(0)
    first, second = random.normal(size=(2, rows))
    truth = chances(2 * first - second - 2)
    columns = {"first": 30 + 10 * first, "second": second / 5}
    values = np.array([*columns.values()], np.float32).T
    scorer = fit_scorer([*columns], values, random.random(rows) < truth)
    assert bool(scorer.hidden_bias.size) == has_network
    assert np.abs(chances(scorer.logits(columns)) - truth).mean() < 0.025
