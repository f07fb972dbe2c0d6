"""The commands in the docs, as written."""

import csv
import re
import shlex
from pathlib import Path

import httpx
import pytest

from benchmarks.server import serving
from service.problems import STATUSES
from service.settings import Settings
from tests.commands import adagm
from tests.corpus import papers

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "adagm/models/default/README.md", *(ROOT / "docs").glob("*.md")]


def test_from_a_spreadsheet_to_a_served_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, count in (("train.csv", 64), ("valid.csv", 16)):
        with Path(name).open("w", newline="") as file:
            rows = (
                (p["title"], p["abstract"], "Shelf {}; {}".format(*p["keyphrases"]))
                for p in papers(count, count)
            )
            csv.writer(file).writerows([("title", "abstract", "keywords"), *rows])
    page = (ROOT / "docs/own-model.md").read_text()
    commands = [shlex.split(line)[1:] for line in re.findall(r"^adagm .*", page, re.MULTILINE)]
    [serve] = [command for command in commands if command[0] == "serve"]
    for command in commands:
        if command is not serve:
            adagm(*command, *["--processes", 1] * (command[0] == "train"))
    assert Path("runs/house/loss.png").exists()
    with serving(*serve[1:]) as server:
        document = {"title": "On malaria", "text": "We study malaria in 12 regions."}
        answer = httpx.post(f"{server.url}/keyphrases", json=document).json()
    assert answer["model"].startswith("house ")
    assert "shelf public health" in [phrase["text"].lower() for phrase in answer["keyphrases"]]


def test_every_setting_metric_and_error_code_is_documented(http):
    docs = "".join(page.read_text() for page in PAGES)
    metrics = re.findall(r"# TYPE (\S+)", http.get("/metrics").text)
    settings = [f"ADAGM_{name.upper()}" for name in Settings.model_fields]
    assert [name for name in (*settings, *metrics, *STATUSES) if f"`{name}`" not in docs] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    def leads(file, anchor):
        target = page.parent / (file or page.name)
        return target.exists() and (not anchor or anchor in anchors(target))

    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    assert [link for link in links if not leads(*link)] == []


def anchors(page):
    """As GitHub makes them."""
    prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
    headings = re.findall(r"^#+ (.*)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
