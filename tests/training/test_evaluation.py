import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm.formats.records import Record
from tests.commands import adagm
from tests.corpus import papers, write_lines
from training.evaluation.measures import ALL, USUAL, estimates, rouge_l
from training.evaluation.protocol import Judged
from training.evaluation.reliability import calibration_error
from training.evaluation.tfidf import tfidf


def figures(documents, measures=USUAL):
    return {name: estimate.value for name, estimate in estimates(documents, measures).items()}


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
            "all_f1@M": 2 * (1 / 4) * (1 / 3) / (1 / 4 + 1 / 3),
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


def test_a_worked_example_of_recall_rouge_and_diversity():
    labels = ("graph", "graph colouring", "planar graph theory", "four colour theorem")
    record = Record("", 1, "", "Graph colouring in planar graph theory.", labels)
    predictions = ["graph", "graph theory", *(f"x{n}" for n in range(8)), "graph colouring"]
    expected = {
        "first_word_recall": 2 / 4,
        "recall@10": 1 / 4,
        "recall@50": 2 / 4,
        "one_word_recall@N": 1,
        "two_word_recall@N": 1,
        "long_recall@N": 0,
        "rouge_l": (1 + 1 + 4 / 5 + 2 / 5) / 4,
        "long_rouge_l": (4 / 5 + 2 / 5) / 2,
        "absent_rouge_l": 2 / 5,
        "diversity": 9 / 11,
        "label_diversity": 3 / 4,
    }
    measured = figures([Judged.of(record, predictions)], ALL)
    assert {name: measured[name] for name in expected} == pytest.approx(expected)


@given(st.text("abc", min_size=1, max_size=5), st.text("abc", min_size=1, max_size=5))
def test_rouge_l_rests_on_the_longest_common_subsequence(first, second):
    def subsequences(words):
        return {part for size in range(6) for part in combinations(words, size)}

    longest = max(map(len, subsequences(first) & subsequences(second)))
    assert rouge_l(tuple(first), tuple(second)) == 2 * longest / (len(first) + len(second))


def test_an_interval_is_as_wide_as_the_binomials():
    record = Record("", 1, "", "Cats.", ("cats",))
    documents = [Judged.of(record, ["cats"]), Judged.of(record, [])] * 50
    assert estimates(documents, ALL)["recall@N"] == pytest.approx((0.5, 0.402, 0.598), abs=0.015)


def test_tfidf_prefers_what_one_document_repeats():
    texts = ["The study of cats. A study of owls and cats.", "A study of bees.", "The study."]
    assert tfidf([Record("", 1, "", text) for text in texts], 2)[0] == ["cats", "owls"]


def test_decoders_are_compared_in_one_table_and_plot(toy_bundle, tmp_path):
    file, plot = write_lines(tmp_path / "test.jsonl", papers(10, seed=5)), tmp_path / "plot.png"
    command = ["evaluate", file, "--model", toy_bundle, "--raw", "--compare", "decoder=beam,bsdar"]
    table = adagm(*command, "--tfidf", "--all-measures", "--intervals", "--plot", plot).stdout
    assert all(part in table for part in ("decoder=beam", "decoder=bsdar", "tfidf", "rouge_l", "±"))
    assert plot.exists()
    swept = adagm(*command, "--compare", "beam-size=1,3", "--json").stdout.splitlines()
    assert [json.loads(line)["beam_width"] for line in swept] == [1, 3, 2, 6]
    assert "OPTION=A,B" in adagm(*command, "--compare", "alpha", status=1).stderr
