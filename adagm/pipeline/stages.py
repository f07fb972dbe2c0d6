"""The stages. Each takes a batch of values and returns new ones."""

from collections.abc import Sequence
from typing import NamedTuple

from adagm.decoding import DECODERS
from adagm.decoding.beams import Decoded
from adagm.pipeline.model import Model
from adagm.pipeline.plan import Plan
from adagm.ranking.candidates import merge_terms, resolve
from adagm.ranking.ranker import Candidates
from adagm.ranking.selection import select
from adagm.results import Keyphrase, Notice
from adagm.text.source import Source
from adagm.text.windows import Window

_UNSUPPORTED_LANGUAGE = Notice(
    "unsupported_language", "The text does not look English, and the model knows only English."
)


class RankedDocument(NamedTuple):
    plan: Plan
    windows: Sequence[Candidates]
    has_more: bool
    """The document goes on past these windows."""


class Answer(NamedTuple):
    keyphrases: tuple[Keyphrase, ...]
    warnings: tuple[Notice, ...]


def prepare(model: Model, windows: Sequence[Window]) -> list[Source]:
    return list(map(model.lexicon.source, windows))


def propose(model: Model, sources: Sequence[Source], plans: Sequence[Plan]) -> list[Decoded]:
    """The plans share a decoder."""
    decode = DECODERS[plans[0].options.decoder]
    return decode(model.network.encode(sources), [plan.search for plan in plans])


def rank(
    model: Model, windows: Sequence[Window], sources: Sequence[Source], decoded: Sequence[Decoded]
) -> list[Candidates]:
    resolved = resolve([each.hypotheses for each in decoded], sources, windows, model.lexicon)
    terms = list(map(merge_terms, resolved, windows))
    return model.ranker.rank(terms, windows, model.lexicon.phrasebook)


def answer(model: Model, documents: Sequence[RankedDocument]) -> list[Answer]:
    return [
        Answer(tuple(select(windows, plan.selection)), language_warnings(model, windows))
        for plan, windows, _ in documents
    ]


def language_warnings(model: Model, windows: Sequence[Candidates]) -> tuple[Notice, ...]:
    balance = 0
    for window, *_ in windows:
        is_foreign = window.analyser.is_foreign(window.tokens.words, model.lexicon.knows)
        balance += window.length if is_foreign else -window.length
    return (_UNSUPPORTED_LANGUAGE,) * (balance > 0)
