import csv
import io
import json
import os
import subprocess

import pytest

from benchmarks.server import ADAGM
from tests.commands import adagm, start, until
from tests.corpus import ABSTRACT, papers, write_lines
from tests.formats.files import EXPORTS


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("collection") / "papers.jsonl", papers(1100))


@pytest.fixture(scope="module")
def expected(collection):
    return adagm("predict", collection, "--workers", 1).stdout


def test_standard_input_with_options(generator):
    [answer] = lines(
        adagm("predict", "--top-k", 3, "--exclude", "coastal erosion", input=ABSTRACT).stdout
    )
    wanted = generator.generate(ABSTRACT, top_k=3, exclude=["coastal erosion"]).keyphrases
    assert (answer["id"], [p["text"] for p in answer["keyphrases"]]) == (
        "stdin",
        [p.text for p in wanted],
    )


def test_ids_and_order_are_kept(expected):
    assert [answer["id"] for answer in lines(expected)] == [paper["id"] for paper in papers(1100)]


def test_a_killed_job_resumes_with_nothing_lost_or_doubled(collection, expected, tmp_path):
    out, progress = tmp_path / "out.jsonl", tmp_path / "out.jsonl.progress"
    job = start("predict", collection, "-o", out, "--workers", 1)
    until(lambda: progress.exists() and '"items": 0' not in progress.read_text())
    job.kill()
    job.wait()
    assert not out.exists()
    with (tmp_path / "out.jsonl.partial").open("a") as partial:
        partial.write('{"id": "half a li')
    again = subprocess.run(
        [ADAGM, "predict", collection, "-o", out, "--workers", "2"], capture_output=True, text=True
    )
    assert again.stderr.startswith("Resuming after")
    assert out.read_text() == expected
    assert list(tmp_path.iterdir()) == [out]


def test_a_local_ray_cluster_gives_the_same_output(collection, expected):
    assert (
        subprocess.run(
            [ADAGM, "predict", collection, "--ray", "local"], stdout=subprocess.PIPE, text=True
        ).stdout
        == expected
    )


def test_bad_records_are_reported_by_line_and_the_rest_go_on(tmp_path):
    file = tmp_path / "a.jsonl"
    file.write_text('{"text": "salt marshes"}\n{"text": \n{"text": " "}\n{"text": "heat pumps"}\n')
    result = adagm("predict", file, status=1)
    assert [(answer["id"], bool(answer["keyphrases"])) for answer in lines(result.stdout)] == [
        (1, True),
        (3, False),
        (4, True),
    ]
    assert f"{file}:2: not valid JSON" in result.stderr
    assert f"{file}:3: the document is blank" in result.stderr
    assert "2 of 4 records" in result.stderr


def test_csv_keeps_the_columns_and_defuses_formulas(tmp_path):
    (tmp_path / "a.csv").write_text(
        'Title;=Year;Keyphrases;Change\n"Salt marshes";@x;"=1+1";-3.5\n'
        'Heat pumps;" +cmd";old;-2+3\n'
    )
    adagm("predict", tmp_path / "a.csv", "-o", tmp_path / "out.csv", "--top-k", 1)
    header, first, second = csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert header == [
        "Title",
        "'=Year",
        "Keyphrases",
        "Change",
        "adagm_keyphrases",
        "scores",
        "absent_keyphrases",
        "notes",
    ]
    assert first[:5] == ["Salt marshes", "'@x", "'=1+1", "-3.5", "Salt marshes"]
    assert second[:5] == ["Heat pumps", "' +cmd", "old", "'-2+3", "Heat pumps"]


def test_nothing_of_the_users_is_overwritten(tmp_path):
    file, earlier = (
        write_lines(tmp_path / "a.jsonl", papers(1)),
        write_lines(tmp_path / "b.jsonl", papers(2)),
    )
    assert "also an input" in adagm("predict", file, "-o", file, status=1).stderr
    adagm("predict", file, "-o", earlier, "--text-column", "misspelt", status=1)
    assert lines(file.read_text()) + lines(earlier.read_text()) == [*papers(1), *papers(2)]


def test_a_terminal_gets_a_table_in_which_text_stays_text(tmp_path):
    file = write_lines(tmp_path / "a.jsonl", [{"title": "[red]Beaches\x1b[2J", "text": ABSTRACT}])
    ours, theirs = os.openpty()
    assert start("predict", file, stdout=theirs).wait() == 0
    shown = os.read(ours, 1 << 16).decode()
    assert "coastal erosion" in shown
    assert "█" in shown
    assert "[red]Beaches" in shown
    assert "\x1b[2J" not in shown


def test_an_export_becomes_a_table_with_its_fields():
    output = adagm("predict", EXPORTS / "wos_tagged.txt", "--to", "csv").stdout
    first, *others = csv.DictReader(io.StringIO(output))
    assert (first["AU"], first["PY"], len(others)) == ("Doe, A; Roe, B", "2021", 2)
    assert "salt marsh" in first["keyphrases"].lower()
