"""Takes a catalogue's records through the stages, for a thesaurus to learn from."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from adagm.options import Options
from adagm.pipeline import stages
from adagm.pipeline.model import Model
from adagm.pipeline.plan import Plan
from adagm.results import Document
from adagm.text import language_of
from adagm.text.windows import read_windows
from adagm.thesaurus.learning import fit, remember
from adagm.thesaurus.passage import Passage
from adagm.thesaurus.subjects import Thesaurus

_TAGGED = 2500
"""All records are remembered. The network reads this many, to fit the scorer on."""


def teach(
    model: Model,
    thesaurus: Thesaurus,
    documents: Sequence[Document],
    subjects: Sequence[Sequence[int]],
) -> Thesaurus:
    passages = (_read(model, document) for document in tqdm(documents, "reading", disable=None))
    thesaurus = remember(thesaurus, zip(passages, subjects, strict=True))
    plan = Plan.make(Options(), model.manifest)
    places = np.random.default_rng(0).permutation(len(documents))[:_TAGGED].tolist()
    sample = (
        (place, _tagged(model, plan, _read(model, documents[place])))
        for place in tqdm(places, "tagging", disable=None)
    )
    return fit(thesaurus, sample)


def _read(model: Model, document: Document) -> Passage:
    lexicon, title, text = model.lexicon, document.title, document.text
    language = language_of(lexicon.text_version, document.language, title, text)
    analyser = lexicon.analyser(language)
    windows = list(read_windows(analyser, title, text))  # none, if it is nothing but markup
    return Passage(windows or list(read_windows(analyser, ".", "")), language)


def _tagged(model: Model, plan: Plan, passage: Passage) -> Passage:
    ranked, styles = [], [plan.options.style]
    for windows in ([window] for window in passage.windows):
        sources = stages.prepare(model, windows, styles)
        [decoded] = stages.propose(model, sources, [plan])
        ranked += stages.rank(model, windows, sources, decoded, styles)
    return Passage.of(ranked, passage.language)
