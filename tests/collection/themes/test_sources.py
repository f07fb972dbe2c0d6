"""`find_themes`, on documents and on what `predict` wrote."""

import csv
import gzip

import pytest

from adagm import AdagmError, Document
from adagm.collection.themes import analysis, find_themes
from tests.collection.themes.tagged import answer, ids_by_name, phrase
from tests.commands import adagm
from tests.corpus import papers


def members(found):
    return sorted([str(document.id) for document in theme.documents] for theme in found.themes)


def test_documents_records_and_every_output_of_predict_agree(tmp_path):
    rows = [
        {
            "id": f"p{i}",
            "title": p["title"],
            "abstract": p["abstract"],
            "year": 2010 + i,
            "Notes": "x",
        }
        for i, p in enumerate(papers(10))
    ]
    rows.insert(0, dict.fromkeys(rows[0], "") | {"id": "blank"})
    with (tmp_path / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    direct = find_themes(tmp_path / "in.csv")
    assert direct.themes
    assert [(d.id, d.title, d.year) for d in direct.documents] == [
        (row["id"], row["title"], row["year"]) for row in rows[1:]
    ]
    others = {"records": find_themes(rows)}
    for name in ("out.jsonl", "out.csv"):
        adagm("predict", tmp_path / "in.csv", "-o", tmp_path / name, "--workers", 1, status=1)
        others[name] = find_themes(str(tmp_path / name))
    with pytest.raises(AdagmError, match="tagged already"):
        find_themes(tmp_path / "out.csv", top_k=3)
    assert others["out.csv"].documents == direct.documents
    for found in (direct, *others.values()):
        assert members(found) == members(direct)
        [problem] = found.problems
        assert "blank" in problem


def test_a_text_stands_in_for_its_title():
    [document] = find_themes([Document("Heat pumps\nwarm homes. " * 30)]).documents
    assert document.id == 1
    assert document.title.startswith("Heat pumps warm homes.")
    assert document.title.endswith("…")


def test_a_table_is_read_not_tagged_again(tmp_path):
    (tmp_path / "tagged.csv").write_text(
        "id;DOI;keyphrases;adagm_keyphrases;scores;absent_keyphrases;notes\n"
        'a;10.1000/a;mine;"\'=x; guess; firm";"0.9; 0.1; 0.3";"guess; firm";truncated\n'
        'b;;mine;"one; two";0.9;;\n'
        "c;;mine;;;;unsupported_language\n"
    )
    found = find_themes(tmp_path / "tagged.csv")
    assert ids_by_name(found.themes) == {"=x": ["a"], "firm": ["a"]}
    assert [(d.id, d.doi) for d in found.documents] == [("a", "10.1000/a"), ("c", None)]
    assert found.problems == (
        f"{tmp_path}/tagged.csv:3: the keyphrases and their scores do not match",
    )


def test_damaged_answers_are_named_and_the_rest_go_on(tmp_path):
    lines = (
        answer("a", [phrase("heat pump", "HP")]) + '{"id": "b", "keyph\n' + answer("c", ["HP"]) * 2
    )
    (tmp_path / "tagged.jsonl.gz").write_bytes(
        gzip.compress((lines + "\n" * 100_000).encode())[:-4]
    )
    found = find_themes(tmp_path / "tagged.jsonl.gz", merge={"HP": ["ASHP"]}, exclude=["noise"])
    assert ids_by_name(found.themes) == {"HP": ["a", "c", "c"]}
    line, end = found.problems
    assert "tagged.jsonl.gz:2: not an answer" in line
    assert "cannot be read to its end" in end
    titles, repeats, unused = found.notes
    assert "For titles and years" in titles
    assert repeats.endswith("each counted: 1.")
    assert "('ASHP', 'noise')" in unused


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"top_k": 3}, "tagged already, so top_k cannot apply"),
        ({"map_size": 1}, "map_size"),
        ({"min_absent_score": 2}, "min_absent_score"),
        ({"layout": {"column": "x"}}, "text_column"),
        ({"merge": "missing.txt"}, "missing.txt"),
        ({"sources": []}, "no document"),
        ({"sources": [3]}, "source 0"),
        ({"sources": "A text, not a path. " * 30}, "Document"),
    ],
)
def test_bad_arguments(tmp_path, arguments, cause):
    (tmp_path / "tagged.jsonl").write_text(answer("a", ["heat"]))
    with pytest.raises(AdagmError, match=cause):
        find_themes(**{"sources": tmp_path / "tagged.jsonl"} | arguments)


def test_a_missing_library_names_the_extra(monkeypatch):
    monkeypatch.setattr(analysis, "find_spec", lambda name: name != "scipy")
    with pytest.raises(AdagmError, match="'themes' extra"):
        find_themes([])


def test_the_progress_bar_knows_the_total(capsys):
    find_themes([Document("Heat pumps warm homes.")] * 3, progress=True)
    assert "3/3" in capsys.readouterr().err
