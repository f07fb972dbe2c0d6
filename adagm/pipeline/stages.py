"""The stages. Each takes a batch of values and returns new ones."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

from adagm.decoding import DECODERS
from adagm.decoding.beams import Decoded
from adagm.options import Options
from adagm.pipeline.model import Model
from adagm.pipeline.plan import Plan
from adagm.ranking import selection, v1
from adagm.ranking.candidates import merge_terms, resolve
from adagm.ranking.ranker import Candidates
from adagm.ranking.wanted import Wanted
from adagm.results import Keyphrase, Notice, Style, Subject
from adagm.text.source import Source
from adagm.text.v2.languages import ENGLISH
from adagm.text.windows import Window


class RankedDocument(NamedTuple):
    language: str
    searches: Sequence[selection.Search]
    wanted: Wanted
    has_more: bool
    """The document goes on past the windows that were read."""


class Answer(NamedTuple):
    keyphrases: tuple[Keyphrase, ...]
    warnings: tuple[Notice, ...]


def prepare(model: Model, windows: Sequence[Window], styles: Sequence[Style]) -> list[Source]:
    return list(map(model.lexicon.source, windows, styles))


def propose(model: Model, sources: Sequence[Source], plans: Sequence[Plan]) -> list[list[Decoded]]:
    """A list for each of the plans' searches. They have as many, and share a decoder."""
    decode, encoded = DECODERS[plans[0].options.decoder], model.network.encode(sources)
    searches = zip(*[plan.searches.values() for plan in plans], strict=True)
    return [decode(copy(encoded), each) for each in searches]


def rank(
    model: Model,
    windows: Sequence[Window],
    sources: Sequence[Source],
    decoded: Sequence[Decoded],
    styles: Sequence[Style],
) -> list[Candidates]:
    hypotheses = [each.hypotheses for each in decoded]
    resolved = resolve(hypotheses, sources, windows, styles, model.lexicon)
    terms = list(map(merge_terms, resolved, windows))
    return model.ranker.rank(terms, windows, styles, model.lexicon.phrasebook)


def answer(model: Model, documents: Sequence[RankedDocument]) -> list[Answer]:
    select = v1.select if model.manifest.text_version == 1 else selection.select
    return [
        Answer(
            tuple(select(document.searches, document.wanted)), language_warnings(model, document)
        )
        for document in documents
    ]


def assign(
    model: Model, documents: Sequence[RankedDocument], options: Options
) -> list[tuple[Subject, ...]]:
    """From the first search alone, so that a longer list begins as a shorter one does."""
    if options.thesaurus is None:
        return [()] * len(documents)
    thesaurus, limits = model.thesauri[options.thesaurus], (options.top_k, options.min_score)
    return [thesaurus.subjects(each.searches[0][1], each.language, *limits) for each in documents]


def language_warnings(model: Model, document: RankedDocument) -> tuple[Notice, ...]:
    balance, known = 0, model.manifest.languages
    for window, *_ in document.searches[0][1]:
        is_foreign = window.analyser.is_foreign(window.tokens.words, model.lexicon.knows)
        balance += window.length if is_foreign else -window.length
    if document.language in known and balance <= 0:
        return ()
    message = f"The model does not list the language '{document.language}', so expect less of it."
    if known == [ENGLISH]:
        message = "The text does not look English, and the model knows only English."
    return (Notice("unsupported_language", message),)
