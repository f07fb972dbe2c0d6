"""The tools that people use today, from PyPI."""

from collections.abc import Callable
from pathlib import Path

from adagm import Document
from adagm.formats.reading import find_files
from adagm.formats.records import Layout, Record

Tagger = Callable[[Document], list[str]]
TOP = 10


def read_documents(path: Path) -> list[Document]:
    records = (record for file in find_files([path], Layout()) for record in file.records())
    return [Document(record.text, record.title) for record in records if isinstance(record, Record)]


def _joined(document: Document) -> str:
    return f"{document.title.rstrip(' .')}. {document.text}" if document.title else document.text


def yake(language: str | None = None) -> Tagger:
    """Its defaults (up to three words), and the top 10."""
    from yake import KeywordExtractor

    extractor = KeywordExtractor(lan=language or "en", top=TOP)
    return lambda document: [phrase for phrase, _ in extractor.extract_keywords(_joined(document))]


def keybert() -> Tagger:
    """Its default model, all-MiniLM-L6-v2, with phrases of one or two words, and the top 10."""
    from keybert import KeyBERT

    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    return lambda document: [
        phrase
        for phrase, _ in model.extract_keywords(
            _joined(document), keyphrase_ngram_range=(1, 2), top_n=TOP
        )
    ]
