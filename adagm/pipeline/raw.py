"""The papers' protocol: the decoder's own list and order, unfiltered, from the first window."""

from collections.abc import Sequence

from adagm.decoding.beams import Decoded
from adagm.pipeline.model import Model
from adagm.pipeline.stages import Answer, RankedDocument, language_warnings
from adagm.ranking.candidates import resolve
from adagm.ranking.ranker import Candidates
from adagm.ranking.selection import in_own_order
from adagm.results import Notice
from adagm.text.source import Source
from adagm.text.windows import Window

_TRUNCATED = Notice("truncated", "With raw=true only the first window of the document is read.")


def rank(
    model: Model, windows: Sequence[Window], sources: Sequence[Source], decoded: Sequence[Decoded]
) -> list[Candidates]:
    listed = [each.hypotheses[: each.listed] for each in decoded]
    resolved = resolve(listed, sources, windows, model.lexicon)
    return model.ranker.rank(resolved, windows, model.lexicon.phrasebook)


def answer(model: Model, documents: Sequence[RankedDocument]) -> list[Answer]:
    return [
        Answer(
            tuple(phrase for window in windows for phrase in in_own_order(window, plan.selection)),
            language_warnings(model, windows) + (_TRUNCATED,) * has_more,
        )
        for plan, windows, has_more in documents
    ]
