import gzip

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adagm import ThesaurusError
from adagm.formats.records import Layout
from adagm.thesaurus.concepts import Concepts, Kind, Label
from adagm.thesaurus.reading import read_concepts

SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = f"""@prefix skos: <{SKOS}> . @prefix : <http://example.org/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Energy terms"@en .
:pump a skos:Concept ; skos:prefLabel "Heat pumps"@en-GB, "Wärmepumpe"@de ; skos:notation "E.1" ;
    skos:altLabel "Reverse fridge"@en ; skos:hiddenLabel "heet pump"@en ; skos:broader :heating .
:heating a skos:Concept ; xl:prefLabel [ xl:literalForm "Heating"@en ] ; skos:broader :pump .
:old skos:prefLabel "Warmth machines"@en ; owl:deprecated true ; dct:isReplacedBy :older .
:older owl:deprecated true ; dct:isReplacedBy :old, :pump .
:gone a skos:Concept ; skos:prefLabel "Coal"@en ; owl:deprecated true .
"""
XML = f"""<?xml version="1.0" encoding="UTF-16"?>
<!DOCTYPE rdf:RDF [<!ENTITY ex "http://example.org/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="{SKOS}">
<skos:Concept rdf:about="&ex;a"><skos:prefLabel xml:lang="de">Öl</skos:prefLabel></skos:Concept>
</rdf:RDF>"""


@pytest.fixture
def read(tmp_path):
    def reading(name, content):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_concepts(tmp_path / name, Layout())

    return reading


def outline(concepts):
    return [(each.uri, *(label.text for label in each.labels)) for each in concepts]


def test_skos_with_cycles_and_deprecated_concepts(read):
    pump, heating = read("energy.ttl.gz", gzip.compress(TURTLE.encode()))
    assert pump.labels == [
        ("Heat pumps", "en", Kind.PREFERRED),
        ("Wärmepumpe", "de", Kind.PREFERRED),
        ("Reverse fridge", "en", Kind.ALTERNATIVE),
        ("heet pump", "en", Kind.HIDDEN),
        ("Warmth machines", "en", Kind.HIDDEN),
    ]
    assert (pump.notation, pump.relatives, heating.relatives) == ("E.1", [1], [0])
    assert heating.label("de").text == "Heating"
    stored = Concepts.of([pump, heating])
    assert list(stored) == [pump, heating]
    for name in ("<http://example.org/old>", "HEAT  pumps", "reverse fridge", "E.1"):
        assert stored.named(name) == [0]
    assert stored.named("Coal") == []


@pytest.mark.parametrize(
    "content", [XML.encode("utf-16"), f'<http://example.org/a> <{SKOS}prefLabel> "\\u00D6l"@de .']
)
def test_rdf_is_known_by_its_look(read, content):
    assert outline(read("download", content)) == [("http://example.org/a", "Öl")]


def test_an_external_entity_is_not_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("elsewhere")
    entity = f'<!ENTITY other SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    with pytest.raises(ThesaurusError, match="not valid RDF/XML"):
        read("a.rdf", XML.replace("]>", entity).replace("Öl", "&other;"))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "a.txt",
            "\ufeffLaw, Roman\r\n\r\n- Name\r\nname\r\n",
            [(None, "Law, Roman"), (None, "Name", "name")],
        ),
        ("a.csv", "Tag\nCafé\nNull\n".encode("utf-16"), [(None, "Café"), (None, "Null")]),
        (
            "a.tsv",
            "<http://x/1>\tTerm\t1.1\nhttp://x/2\tOil\n",
            [("http://x/1", "Term"), ("http://x/2", "Oil")],
        ),
        (
            "a.csv",
            "Our tags\n\nID;Name;Synonyms\n007;Car;auto, motor car\n",
            [("007", "Car", "auto", "motor car")],
        ),
        ("a.csv", "uri,notation,label_en,label_de\nu:1,,Oil,Öl\n", [("u:1", "Oil", "Öl")]),
        ("a.txt", "tag,count\ncar,12\n", [(None, "car")]),
        ("a.txt", "Food\n\tBread\n\tCheese\n", [(None, "Food"), (None, "Bread"), (None, "Cheese")]),
        ("a.tsv", "<http://x/1>;Oil\n", [("http://x/1", "Oil")]),
        ("a.tsv", "12\tName\n13\tOil\n", [("12", "Name"), ("13", "Oil")]),
        ("a.csv", "id,term\n1,Car\n1,Auto\n", [("1", "Car", "Auto")]),
    ],
)
def test_lists_and_tables(read, name, content, expected):
    assert outline(read(name, content)) == expected


def test_a_repeated_id_is_reported(read, caplog):
    read("a.csv", "id,term\n1,Car\n1,Auto\n")
    assert "ids stand in several rows, such as 1" in caplog.text


def test_a_spreadsheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Kept by the archive"])
    sheet = book.create_sheet("Terms")
    for row in (["id", "Term", "Synonym 1", "Parent"], [1, "Vehicles"], [2, "Car", "Auto", 1]):
        sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    concepts = read_concepts(tmp_path / "a.xlsx", Layout())
    assert outline(concepts) == [("1", "Vehicles"), ("2", "Car", "Auto")]
    assert concepts[1].relatives == [0]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "holds no term"),
        ("a.txt", "car, bus, tram\n", "a term on each line"),
        ("a.tsv", "<http://x/1>\t\n", "no term beside"),
        ("a.ttl", "", "no skos:Concept"),
        ("a.ttl", TURTLE[:-30], "not valid Turtle.*line 10"),
        ("a.rdf", XML[:-10], "cut short"),
        ("a.csv", "Car,Auto\nBus,Coach\n", "Name the columns"),
        ("a.csv", "id,term\n1,Law, Roman\n", "line 2 has more than 2 cells"),
        ("a.csv", "id,term,\n1,Law,Roman,\n2,Oil,\n", "line 2 has more than 2 cells"),
        ("a.csv", "id,term,synonyms\n1,Law, Roman,\n2,Oil,\n", "line 2 has more than 3 cells"),
        ("a.json", '{"terms": ["Car"]}', "it is JSON"),
        ("a.txt.gz", gzip.compress(b"Car\n" * 99, mtime=0)[:-9], "cannot be read"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(read, name, content, cause):
    with pytest.raises(ThesaurusError, match=f"{name}: .*{cause}"):
        read(name, content)


def test_brackets_hold_a_qualifier_or_an_acronym():
    assert Label("Mercury (planet)").parts() == (["Mercury"], "planet")
    assert Label("Value added tax (VAT)").parts() == (["Value added tax", "VAT"], "")
    assert Label("Iron(III)").parts() == (["Iron(III)"], "")


@given(st.lists(st.text("abé ,;\"'", min_size=1).filter(str.strip), min_size=1, max_size=6))
def test_quoted_terms_come_back_as_written(tmp_path_factory, terms):
    path = tmp_path_factory.getbasetemp() / "quoted.csv"
    rows = [f'{n},"{term.replace(chr(34), 2 * chr(34))}"' for n, term in enumerate(terms)]
    path.write_text("\n".join(["id,term", *rows]), encoding="utf-8")
    expected = [(str(n), " ".join(term.split())) for n, term in enumerate(terms)]
    assert outline(read_concepts(path, Layout())) == expected
