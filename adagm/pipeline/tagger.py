"""The two methods that a generator and a client share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, Unpack, overload

from adagm.errors import DocumentError, OptionError
from adagm.options import LANGUAGE_TAG, OptionArguments, Options, checked_metadata
from adagm.results import Document, Result

DocumentLike = str | Document | Mapping[str, Any]


class Tagger(ABC):
    def generate(
        self, text: str = "", *, title: str = "", **options: Unpack[OptionArguments]
    ) -> Result:
        """The keyphrases of one document, best first. A `title` alone is a document too.

        `options` are those of `adagm.options.Options`, such as `top_k=5` or `include="present"`.
        Raises `DocumentError` for a blank document, and `OptionError` for a bad option.
        """
        [outcome] = self.generate_many([Document(text, title)], errors="return", **options)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    @overload
    def generate_many(
        self,
        documents: Iterable[DocumentLike],
        *,
        errors: Literal["raise"] = "raise",
        **options: Unpack[OptionArguments],
    ) -> list[Result]: ...

    @overload
    def generate_many(
        self,
        documents: Iterable[DocumentLike],
        *,
        errors: Literal["return"],
        **options: Unpack[OptionArguments],
    ) -> list[Result | Exception]: ...

    def generate_many(
        self,
        documents: Iterable[DocumentLike],
        *,
        errors: Literal["raise", "return"] = "raise",
        **options: Unpack[OptionArguments],
    ) -> list[Any]:
        """The results in order. Batching makes this faster than a loop over `generate`.

        A document is a text, a `Document`, or a mapping with `text`, `title`, `language` and
        `metadata`. The first that fails raises an error that names its index. With
        `errors="return"`, each error stands in its document's place instead. `options` are as for
        `generate`.
        """
        if errors not in ("raise", "return"):
            raise OptionError("errors: should be 'raise' or 'return'")
        if isinstance(documents, str | Mapping):
            raise DocumentError("expected several documents: for one, call generate")
        if hasattr(documents, "columns"):
            raise DocumentError(
                "a table would be read as its column names: pass one column, such as "
                "table['text'], or its rows, such as table[['title', 'text']].to_dict('records')"
            )
        given = list(map(_as_document, documents))
        tagged = self._tag([d for d in given if isinstance(d, Document)], Options.parse(options))
        outcomes = []
        for index, document in enumerate(given):
            outcome = next(tagged) if isinstance(document, Document) else document
            if isinstance(outcome, Exception) and errors == "raise":
                outcome.args = (f"document {index}: {outcome}",)
                raise outcome
            outcomes.append(outcome)
        return outcomes

    @abstractmethod
    def _tag(self, documents: Iterable[Document], options: Options) -> Iterator[Result | Exception]:
        """Each document's result, or what went wrong with it alone."""


def _as_document(given: DocumentLike) -> Document | DocumentError:
    if isinstance(given, Mapping):
        if unknown := given.keys() - {"id", "title", "text", "language", "metadata"}:
            return DocumentError(
                f"it may have an id, title, text, language and metadata, not {sorted(unknown)}"
            )
        text, title, language = given.get("text"), given.get("title"), given.get("language")
        metadata = given.get("metadata")
    elif isinstance(given, Document):
        text, title, language, metadata = given.text, given.title, given.language, given.metadata
    else:
        text, title, language, metadata = given, None, None, None
    text, title = ("" if part is None else part for part in (text, title))
    if not (isinstance(text, str) and isinstance(title, str)):
        return DocumentError("the title and text must be strings")
    if language is not None and not re.fullmatch(LANGUAGE_TAG, str(language)):
        return DocumentError("the language should be a tag such as de or pt-BR")
    try:
        metadata = None if metadata is None else checked_metadata(metadata)
    except ValueError as error:
        return DocumentError(f"metadata: {error}")
    return Document(text, title, language, metadata)
