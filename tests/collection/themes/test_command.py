"""`adagm themes`, and the files that it writes."""

import csv
import json

from tests.collection.themes.conftest import ODD_NAMES
from tests.collection.themes.tagged import HEATING, WATER, answer
from tests.commands import adagm


def rows_in(folder):
    with (folder / "themes.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["theme"]: row for row in csv.DictReader(file)}


def test_the_table(written):
    rows = rows_in(written)
    assert list(rows["heat pumps"].items()) == [
        ("theme", "heat pumps"),
        ("documents", "40"),
        ("share", "0.17391"),
        ("cluster", "2"),
        ("cluster_name", "insulation · gas boilers · heat pumps"),
        ("first_year", "2020"),
        ("mean_year", "2021.5"),
        ("last_year", "2023"),
        ("earlier_share", "0.00000"),
        ("later_share", "0.66667"),
        ("trend", "rising"),
        ("spellings", "heat pumps"),
    ]
    assert [rows[name]["trend"] for name in ("gas boilers", "flood risk")] == ["falling", ""]
    assert rows["'=1+1"]["spellings"] == "'=1+1"
    assert rows["卷积神经网络"]["mean_year"] == ""


def test_the_vosviewer_file(written):
    network = json.loads((written / "vosviewer.json").read_text())["network"]
    items = {item["id"]: item for item in network["items"]}
    assert sorted(item["label"] for item in items.values()) == sorted(HEATING + WATER + ODD_NAMES)
    assert {tuple(item) for item in items.values()} == {
        ("id", "label", "x", "y", "cluster", "weights")
    }
    assert {item["cluster"] for item in items.values()} == {
        c["cluster"] for c in network["clusters"]
    }
    strengths = {
        (items[link["source_id"]]["label"], items[link["target_id"]]["label"]): link["strength"]
        for link in network["links"]
    }
    assert strengths["insulation", "heat pumps"] == 40
    assert len(strengths) == 2 + 3 + 15


def test_a_second_run_in_the_documents_folder_gives_the_same_files(tmp_path):
    lines = (answer(i, ["heat", "ASHP", "noise", "homes"], year=2020 + i) for i in range(2))
    (tmp_path / "tagged.jsonl").write_text("".join(lines))
    (tmp_path / "merge.txt").write_text("heat; ASHP")
    runs = []
    for _ in range(2):
        flags = "--merge", tmp_path / "merge.txt", "--exclude", "noise"
        assert "Themes: 2. Documents: 2" in adagm("themes", tmp_path, "-o", tmp_path, *flags).stdout
        runs.append({path.name: path.read_bytes() for path in tmp_path.iterdir()})
    assert runs[0] == runs[1]
    assert list(rows_in(tmp_path)) == ["heat", "homes"]
    [item, _] = json.loads(runs[0]["vosviewer.json"])["network"]["items"]
    assert (item["weights"], item["scores"]) == ({"Documents": 2}, {"Avg. pub. year": 2020.5})


def test_a_bad_record_fails_the_run_but_not_the_report(tmp_path):
    result = adagm("themes", "-", "-o", tmp_path, input=answer("a", []) + "{}\n", status=1)
    assert "1 of 2 records were left out" in result.stderr
    page = (tmp_path / "report.html").read_text()
    for said in ("stdin:2: not an answer", "no keyphrases", "no map", "no years"):
        assert said in page


def test_nothing_is_overwritten_by_a_run_that_cannot_work(tmp_path):
    (tmp_path / "themes.csv").write_text("mine")
    (tmp_path / "empty.csv").write_text("")
    for name, cause in (("themes.csv", "also an output"), ("empty.csv", "no document")):
        assert cause in adagm("themes", tmp_path / name, "-o", tmp_path, status=1).stderr
    assert (tmp_path / "themes.csv").read_text() == "mine"
