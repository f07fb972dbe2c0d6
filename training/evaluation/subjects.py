"""Subjects from a thesaurus beside a catalogue's own. As Annif's, figures are documents' means."""

from collections.abc import Sequence

import numpy as np
from tqdm import tqdm

from adagm.collection.chunks import as_document
from adagm.options import Options
from adagm.pipeline.model import Model
from adagm.pipeline.scheduler import tag
from adagm.thesaurus.records import Example
from training.evaluation.assessment import Assessment
from training.evaluation.measures import Estimate, resampled_means
from training.evaluation.reliability import calibration_error, reliability


def assess_subjects(model: Model, examples: Sequence[Example], options: Options) -> Assessment:
    concepts = model.thesauri[str(options.thesaurus)].index.concepts
    outcomes = tag(model, (as_document(each.record, options) for each in examples), options)
    figures, all_scores, all_hits = [], [], []
    for example, outcome in zip(tqdm(examples, leave=False, disable=None), outcomes, strict=True):
        if isinstance(outcome, Exception):
            raise outcome
        wanted = {
            (concept.uri, label.text, concept.notation)
            for concept in map(concepts.__getitem__, example.subjects)
            for label in concept.labels
        }
        hits = [(each.uri, each.label, each.notation) in wanted for each in outcome.subjects]
        figures.append(_figures(hits, len(example.subjects)))
        all_scores += [each.score for each in outcome.subjects]
        all_hits += hits
    means = resampled_means(np.array([list(each.values()) for each in figures], float))
    estimates = dict(zip(figures[0], map(Estimate.of, means.T), strict=True))
    scores, listed = np.array(all_scores), np.array(all_hits, np.bool_)
    of_model = {"calibration_error": float(calibration_error(scores, listed))}
    return Assessment(len(examples), estimates, of_model, reliability(scores, listed))


def _figures(hits: Sequence[bool], wanted: int) -> dict[str, float]:
    return {
        "f1@5": 2 * sum(hits[:5]) / (len(hits[:5]) + wanted),
        "f1@M": 2 * sum(hits) / (len(hits) + wanted),
        "precision@1": sum(hits[:1]),
        "recall@M": sum(hits) / wanted,
        "subjects": len(hits),
        "catalogue_subjects": wanted,
    }
