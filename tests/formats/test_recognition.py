"""Kinds and encodings."""

import sys

import pytest

from adagm.errors import MissingExtraError
from tests.formats.files import EXPORTS, read, titles


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", "<?xml version='1.0'?>\n<!-- x -->\n<rss><channel/></rss>", "root <rss>"),
        ("a", "<modsCollection>\n<mods/></modsCollection>", "root <modsCollection>"),
        ("a.xml", "<article><para>Salt</para></article>", ".xml file"),
        ("a.txt", r"{\rtf1\ansi Salt}", "RTF"),
        ("a.txt", "% draft\n\\documentclass{article}", "LaTeX"),
        ("a.txt", "papers:\n  - title: Salt\n    year: 2021\n", "YAML"),
        ("a.txt", "Scopus\nEXPORT DATE: 3 May 2024\n\nDoe A.\n", "Scopus's plain text"),
        ("a.txt", "1. Inv Lett.\n\nSalt.\n\nPMID: 1\n\n\n2. Inv Lett.\n", "PubMed's abstract"),
        ("a.txt", "<1>\nAccession Number\n  1\nTitle\n  Salt\n", "Ovid"),
        ("a.txt", "RT Journal Article\nSR Electronic(1)\nT1 Salt\n", "RefWorks"),
        ("a.txt", "XA- 1\nXB- Salt\n  marsh\nXC- Doe\n" * 2, "this tagged export"),
        ("a.txt", "Nr;Titel;Inhalt\n1;Salz;Nass, kalt.\n", "among 'Nr', 'Titel', 'Inhalt'"),
        ("a.txt", "1\tSalt is wet.\n2\tBats fly.\n3\tLime sets.\n", "no title or abstract column"),
        ("a.xls", "<html><table><tr><td>Title</table>", "web page"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "does not read .doc"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_a_structured_file_is_refused_by_name(save, name, content, cause):
    [problem] = titles(save(name, content))
    assert cause in problem


@pytest.mark.parametrize(
    "text",
    [
        "Salt, sand, mud\nWind, rain, hail\nBats, eels, owls\n",
        "\tOne paragraph.\n\tAnother.\n\tA third.\n",
        "1.\tSalt\n2.\tSand\n3.\tMud\n",
        "<p><b>Salt</b> marshes</p>",
        "<jats:p><jats:italic>Spartina</jats:italic></jats:p>",
        "<!-- draft -->\nSalt marshes",
        "[1] Salt marshes",
        "PAR1 is a receptor.",
        "PT is short for physiotherapy.\nUK clinics offer it.",
        "Title: Salt\nAbstract: It is wet.\n",
        "盐沼,河口,潮汐。\n蝙蝠,风机,夜晚。\n",
    ],
)
def test_prose_is_not_mistaken_for_structure(save, text):
    assert [record.text for record in read(save("stdin", text))] == [text]


def test_a_folder_is_searched_for_the_xml_that_holds_documents(save, caplog):
    save("sitemap.xml", "<urlset><url/></urlset>")
    assert len(read(save("b.xml", (EXPORTS / "pubmed.xml").read_bytes()).parent)) == 3
    assert "such as sitemap.xml" in caplog.text


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Мы обследовали шесть эстуариев после удаления дамбы", "cp1251"),
        ("堤防の撤去後、六つの河口を調査した", "cp932"),
        ("我们在拆除堤坝后调查了六个河口", "gbk"),
        ("我們在拆除堤壩後調查了六個河口", "big5"),
        ("Zbadaliśmy sześć ujść rzek po usunięciu wałów", "cp1250"),
        ("The authors’ view © 2020", "cp1252"),
    ],
)
def test_older_encodings_that_show_only_late_in_a_file(save, caplog, title, encoding):
    text = "title\n" + ("Salt marsh recovery " * 50 + "\n") * 300 + title
    assert titles(save("a.csv", text.encode(encoding)))[-1] == title
    assert "If that is wrong, give --encoding" in caplog.text


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("naïve Bayes", "cp1252"), ("città perché", "cp1252"), ("塩性湿地", "cp932")],
)
def test_a_word_or_two_beyond_ascii(save, title, encoding):
    assert titles(save("a.csv", f"id,title\n1,{title}\n".encode(encoding))) == [title]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_unmarked_unicode_may_begin_with_any_character(save, encoding):
    text = "“Salt” marshes recover slowly.\nBirds return.\n"
    assert read(save("a.txt", text.encode(encoding)))[0].text == text


def test_a_stray_byte_does_not_garble_utf_8(save):
    [record] = read(save("a.txt", "Солёные марши, ".encode() + b"caf\xe9 noir"))
    assert record.text == "Солёные марши, café noir"


def test_without_the_extra(save, monkeypatch):
    monkeypatch.setitem(sys.modules, "mammoth", None)
    monkeypatch.delitem(sys.modules, "adagm.formats.readers.docx", raising=False)
    with pytest.raises(MissingExtraError, match="docx files needs the 'files' extra"):
        read(EXPORTS / "abstract.docx")
