"""Whatever a file holds, it gives records or a clear refusal, in time linear in its size."""

import io
import json
import re
import time
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adagm import ThesaurusError
from adagm.formats.records import BadRecord, Layout
from adagm.thesaurus.reading import read_concepts
from service.markup import title_and_text
from tests.formats.files import read, titles
from tests.formats.samples import DOCUMENTS, PAGE, THESAURI, ods, ods_row, zipped

UNFORESEEN = "cannot be read"
"""How an error is reported that no reader expected."""
TEXTS = {
    name: content
    for name, content in DOCUMENTS.items()
    if not name.endswith((".docx", ".ods", ".parquet", ".xls"))
} | {name: text.encode() for name, text in THESAURI.items()}
HUGE_REFERENCE = f"&#{'9' * 5000};"
MARKS = [*'"\n,\t{}[]<>&\\$\0@:', "", "null", "1e999", "\\ud800", "<![", HUGE_REFERENCE]
EDITS = st.lists(
    st.tuples(st.integers(0, 99), st.sampled_from([0, 1, 5, 40]), st.sampled_from(MARKS)),
    min_size=1,
    max_size=3,
)
RDF, TURTLE = THESAURI["terms.rdf"], THESAURI["terms.ttl"]


def edited(content, edits):
    for percent, length, mark in edits:
        at = len(content) * percent // 100
        content = content[:at] + mark.encode() + content[at + length :]
    return content


def problems(path):
    if not path.name.startswith("terms"):
        return [record.problem for record in read(path) if isinstance(record, BadRecord)]
    try:
        read_concepts(path, Layout())
    except ThesaurusError as error:
        return [str(error)]
    return []


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from(sorted(TEXTS)), EDITS)
def test_any_damage_is_foreseen(tmp_path_factory, name, edits):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(edited(TEXTS[name], edits))
    assert UNFORESEEN not in "".join(problems(path))


@settings(derandomize=True, deadline=None)
@given(EDITS)
def test_any_page_gives_tidy_text(edits):
    title, text = title_and_text(edited(PAGE.encode(), edits).decode(errors="replace"))
    assert title == " ".join(title.split())
    assert "\0" not in text


def test_a_reference_to_no_character(save):
    assert title_and_text(f"<h1>Salt{HUGE_REFERENCE}</h1>") == ("Salt\ufffd", "")
    text = f"<xml><records><record><titles><title>{HUGE_REFERENCE}</title></titles></record>"
    assert titles(save("a.xml", text)) == [HUGE_REFERENCE]


ONCE_QUADRATIC = {
    "open-quotes.csv": "title,text\n" + 'a","b\n' * 10_000,
    "open-quotes.tsv": "title\ttext\n" + 'a"\t"b\n' * 10_000,
    "lists.json": json.dumps({"title": "a"} | {f"k{n}": [] for n in range(10_000)}),
    "prose.json": json.dumps({"title": "a"} | {f"k{n}": "a " * 22 for n in range(20_000)}),
    "late-errors.json": '[{"text": "%s"},' % ("a" * 2_200_000) + '{"a":x},' * 20_000,
    "terms-heading.csv": "id,a" + " " * 60_000 + "b c\n1,2",
    "terms-long-line.txt": "a " * 100_000,
}


@pytest.mark.parametrize("name", ONCE_QUADRATIC)
def test_time_is_linear(save, name):
    path, start = save(name, ONCE_QUADRATIC[name]), time.process_time()
    assert UNFORESEEN not in "".join(problems(path))
    assert time.process_time() - start < 5


def with_stray_cell(place):
    book = openpyxl.Workbook()
    book.active["A1"], book.active[place] = "title", "Salt"
    book.save(file := io.BytesIO())
    return file.getvalue()


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
PAST_A_LIMIT = {
    "wide.csv": "title" + ",x" * 20_000,
    "strings.bib": "@string{a = {salt}}\n" + "@string{a = a # a}\n" * 20,
    "aliases.md": f"---\na: &a {'b' * 20_000}\ntitle: [{'*a,' * 3000}]\n---\n",
    "far.xlsx": with_stray_cell("XFD1300"),
    "rows.ods": ods(ods_row("title"), ods_row("a" * 20_000, repeats=3000)),
    "spaces.ods": ods(ods_row("title"), ods_row('a<text:s text:c="60000000"/>b')),
    "terms-entities.rdf": RDF.replace("]>", f'<!ENTITY e0 "0123456789">{LAUGHS}]>'),
    "terms-deep.rdf": RDF.replace("</r:RDF>", "<s:Concept><s:broader>" * 200 + "</r:RDF>"),
    "terms-deep.ttl": f"{TURTLE} :a :b {'<<( :a :b ' * 300} :c {' )>>' * 300} .",
    "terms-prefix.ttl": f"@prefix p: <http://example.org/{'a' * 3000}> .\n{TURTLE} :a :b p:c .",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_small_file_that_would_take_much_is_refused(save, name):
    [problem] = problems(save(name, PAST_A_LIMIT[name]))
    assert "the limit of" in problem


def test_a_workbook_without_sheets(save):
    with zipfile.ZipFile(io.BytesIO(ods())) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    parts["content.xml"] = re.sub(rb"</?table:table[^>]*>", b"", parts["content.xml"])
    assert problems(save("a.ods", zipped(parts))) == ["the workbook has no sheet of cells"]
