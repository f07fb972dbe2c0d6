"""The forms in which Python callers may give documents."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from adagm.errors import DocumentError
from adagm.results import Document

DocumentLike = str | Document | Mapping[str, Any]
"""A text, a `Document`, or a mapping with `text` and `title`."""


def as_documents(documents: Iterable[DocumentLike]) -> Iterator[Document]:
    if isinstance(documents, str | Mapping):
        raise DocumentError("expected several documents: for one, call generate")
    for index, given in enumerate(documents):
        if isinstance(given, Mapping):
            if unknown := given.keys() - {"id", "title", "text"}:
                raise DocumentError(
                    f"document {index} may have an id, a title and a text, not {sorted(unknown)}"
                )
            parts = given.get("text"), given.get("title")
        else:
            parts = (given.text, given.title) if isinstance(given, Document) else (given, None)
        text, title = ("" if part is None else part for part in parts)
        if not (isinstance(text, str) and isinstance(title, str)):
            raise DocumentError(f"the title and text of document {index} must be strings")
        yield Document(text, title)
