import bz2
import csv
import gzip
import io
import json
import lzma
import os

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

from adagm.formats.reading import find_files
from adagm.formats.records import BadRecord, Layout
from tests.formats.files import read, rows

ROWS = [
    ("a1", "Café culture", 'Why cafés thrive; a "survey",\nin two parts.', ("cafés", "urban life")),
    ("a2", "Salt marshes", "They cost 5% less – on average.", ("wetlands",)),
]


def table(header=("id", "title", "abstract", "keywords"), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(
        [header, *((*row[:3], "; ".join(row[3])) for row in ROWS)]
    )
    return text.getvalue()


OBJECTS = [dict(zip(("id", "title", "abstract", "keyphrases"), row, strict=True)) for row in ROWS]
LINES = "".join(json.dumps(each, ensure_ascii=False) + "\n" for each in OBJECTS)
SAME_RECORDS = {
    "plain.csv": table().encode(),
    "bom.csv": table().encode("utf-8-sig"),
    "windows.csv": table(delimiter=";").encode("cp1252"),
    "unicode.txt": table(delimiter="\t").encode("utf-16"),
    "unmarked.tsv": table(delimiter="\t").encode("utf-16-le"),
    "mac.csv": table(lineterminator="\r", quoting=csv.QUOTE_ALL).encode(),
    "titled.CSV": f"sep=;\nTitle\nExport of 3 May;;;\n\n{table(delimiter=';')};;;\n\n".encode(),
    "scopus.csv": table(("EID", "Title", "Abstract", "Author Keywords")).encode(),
    "wos.tsv": table(("UT", "TI", "AB", "DE"), delimiter="\t").encode(),
    "ieee.csv": table(("DOI", "Document Title", "Abstract", "Author Keywords")).encode(),
    "zotero.csv": table(("Key", " TITLE ", "Abstract Note", "Manual Tags")).encode(),
    "lines.jsonl": LINES.encode(),
    "lines.json": f"\n{LINES}\n".encode("utf-16"),
    "array.json": json.dumps(OBJECTS, indent=2).encode("utf-8-sig"),
    "wrapped.json": json.dumps({"description": "March", "documents": OBJECTS}).encode(),
    "by-hand.json": ('{"papers": [\n' + LINES.replace("\n", ",\n", 1) + "]}").encode(),
    "pandas.json": json.dumps([each | {"doi": float("nan")} for each in OBJECTS]).encode(),
    "kp20k.json": "\n".join(
        json.dumps({"id": i, "title": t, "abstract": a, "keyword": ";".join(k)})
        for i, t, a, k in ROWS
    ).encode(),
    "a.jsonl.gz": gzip.compress(LINES.encode()),
    "a.csv.bz2": bz2.compress(table().encode()),
    "joined.jsonl": LINES.encode().replace("–".encode(), "–".encode("cp1252")),
    "text-table.xls": table(delimiter="\t").encode(),
    "no-suffix": lzma.compress(LINES.encode()),
}


@pytest.mark.parametrize("name", SAME_RECORDS)
def test_files_as_people_save_them(tmp_path, name):
    (tmp_path / name).write_bytes(SAME_RECORDS[name])
    assert rows(tmp_path / name) == ROWS


@given(
    st.lists(st.text('ab ,;"\n\té|', max_size=12).map(lambda text: f"x{text}"), min_size=1),
    st.sampled_from(",;\t"),
)
def test_any_cell_survives_csv(tmp_path_factory, cells, delimiter):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(cells)])
    assert [record.text for record in read(path)] == cells


@given(
    st.lists(
        st.tuples(st.integers(), st.text('ab ]}"\\\n', min_size=1), st.integers(1, 40_000)),
        max_size=5,
    ),
    st.sampled_from([None, 1]),
)
def test_any_json_list_streams(tmp_path_factory, items, indent):
    path = tmp_path_factory.getbasetemp() / "list.json"
    wanted = [(number, text * repeats) for number, text, repeats in items]
    path.write_text(json.dumps([{"id": i, "text": text} for i, text in wanted], indent=indent))
    assert [(record.id, record.text) for record in read(path)] == wanted


