"""What reference managers and literature databases export."""

import gzip
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.files import EXPORTS, read, rows, titles

TITLES = json.loads((EXPORTS / "expected.json").read_text())
ABSTRACT = (
    "We surveyed six estuaries for ten years after dike removal. "
    "Sediment accretion and tidal flooding set the pace of salt marsh recovery."
)
FIRST_RECORDS = {
    "abstract.docx": (None, None),
    "crossref_api.json": (None, None),
    "endnote.enw": (2021, ("field study",)),
    "endnote.xml": (None, ()),
    "eric.nbib": (2021, ("Field Studies",)),
    "openalex.csv": (2021, None),
    "openalex_selected_fields.json": (2021, None),
    "openalex_works.json": (2021, ("Field study",)),
    "papers.parquet": (None, None),
    "pubmed.nbib": (2021, ("field study",)),
    "pubmed.xml": (None, ()),
    "savedrecs.xls": (None, ("field study",)),
    "scopus_extra_cell.csv": (2021, ("field study",)),
    "scopus_repeated_field.bib": (2021, ("field study", "monitoring")),
    "wos_tagged.txt": (2021, ("field study", "monitoring")),
}
TAGGED = ["endnote.enw", "eric.nbib", "pubmed.nbib", "wos_tagged.txt"]


@pytest.mark.parametrize("name", TITLES)
def test_each_export_gives_its_records(name):
    assert titles(EXPORTS / name) == TITLES[name]
    first = read(EXPORTS / name)[0]
    assert re.sub("</?jats:p>", "", first.text) == ABSTRACT
    assert (first.year, first.keyphrases) == FIRST_RECORDS[name]


@pytest.mark.parametrize("name", TITLES)
def test_each_is_known_by_its_look_alone(save, name):
    assert titles(save("stdin", gzip.compress((EXPORTS / name).read_bytes()))) == TITLES[name]


@pytest.mark.parametrize("name", TAGGED)
@pytest.mark.parametrize("ending", ["\r\n", "\r", " \n", "\r\r\n"])
def test_tagged_files_joined_under_another_suffix(save, name, ending):
    text = (EXPORTS / name).read_text().replace("\n", ending)
    assert rows(save("all.ris", text + text)) == 2 * rows(EXPORTS / name)


@pytest.mark.parametrize("name", TAGGED)
def test_tags_that_passed_through_a_word_processor(save, name):
    text = re.sub(
        "(?m)^(AB|%X) +", lambda tag: tag[0].replace(" ", "\xa0"), (EXPORTS / name).read_text()
    )
    assert rows(save(name, text.replace("- We", "– We"))) == rows(EXPORTS / name)


@given(
    st.sampled_from(["PMID- 1\nAB  - %s\n", "PT J\nAB %s\nER\n", "%%0 Book\n%%X %s\n"]),
    st.lists(st.sampled_from(["AB", "ER", "-", "%T", "salt", "TI"]), max_size=9),
    st.integers(1, 3),
)
def test_wrapping_changes_no_abstract(tmp_path_factory, entry, words, count):
    path = tmp_path_factory.getbasetemp() / "wrapped.txt"
    path.write_text(entry % "\n      ".join(["We", *words]) * count)
    assert [record.text for record in read(path)] == [" ".join(["We", *words])] * count


def test_entries_that_begin_with_another_tag(save):
    refer = "%T Salt\n%0 Book\n%K a, b\n\n%T Bats\n%0 Book\n%K c\nd, e\n%X One.\n\nTwo.\n"
    assert rows(save("a.txt", refer)) == [
        (None, "Salt", "", ("a", "b")),
        (None, "Bats", "One. Two.", ("c", "d, e")),
    ]
    central = "PMC - P1\nPMID- 1\nTI  - Salt\nOT  - *tidal\n      flats\n\nPMC - P2\nBTI - Bats\n"
    assert rows(save("b.txt", central)) == [
        ("1", "Salt", "", ("tidal flats",)),
        (None, "Bats", "", None),
    ]


def test_the_marks_around_entries_are_no_fields():
    for record in read(EXPORTS / "wos_tagged.txt"):
        assert list(record.fields) == ["PT", "AU", "TI", "SO", "DE", "AB", "PY", "UT"]


def test_keywords_plus_are_no_id(save):
    tagged = save("a.txt", "PT J\nTI Salt\nID TIDES; MUD\nDA 2026-01-05\nEA DEC 2024\nUT W1\nER\n")
    assert [(record.id, record.year) for record in read(tagged)] == [("W1", 2024)]


def test_ris_with_repeated_abstracts_and_listed_keywords(save):
    text = "TY - JOUR\nT1 - Salt\nY1 - 2019/05//\nN2 - One.\nN2 - Two.\nKW - a; b\nKW - c, d\ne\n"
    [record] = read(save("a.ris", text))
    assert (record.text, record.year) == ("One. Two.", 2019)
    assert record.keyphrases == ("a", "b", "c, d", "e")
    assert record.fields["primary_title"] == "Salt"


