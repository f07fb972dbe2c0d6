import gzip
import io
import zipfile

import pytest

from tests.formats.files import titles

LONG = "salt " * 40_000


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", LONG),
        ("a.csv", f"title\n{LONG}"),
        ("a.json", f'[{{"title": "{LONG}"}}]'),
        ("a.ris", "TY  - JOUR\nAB  - " + LONG.replace(" ", "\n")),
        ("a.bib", "@misc{a, title = {" + LONG.replace(" ", "\n")),
        ("a.xml", f"<xml><records><record><abstract>{LONG}"),
    ],
    ids=lambda value: value[:6],
)
def test_length(save, monkeypatch, name, content):
    monkeypatch.setattr("adagm.formats.limits.LONGEST_RECORD", 100_000)
    [problem] = titles(save(name, content))
    assert "longer than the limit of 100,000 characters" in problem


@pytest.mark.parametrize("depth", [101, 600, 100_000])
@pytest.mark.parametrize("frame", ["%s\n%s\n%s", "[%s,%s,%s]"])
def test_a_deep_field_spoils_only_its_record(save, depth, frame):
    sound, deep = '{"title": "Salt"}', f'{{"title": "Deep", "x": {"[" * depth}{"]" * depth}}}'
    first, problem, last = titles(save("a.json", frame % (sound, deep, sound)))
    assert first == last == "Salt"
    assert "deeper than the limit of 100 levels" in problem


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", "<div>salt" * 3000),
        ("a.xml", "<xml><records><record>" + "<a>" * 300 + "</a>" * 300 + "</record>"),
        ("a.md", "---\ntitle: " + "[" * 5000 + "\n---\nSalt"),
    ],
    ids=lambda value: value[:6],
)
def test_deep_markup(save, name, content):
    [problem] = titles(save(name, content))
    assert "deeper" in problem or "Excessive depth" in problem


def test_expansion(save, monkeypatch):
    monkeypatch.setattr("adagm.formats.limits.FREE_EXPANSION", 1000)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", LONG * 5)
    packed = {"a.txt.gz": gzip.compress(LONG.encode() * 5), "a.xlsx": file.getvalue()}
    for name, content in packed.items():
        assert titles(save(name, content)) == [
            "it unpacks to more than the limit of 200 times its size"
        ]


def test_xml_entities_bring_nothing_in(save):
    secret = save("secret.txt", "secret")
    text = (
        f'<!DOCTYPE xml [<!ENTITY x SYSTEM "{secret.as_uri()}"><!ENTITY y "long">]>'
        "<xml><records><record><titles><title>&x; &y;</title></titles></record></records></xml>"
    )
    assert titles(save("a.xml", text)) == ["&x; &y;"]
