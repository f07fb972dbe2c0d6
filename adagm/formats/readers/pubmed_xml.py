"""PubMed's XML, from E-utilities or the baseline files: articles and books."""

from collections.abc import Iterator
from pathlib import Path

from adagm.formats.fields import year_in
from adagm.formats.records import BadRecord, Layout, Record
from adagm.formats.trees import Element, first, names, read_elements, texts


def read(path: Path, name: str, layout: Layout) -> Iterator[Record | BadRecord]:
    return read_elements(path, name, layout, ["PubmedArticle", "PubmedBookArticle"], _fields)


def _fields(article: Element) -> dict[str, object]:
    def described(path: str) -> str:
        return f"MedlineCitation/Article/{path} | BookDocument/{path}"

    date = first(article, described("*/JournalIssue/PubDate/*"), "*/Book/PubDate/Year")
    return {
        "pmid": first(article, "*/PMID"),
        "doi": first(article, "*/ArticleIdList/ArticleId[@IdType='doi']"),
        "authors": names(article, described("AuthorList/Author"), "LastName", "ForeName"),
        "title": first(
            article, described("ArticleTitle"), described("VernacularTitle"), "*/Book/BookTitle"
        ),
        "journal": first(article, described("Journal/Title")),
        "year": year_in(date),
        "abstract": " ".join(
            texts(article, described("Abstract/AbstractText"))
            or texts(article, "*/OtherAbstract[1]/AbstractText")
        ),
        "keywords": texts(article, "*/KeywordList/Keyword"),
        "mesh_terms": texts(article, "*/MeshHeadingList/MeshHeading/DescriptorName"),
    }