def test_a_papers_references_are_not_its_records(tmp_path):
    paper = {"title": "Salt", "references": [{"title": "Other"}], "abstract": None, "text": "Wet."}
    (tmp_path / "a.json").write_text(json.dumps(paper))
    assert rows(tmp_path / "a.json") == [(None, "Salt", "Wet.", None)]


def test_an_abstract_under_an_unknown_name_gets_a_warning(tmp_path, caplog):
    (tmp_path / "a.json").write_text(json.dumps({"title": "Salt", "Resumen": "word " * 50}))
    read(tmp_path / "a.json")
    assert "--text-column 'Resumen'" in caplog.text


def test_quotes_in_unquoted_tsv_join_no_rows(tmp_path):
    (tmp_path / "a.tsv").write_text('id\ttext\n1\t"No end\n2\tfine\n3\tdisks of 3.5"\n')
    assert [record.id for record in read(tmp_path / "a.tsv")] == ["1", "2", "3"]


def test_a_line_break_in_the_middle_cell_of_quoted_tsv(save):
    path = save("a.tsv", 'id\ttitle\ttext\n1\t"Salt\nmarshes"\tWet.\n')
    assert rows(path) == [("1", "Salt\nmarshes", "Wet.", None)]


def test_xlsx(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["Notes for the reader"])
    for name in ("2024", "2025"):
        sheet = book.create_sheet(name)
        for row in [["My library"], [], *csv.reader(io.StringIO(table()))]:
            sheet.append(row)
        book.save(path)
        assert rows(path, sheet=name) == ROWS
        assert rows(path) == ROWS if name == "2024" else "--sheet" in rows(path)[0]


def test_bibtex(tmp_path):
    (tmp_path / "a.bib").write_text(
        "% exported\n@string{j = {Journal}}\n"
        "@Article{a1,\n  Title = {Caf{\\'e} {C}ulture},\n  journal = j,\n"
        '  abstract = "Up 5% \\href{x}{in}\n    \\texttt{R\\&D}.",\n'
        "  keywords = {cafés, urban life}\n}\n"
        "@article{broken,\n  title = {No end\n"
        "@book{a3, title = {Salt}}\n"
    )
    first, broken, last = rows(tmp_path / "a.bib")
    assert first == ("a1", "Café Culture", "Up 5% in R&D.", ("cafés", "urban life"))
    assert "a.bib:10: not valid BibTeX" in broken
    assert last == ("a3", "Salt", "", None)


def test_ris(tmp_path):
    text = "Provider: x\n\nTY  - JOUR\nID  - a1\nTI  - Café culture\n"
    text += "AB  - One,\nCO - and\nAB  - two.\nKW  - cafés\nKW  - urban life\nER  -\n"
    (tmp_path / "a.txt").write_text(f"{text}\nTY  - BOOK\nT1  - Salt\nN2  - Three.\n", "utf-8-sig")
    assert rows(tmp_path / "a.txt") == [
        ("a1", "Café culture", "One, CO - and two.", ("cafés", "urban life")),
        (None, "Salt", "Three.", None),
    ]


