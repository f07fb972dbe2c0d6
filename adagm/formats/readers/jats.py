"""JATS articles, one a file or in a set, as PubMed Central and publishers give them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.trees import Element, first, names, read_elements, texts

_META = "front/article-meta"
_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    return read_elements(path, name, layout, ["article"], partial(_fields, layout=layout))


def _fields(article: Element, layout: Layout) -> dict[str, object]:
    # Abstracts with a type are teasers, highlights and lay summaries.
    abstract = first(article, f"{_META}/abstract[not(@abstract-type)]", f"{_META}/abstract")
    heading, _, rest = abstract.partition("\n\n")
    own = "not(@xml:lang) or @xml:lang = ancestor::article/@xml:lang"
    groups = f"{_META}/kwd-group[not(starts-with(@kwd-group-type, 'abbr'))]"
    fields: dict[str, object] = {
        "id": first(article, f"{_META}/article-id[@pub-id-type='doi']", f"{_META}/article-id"),
        "authors": names(
            article, f"{_META}//contrib[@contrib-type='author']//name", "surname", "given-names"
        ),
        "title": first(article, f"{_META}/title-group/article-title"),
        "journal": first(article, "front/journal-meta//journal-title"),
        "year": min(texts(article, f"{_META}/pub-date/year"), default=""),
        "abstract": rest if heading.lower() == "abstract" else abstract,
        "keywords": texts(article, f"{groups}[{own}]//kwd") or texts(article, f"{groups}[1]//kwd"),
        "language": article.get(_LANGUAGE, ""),
    }
    if not abstract or layout.text_column == "body":  # else too long for a spreadsheet's cell
        fields["body"] = first(article, "body")
    return fields
