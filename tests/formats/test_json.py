import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm.formats.records import BadRecord
from tests.formats.files import read, rows, titles

WORK = {
    "DOI": "10.5555/1",
    "reference": [{"article-title": "Other"}],
    "funder": [{"name": "Fund"}],
    "title": ["Salt"],
    "subject": ["Ecology"],
    "issued": {"date-parts": [[2021, 3]]},
}
SINGLE = {"status": "ok", "message": WORK}
PAGE = {"status": "ok", "message": {"facets": {}, "items": [WORK]}}


@pytest.mark.parametrize("response", [WORK, SINGLE, PAGE, {"title": "Mine", "items": [WORK]}])
def test_a_response_gives_its_works_and_not_their_parts(save, response):
    [record] = read(save("a.json", json.dumps(response, indent=1)))
    assert (record.id, record.title, record.year) == ("10.5555/1", "Salt", 2021)


def test_many_responses_in_one_file(save):
    responses = [SINGLE, PAGE, {"message": {"items": []}}, PAGE]
    assert titles(save("a.json", json.dumps(responses))) == ["Salt"] * 3
    assert titles(save("a.jsonl", "\n".join(map(json.dumps, responses)))) == ["Salt"] * 3


@pytest.mark.parametrize("part", ["authors", "keyphrases"])
def test_names_and_phrases_are_no_documents(save, part):
    listed = [{"name": "Doe"} if part == "authors" else {"text": "salt"}]
    [problem] = titles(save("a.json", json.dumps({"Titel": "Salz", part: listed})))
    assert "no title or abstract column" in problem


@given(st.lists(st.sampled_from(["salt", "text", "l'eau,", '"é"']), min_size=1), st.booleans())
def test_any_inverted_abstract_is_restored(tmp_path_factory, words, as_text):
    index = {word: [at for at, each in enumerate(words) if each == word] for word in sorted(words)}
    work = {"abstract": None, "abstract_inverted_index": json.dumps(index) if as_text else index}
    path = tmp_path_factory.getbasetemp() / "work.json"
    path.write_text(json.dumps(work))
    assert [record.text for record in read(path)] == [" ".join(words)]


@given(
    st.integers(0, 5),
    st.sampled_from(['"te"xt"', '"text', "text", '"text" }, "x": {', '"text": [']),
    st.sampled_from([None, 1]),
    st.sampled_from(["%s", '{"results": %s}']),
)
def test_a_broken_record_spoils_only_itself(tmp_path_factory, broken, damage, indent, frame):
    works = [
        {"id": n, "x": 1, "y": [{"id": 8, "name": "A"}, {"id": 9, "title": "B"}], "text": "Wet."}
        for n in range(6)
    ]
    works[broken] = {("BROKEN" if key == "text" else key): v for key, v in works[broken].items()}
    path = tmp_path_factory.getbasetemp() / "broken.json"
    path.write_text(frame % json.dumps(works, indent=indent).replace('"BROKEN"', damage))
    records = read(path)
    assert [None if isinstance(r, BadRecord) else r.id for r in records] == [
        None if n == broken else n for n in range(6)
    ]


def test_an_early_error_does_not_hold_the_rest_in_memory(save, monkeypatch):
    monkeypatch.setattr("adagm.formats.limits.LONGEST_RECORD", 100_000)
    sound = ',\n{"text": "%s"}' % ("salt " * 200)
    first, *rest = rows(save("a.json", '[\n{"text": oops}' + sound * 400 + "]"))
    assert first.endswith("a.json:2: not valid JSON: Expecting value. Going on at line 3")
    assert len(rest) == 400


@pytest.mark.parametrize("end", ["", ', {"title": "Ba'])
def test_a_download_that_was_cut_short_keeps_its_whole_records(save, end):
    sound, cut = titles(save("a.json", '{"message": {"items": [{"title": "Salt"}' + end))
    assert sound == "Salt"
    assert "No record follows it" in cut