def test_src_and_trg_pairs(tmp_path):
    (tmp_path / "train_src.txt").write_text("type <digit> errors . <eos> we count them .\n")
    (tmp_path / "train_trg.txt").write_text("errors;<peos>;statistics\n")
    assert rows(tmp_path) == [
        (None, "type <digit> errors .", "we count them .", ("errors", "statistics"))
    ]
    (tmp_path / "train_trg.txt").write_text("")
    assert "differ in length, from line 1" in rows(tmp_path / "train_src.txt")[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.md",
            "# Salt *marshes*\n\nThey [shrink](http://x.example)\nfast.\n\n"
            "```\ncode\n```\n- Why?\n",
        ),
        ("b.md", "---\ntitle: 'Salt marshes'\n---\nThey shrink fast.\n\nWhy?"),
        (
            "a.html",
            "<head><title>Site</title><script>x</script><nav>Home</nav>"
            "<h1>Salt marshes</h1><p>They <b>shrink</b>\nfast.<p>Why&#63;",
        ),
    ],
)
def test_markup_files(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert rows(tmp_path / name) == [
        (str(tmp_path / name), "Salt marshes", "They shrink fast.\n\nWhy?", None)
    ]


def test_a_folder_of_pdfs(tmp_path):
    figure = Figure()
    figure.savefig(tmp_path / "b-scan.pdf")
    figure.text(0.1, 0.5, "Salt marshes shrink.")
    figure.savefig(tmp_path / "a.pdf")
    (tmp_path / "c.pdf").write_bytes(b"%PDF-1.4 and no more")
    (tmp_path / ".hidden.txt").touch()
    good, scan, broken = read(tmp_path)
    assert good.text.strip() == "Salt marshes shrink."
    assert "no text layer" in scan.problem
    assert "cannot be read" in broken.problem


def test_flags_override_the_usual_names(tmp_path):
    (tmp_path / "a.csv").write_text("Nr,Titel,Inhalt,abstract\n7,Salz,Marsch,no\n")
    assert rows(tmp_path / "a.csv", id_column="nr", title_column="Titel", text_column="Inhalt") == [
        ("7", "Salz", "Marsch", None)
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"Nr,Inhalt\n1,x\n", "no title or abstract column among 'Nr', 'Inhalt'"),
        ("a.csv", b"Abstract,ABSTRACT\nx,y\n", "could each be the text"),
        ("a.csv", b"", "empty"),
        ("a.jsonl.gz", gzip.compress(LINES.encode(), mtime=0)[:30], "cannot be read"),
        ("a.epub", b"PK\x03\x04", "does not read .epub"),
        ("a.bin", bytes(40) + bytes(range(256)) * 4, "binary"),
        ("a.json", b'[{"title": {"en": "x"}}]', "the title is a dict"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_cannot_be_read_is_named(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    [problem] = rows(tmp_path / name)
    assert cause in problem


@pytest.mark.parametrize("damage", [b"", b"damaged!"])
def test_a_damaged_archive_gives_the_records_before_the_damage(save, damage):
    lines = "".join(f'{{"id": {n}, "text": "{"salt " * 100}"}}\n' for n in range(400))
    *sound, problem = read(save("a.jsonl.gz", gzip.compress(lines.encode())[:-8] + damage))
    assert [record.id for record in sound] == list(range(400))
    assert "cannot be read" in problem.problem


def test_a_pipe_is_refused_and_not_read_in_part(tmp_path):
    reader, writer = os.pipe()
    os.write(writer, b"The first line.\n" * 1000)
    os.close(writer)
    (tmp_path / "piped.txt").symlink_to(f"/dev/fd/{reader}")
    [refusal] = find_files([tmp_path / "piped.txt"], Layout())[0].records()
    os.close(reader)
    assert "a pipe can be read only once" in str(refusal)


def test_a_bad_row_spoils_only_itself(tmp_path):
    (tmp_path / "a.csv").write_text('id,text\n1,"no end\n2,fine\n3,one,too many\n4,"also, fine"\n')
    records = read(tmp_path / "a.csv")
    assert [(r.place[-1], isinstance(r, BadRecord)) for r in records] == [
        ("2", True),
        ("3", False),
        ("4", True),
        ("5", False),
    ]


def test_years_and_language_tags(tmp_path):
    (tmp_path / "a.csv").write_text(
        "title,Date,PY,Language\na,3 May 2019,,pt-BR\nb,2001,2021,English\nc,12345,,\n"
    )
    found = [(record.year, record.language) for record in read(tmp_path / "a.csv")]
    assert found == [(2019, "pt-BR"), (2021, None), (None, None)]
