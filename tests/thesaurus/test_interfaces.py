import csv
from pathlib import Path

import httpx
import pytest
from pydantic import ValidationError

from adagm import Client, OptionError
from benchmarks.server import serving
from service.settings import Settings
from tests.commands import adagm

TEXT = "We compare heat pumps with gas boilers."


def test_the_service_answers_as_the_library_does(terms, tagger):
    flags = "--device", "cpu", "--threads", 1, "--thesaurus", f"energy={terms}"
    with serving(*flags) as server, Client(server.url) as client:
        assert httpx.get(f"{server.url}/model").json()["thesauri"] == [
            {"name": "energy", "concepts": 9, "languages": ["en", "de"], "records": 0}
        ]
        expected = tagger.generate(TEXT).subjects
        assert client.generate(TEXT, thesaurus="energy").subjects == expected != ()
        one = httpx.post(f"{server.url}/keyphrases", json={"text": TEXT, "thesaurus": "energy"})
        assert [each["uri"] for each in one.json()["subjects"]] == [s.uri for s in expected]
        with pytest.raises(OptionError, match="choose among energy"):
            client.generate(TEXT, thesaurus=str(terms))  # a request names no file


def test_thesauri_in_a_variable(monkeypatch):
    monkeypatch.setenv("ADAGM_THESAURUS", "a=/x/one,two.csv, b=tags.txt")
    assert Settings().thesaurus == {"a": Path("/x/one,two.csv"), "b": Path("tags.txt")}
    for wrong in ("tags.txt", "a=x,a=y"):
        with pytest.raises(ValidationError):
            Settings(thesaurus=wrong)


def test_predict_adds_columns(terms, tmp_path):
    (tmp_path / "in.csv").write_text("title,subjects\nHeat pumps,mine\nCooking,\n")
    flags = "--thesaurus", terms, "--top-k", 1, "--workers", 1, "-o", tmp_path / "out.csv"
    adagm("predict", tmp_path / "in.csv", *flags)
    pumps, cooking = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    names = "subjects", "adagm_subjects", "subject_uris", "subject_notations"
    assert [pumps[name] for name in names] == ["mine", "Heat pump", "t:pump", "E1"]
    assert cooking["adagm_subjects"] == "'=Cooking"
