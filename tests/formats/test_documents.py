"""Files that are one document."""

import io
import zipfile

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from tests.formats.files import EXPORTS, read, titles


def pdf(*pages, password=None):
    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer = PdfWriter()
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page, content = writer.add_blank_page(600, 800), StreamObject()
        shown = "".join(f"({line}) Tj 0 -20 Td " for line in lines)
        content.set_data(f"BT /F 10 Tf 50 750 Td {shown}ET".encode())
        page.update(named(Resources=named(Font=named(F=font))))
        page.replace_contents(content)
    if password is not None:
        writer.encrypt(password, "owner", algorithm="AES-128")
    writer.write(file := io.BytesIO())
    return file.getvalue()


def test_an_encrypted_pdf_is_read_unless_it_has_a_password(save):
    assert read(save("a.pdf", pdf(["Salt marshes"], password="")))[0].text == "Salt marshes"
    assert titles(save("b.pdf", pdf(["Salt"], password="x"))) == ["the PDF needs a password"]


def test_running_headers_go_and_the_title_stays(save):
    body = ["A marsh keeps salt.", "Its recovery is slow.", "Birds return.", "So do eels."]
    heads = ["Salt marsh recovery", "Doe and Roe"] * 2
    pages = [
        [f"Invented Letters 12, {40 + n}", heads[n], line, "Downloaded from the library", str(n)]
        for n, line in enumerate(body)
    ]
    assert read(save("a.pdf", pdf(*pages)))[0].text.splitlines() == [heads[0], *body]
    assert read(save("b.pdf", pdf(body, body)))[0].text.splitlines() == body * 2


@pytest.mark.parametrize(
    ("front", "title", "text"),
    [
        ("---\ntitle: >\n  Salt\n  marshes\nlayout: post\n...", "Salt marshes", "Sites\n\nSix."),
        ("\n---\nTitle: 'It''s 1984'\nabstract: Wet.\n---", "It's 1984", "Wet.\n\nSites\n\nSix."),
        ("---\ntitle: Salt: a history\n---", "Salt: a history", "Sites\n\nSix."),
        ("---\ntitle: {en: Salt}\nauthor: Doe\n---", "Sites", "Six."),
        ("---\n\nA rule, then prose.\n\n---", "Sites", "A rule, then prose.\n\nSix."),
    ],
)
def test_front_matter(save, front, title, text):
    [record] = read(save("a.md", f"{front}\n# Sites\nSix."))
    assert (record.title, record.text) == (title, text)


def test_front_matter_gives_year_language_and_keywords_in_a_text_file_too(save):
    [record] = read(save("a.txt", "---\ndate: 2021-03-05\nlang: no\ntags: [a, b]\n---\nSalt."))
    assert (record.year, record.language, record.keyphrases) == (2021, "no", ("a", "b"))
    assert record.text == "Salt."


def test_a_page_of_line_breaks(save):
    [record] = read(save("a.html", "<title>Salt</title><p>" + "wet<br>" * 50_000 + "<!-- x -->end"))
    assert (record.title, record.text) == ("Salt", "wet " * 50_000 + "end")


def test_docx_with_tables_headings_and_tracked_changes(save):
    def run(text, tag="t"):
        return f'<w:r><w:{tag} xml:space="preserve">{text}</w:{tag}></w:r>'

    more = (
        f'<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{run("Sites")}</w:p>'
        f"<w:p>{run('They ')}<w:del>{run('sink', 'delText')}</w:del><w:ins>{run('rise')}</w:ins>"
        f"</w:p><w:tbl><w:tr><w:tc><w:p>{run('a &lt;b&gt;')}</w:p></w:tc></w:tr></w:tbl></w:body>"
    )
    file = io.BytesIO()
    with zipfile.ZipFile(EXPORTS / "abstract.docx") as old, zipfile.ZipFile(file, "w") as new:
        for part in old.namelist():
            new.writestr(part, old.read(part).replace(b"</w:body>", more.encode()))
    [record] = read(save("a.docx", file.getvalue()))
    assert record.text.split("\n\n")[1:] == ["Sites", "They rise", "a <b>"]
