import datetime
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from tests.formats.files import EXPORTS, read, rows, titles
from tests.formats.samples import ods, ods_row

PROSE = "we counted the bats that fly at night " * 5


@pytest.mark.parametrize(
    ("header", "title", "text"),
    [
        ("id,Summary,Description", "b", "c"),
        ("Description,id,Summary", "c", "a"),
        ("id,text,summary", "", "b"),
        ("From,Subject,Body", "b", "c"),
        ("name,price,description", "a", "c"),
        ("Name,Subject,Title", "c", ""),
    ],
)
def test_titles_under_other_names(save, header, title, text):
    [record] = read(save("a.csv", f"Name,My export,\n{header}\na,b,c\n"))
    assert (record.title, record.text) == (title, text)


def test_the_choice_is_told_once_for_a_folder(save, caplog):
    for name in ("a.csv", "b.csv"):
        path = save(name, "Nr,title,summary,content,Jahr\n1,a,b,c,2020\n")
    assert [record.year for record in read(path.parent, year_column="Jahr")] == [2020, 2020]
    assert caplog.messages == [
        f"{path.with_name('a.csv')}: title from 'title', text from 'summary', year from 'Jahr'. "
        "'content' is read only where that text is empty"
    ]


@pytest.mark.parametrize(
    "records",
    [
        [{"title": "Salt", "notes": PROSE}, {"title": "Bats", "abstract": "They fly."}],
        [{"title": "Salt", "notes": PROSE, "abstract": ""}],
        [{"title": "Salt", "authors": "Doe A, Roe B, van Loe C, " * 20}],
    ],
)
def test_no_false_alarm_about_abstracts(save, caplog, records):
    read(save("a.json", json.dumps(records)))
    assert "title from 'title'" in caplog.text
    assert "no abstract found" not in caplog.text


def test_a_cell_too_many_after_the_text_leaves_the_rest_in_place(caplog):
    records = read(EXPORTS / "scopus_extra_cell.csv")
    assert {tuple(record.fields.values())[-4:-1] for record in records} == {
        ("We thank the fund.", "Roe, B., An older paper", "Scopus")
    }
    assert "scopus_extra_cell.csv:3: 10 cells under a header of 9" in caplog.text


@pytest.mark.parametrize(
    "row",
    [
        "Doe,Salt, sand,2021,It is wet.,tides,7",
        "Doe,Roe,Salt,2021,It is wet.,tides,7",
        "Doe,Salt,2021,It is wet, and cold.,tides,7",
        "Doe,Salt,2021,As in Roe et al., it is wet.,tides,7",
        "Doe,Salt,2021,It has 1,000 birds.,tides,7",
        "Doe,Salt,2021,It is wet, and cold.,tides,",
        "Doe,Salt,2021,It is wet.,a,b,c,7",
    ],
)
def test_a_cell_too_many_that_casts_doubt_is_refused(save, row):
    [problem] = titles(save("a.csv", f"authors,title,year,abstract,keywords,id\n{row}\n"))
    assert "is a delimiter unquoted?" in problem


@pytest.mark.parametrize("header_end", ["", ","])
@pytest.mark.parametrize("row_end", ["", ","])
@pytest.mark.parametrize("note", ["", "seen"])
def test_a_cell_too_many_among_trailing_delimiters(save, caplog, header_end, row_end, note):
    lines = [
        f"Salt,It is wet.,tides,2021,{note}",
        f"Bats,They fly.,night,wind,2022,{note}",
        f"Lime,It has 1,000 uses.,mortar,2023,{note}",
        f"Eels,They swim.,rivers,2024,{note}",
    ]
    text = f"title,abstract,keywords,year,note{header_end}\n" + f"{row_end}\n".join([*lines, ""])
    salt, bats, lime, eels = read(save("a.csv", text))
    assert (salt.year, bats.year, eels.year) == (2021, 2022, 2024)
    assert (bats.keyphrases, bats.fields["note"]) == (("night", "wind"), note)
    assert "is a delimiter unquoted?" in lime.problem
    assert "a.csv:3: 6 cells under a header of 5" in caplog.text


def test_a_spare_delimiter_or_an_unnamed_column_shifts_nothing(save, caplog):
    spare = save("a.csv", "title,text,year\nSalt,It is wet.,2021\nBats,They fly.,2022,\n")
    assert [record.year for record in read(spare)] == [2021, 2022]
    assert "a.csv:3: this row ends in a delimiter more" in caplog.text
    unnamed = save("b.csv", "title,text,\nSalt,It is wet.,\nBats,They fly.,seen\n")
    assert [record.fields[""] for record in read(unnamed)] == ["", "seen"]


def test_a_year_in_its_place_vouches_for_the_cells_before_it(save):
    path = save(
        "a.csv", "abstract,title,year,place,id\nWet,Salt,2021,Cork, Ireland,7\nA,B,,Ely,8\n"
    )
    assert rows(path)[0] == ("7", "Salt", "Wet", None)
    assert read(path)[0].fields["place"] == "Cork, Ireland"


def test_cells_of_a_sheet_read_as_they_show(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "text", "date"])
    book.active.append([7.0, "One._x000D_\nTwo.", datetime.datetime(2020, 1, 2)])
    book.create_sheet("Authors").append(["id", "name"])
    book.create_sheet("Empty")
    book.save(tmp_path / "a.xlsx")
    [record] = read(tmp_path / "a.xlsx")
    assert record.fields == {"id": "7", "text": "One.\nTwo.", "date": "2020-01-02"}


@pytest.mark.parametrize("name", ["a.ods", "stdin"])
def test_ods_with_repeated_cells_and_paragraphs(save, name):
    blanks = '<table:table-cell table:number-columns-repeated="%d"/>'
    book = ods(
        ods_row("My library"),
        ods_row("id", "note", "place", "title", "abstract", "date", blanks % 16_000),
        ods_row(
            '<table:table-cell office:value-type="float" office:value="7"/>',
            blanks % 2,
            'Café<text:s text:c="2"/><text:span>culture</text:span>',
            "One.</text:p><text:p>Two.",
            '<table:table-cell office:value-type="date" office:date-value="2020-01-02"/>',
        ),
        ods_row(blanks % 16_384, repeats=1_048_000),
    )
    assert rows(save(name, book)) == [("7", "Café  culture", "One.\nTwo.", None)]
    assert read(save(name, book))[0].year == 2020


def test_parquet_with_lists_dates_and_bytes(tmp_path):
    columns = {
        "id": [7],
        "title": ["Café".encode()],
        "abstract": [None],
        "keywords": [[{"display_name": "tides"}]],
        "published": [datetime.date(2020, 1, 2)],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    assert rows(tmp_path / "a.parquet") == [(7, "Café", "", ("tides",))]
    assert read(tmp_path / "a.parquet")[0].year == 2020
