import json

import numpy as np
import pytest

from adagm.formats.records import Record
from tests.commands import adagm
from tests.corpus import papers, write_lines
from training.evaluation.figures import figures
from training.evaluation.protocol import Judged
from training.evaluation.reliability import calibration_error


def test_a_worked_example():
    first = Record(
        "", 1, "Graph colouring", "Type 2 errors in graphs.", ("graph", "type 1 error", "NP-hard")
    )
    second = Record("", 2, "Cats", "", ("cats",))
    documents = [
        Judged.of(first, ["graphs", "Graph", "colouring", "np hard", "errors, graphs", "logic"]),
        Judged.of(second, []),
    ]
    # The first has present P = 1/2 (1/5 at five) and R = 1/2, and absent P = 1/2 (1/5) and R = 1.
    assert figures(documents) == pytest.approx(
        {
            "present_f1@5": 2 * 0.1 * 0.25 / 0.35,
            "present_f1@M": 0.25,
            "absent_f1@5": 2 * 0.1 * 0.5 / 0.6,
            "absent_f1@M": 2 * 0.25 * 0.5 / 0.75,
            "phrases": 2,
            "count_mae": 1,
            "dup_ratio": 1 / 6 / 2,
        }
    )


def test_stemmed_labels_are_not_stemmed_again():
    record = Record("", 1, "", "A database.", ("databas",), stemmed=True)
    assert figures([Judged.of(record, ["database"])])["present_f1@M"] == 1


def test_calibration_error_weighs_bins_by_their_size():
    scores, listed = np.array([0.25] * 4 + [0.9]), np.array([True, False, False, False, False])
    assert calibration_error(scores, listed) == pytest.approx(0.9 / 5)


def test_the_command(toy_bundle, tmp_path):
    file, plot = write_lines(tmp_path / "test.jsonl", papers(30, seed=5)), tmp_path / "plot.png"
    measured = json.loads(
        adagm("evaluate", file, "--model", toy_bundle, "--json", "--reliability", plot).stdout
    )
    assert measured["documents"] == 30
    assert min(measured["present_f1@M"], measured["absent_f1@M"]) > 0.8
    assert plot.exists()
    assert (
        f"{measured['present_f1@M']:.4f}" in adagm("evaluate", file, "--model", toy_bundle).stdout
    )