def test_bibtex_strings_and_repeated_keywords(save):
    text = (
        '@string{sm = "Salt"}\n@STRING{both = SM # { marsh}}\n'
        '@misc{a, title = both # "es of C# and {"}F#{"}", keywords = {a}, keywords = {b; c}}\n'
    )
    assert rows(save("a.bib", text)) == [("a", 'Salt marshes of C# and "F#"', "", ("a", "b", "c"))]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("From $5 million to $10 million", None),
        ("US$5-US$10, or 5$ and 10$ each", None),
        (r"Up to \$5 for $\alpha$ and $n$ at $3", "Up to $5 for α and n at $3"),
        (r"$2 a day and $ \beta $ cells", "$2 a day and β cells"),
    ],
)
def test_bibtex_tells_prices_from_formulas(save, source, text):
    assert titles(save("a.bib", f"@misc{{a, title = {{{source}}}}}")) == [text or source]


def test_pubmed_xml_in_full(save):
    text = """<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "pubmed.dtd"><PubmedArticleSet>
    <PubmedArticle><MedlineCitation><PMID>1</PMID><DateRevised><Year>2025</Year></DateRevised>
      <Article><Journal><JournalIssue><PubDate><MedlineDate>1998 Dec-1999 Jan</MedlineDate>
        </PubDate></JournalIssue></Journal><ArticleTitle>CO<sub>2</sub> in <i>mud</i></ArticleTitle>
      </Article><KeywordList><Keyword>tides</Keyword></KeywordList></MedlineCitation>
    </PubmedArticle>
    <PubmedBookArticle><BookDocument><PMID>2</PMID><Book><BookTitle>Bats</BookTitle>
      <PubDate><Year>2010</Year></PubDate></Book><Abstract><AbstractText>They fly.</AbstractText>
    </Abstract></BookDocument></PubmedBookArticle><PubmedArticle><MedlineCit"""
    path = save("a.xml", text)
    *sound, cut = rows(path)
    assert sound == [("1", "CO2 in mud", "", ("tides",)), ("2", "Bats", "They fly.", ())]
    assert [record.year for record in read(path)[:2]] == [1998, 2010]
    assert "not valid XML" in cut


def test_endnote_xml_in_full(save):
    text = (
        "\n<?xml version='1.0' encoding='UTF-8'?><xml><records><record><titles><title><style>Café "
        "</style><style>culture</style></title></titles><dates><year><style>2020</style></year>"
        "</dates><keywords><keyword>a; b</keyword><keyword>c</keyword></keywords>"
        "<abstract>One.\x0bTwo.</abstract></record></records></xml>"
    )
    path = save("a.xml", text.encode("utf-16"))
    assert rows(path) == [(None, "Café culture", "One. Two.", ("a", "b", "c"))]
    assert read(path)[0].year == 2020


def test_jats(save):
    text = """<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd">
    <article xmlns="urn:jats" xml:lang="en"><front><article-meta>
      <article-id pub-id-type="doi">10.5555/1</article-id>
      <title-group><article-title>Salt&ndash;water<fn><p>Funded.</p></fn></article-title></title-group>
      <pub-date><year>2022</year></pub-date><pub-date><year>2021</year></pub-date>
      <abstract abstract-type="teaser"><p>Read on.</p></abstract>
      <abstract><title>Abstract</title><p>One <italic>tide</italic>.</p><p>Two.</p></abstract>
      <kwd-group><kwd>tides</kwd></kwd-group><kwd-group xml:lang="de"><kwd>Ebbe</kwd></kwd-group>
    </article-meta></front><body><sec><title>Sites</title><p>Six.</p></sec></body>
    <back><ref><article-title>Other</article-title></ref></back></article>"""
    path = save("a.nxml", text)
    assert rows(path) == [("10.5555/1", "Salt–water", "One tide.\n\nTwo.", ("tides",))]
    [whole] = read(path, text_column="body")
    assert (whole.text, whole.year, whole.language) == ("Sites\n\nSix.", 2021, "en")


def test_a_broken_xml_record_spoils_only_itself_in_joined_files(save):
    marked = ["R&D&nbsp;&#x0B;&#60;", "a<b", "<mml:mi>x</mml:mi><![CDATA[ & <y>]]>"]
    records = "".join(f"<record><titles><title>{t}</title></titles></record>\n" for t in marked)
    found = rows(
        save("a.xml", f"<?xml version='1.0'?><xml><records>{records}</records></xml>" * 400)
    )
    assert [row[1] for row in found[::3] + found[2::3]] == ["R&D <"] * 400 + ["x & <y>"] * 400
    assert "a.xml:1199: not valid XML" in found[-2]
