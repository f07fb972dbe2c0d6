"""The papers' protocol: the decoder's own list and order, unfiltered, from the first window."""

from collections.abc import Iterator, Sequence
from itertools import islice

from adagm.decoding.beams import Decoded
from adagm.pipeline.model import Model
from adagm.pipeline.stages import Answer, RankedDocument, language_warnings
from adagm.ranking.candidates import resolve
from adagm.ranking.phrases import Phrase
from adagm.ranking.ranker import Candidates
from adagm.ranking.v1 import spelling
from adagm.ranking.wanted import key_of
from adagm.results import Keyphrase, Notice, Style
from adagm.text.source import Source
from adagm.text.windows import Window

_TRUNCATED = Notice("truncated", "With raw=true only the first window of the document is read.")


def rank(
    model: Model,
    windows: Sequence[Window],
    sources: Sequence[Source],
    decoded: Sequence[Decoded],
    styles: Sequence[Style],
) -> list[Candidates]:
    listed = [each.hypotheses[: each.listed] for each in decoded]
    resolved = resolve(listed, sources, windows, styles, model.lexicon)
    return model.ranker.rank(resolved, windows, styles, model.lexicon.phrasebook)


def answer(model: Model, documents: Sequence[RankedDocument]) -> list[Answer]:
    return [
        Answer(
            tuple(islice(_in_own_order(document), document.wanted.limit)),
            language_warnings(model, document) + (_TRUNCATED,) * document.has_more,
        )
        for document in documents
    ]


def _in_own_order(document: RankedDocument) -> Iterator[Keyphrase]:
    """Nothing is merged or judged: only what is not wanted is left out."""
    wanted = document.wanted
    for window, candidates, _, scores in document.searches[0][1]:
        for phrase in map(Phrase.of, candidates, scores):
            mentions = phrase.mentions([window])
            text = spelling(mentions, phrase.usual, phrase.first.entry > 0) or phrase.usual
            key = key_of(words := mentions[0].words if mentions else phrase.first.words)
            passes = phrase.score >= wanted.cuts[phrase.copied] and phrase.copied in wanted.kinds
            if passes and wanted.allows(key, words):
                yield phrase.keyphrase(text, key, mentions)
