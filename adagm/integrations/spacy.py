"""`nlp.add_pipe("adagm")`. spaCy finds it by its entry point, and imports it for every pipeline."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from itertools import islice
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup

import adagm
from adagm.results import Document, Keyphrase

_MULTILINGUAL = ("xx", "mul")


class Keyphrases:
    """Sets `doc.spans[spans_key]` to the phrases' places, and `doc._.keyphrases` to the phrases.

    A span's label is its phrase and its id the phrase's key. The group's `attrs["scores"]` has a
    score for each span, as spaCy's own span categoriser leaves them.
    """

    def __init__(
        self, generator: "adagm.KeyphraseGenerator", spans_key: str, options: Mapping[str, Any]
    ) -> None:
        generator.generate_many([Document("A")], **options)  # refuses bad options at once
        self._generator, self._spans_key, self._options = generator, spans_key, options
        _extend_doc()

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        _extend_doc()  # a worker process has only unpickled this
        remaining = iter(docs)
        while batch := list(islice(remaining, batch_size)):
            texts = [doc.text for doc in batch]
            filled = [text for text in texts if text.strip()]
            results = iter(self._generator.generate_many(filled, **self._options))
            for doc, text in zip(batch, texts, strict=True):
                self._annotate(doc, next(results).keyphrases if text.strip() else ())
                yield doc

    def _annotate(self, doc: Doc, phrases: tuple[Keyphrase, ...]) -> None:
        group = SpanGroup(doc, name=self._spans_key, attrs={"scores": []})
        for phrase in phrases:
            for place in phrase.spans:
                span = doc.char_span(place.start, place.end, phrase.text, alignment_mode="expand")
                if span is not None:
                    span.id_ = phrase.key
                    group.append(span)
                    group.attrs["scores"].append(phrase.score)
        doc.spans[self._spans_key] = group
        doc._.keyphrases = list(map(asdict, phrases))  # plain data, which spaCy can serialise


def _extend_doc() -> None:
    """Not on import, which would take the name from programs that never use the component."""
    if not Doc.has_extension("keyphrases"):
        Doc.set_extension("keyphrases", default=None)


@Language.factory(
    "adagm",
    assigns=["doc.spans", "doc._.keyphrases"],
    default_config={
        "model": None,
        "device": "auto",
        "threads": None,
        "spans_key": "keyphrases",
        "options": {},
    },
)
def make_keyphrases(
    nlp: Language,
    name: str,
    model: str | None,
    device: Any,
    threads: int | None,
    spans_key: str,
    options: dict[str, Any],
) -> Keyphrases:
    """The language is the pipeline's, unless that is multilingual or `options` names another."""
    language = None if nlp.lang in _MULTILINGUAL else nlp.lang
    generator = adagm.KeyphraseGenerator(model, device=device, threads=threads)
    return Keyphrases(generator, spans_key, {"language": language} | options)
