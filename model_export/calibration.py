"""Fit the ranker and the cuts on labelled documents, through the serving stages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from tqdm import tqdm

from adagm.bundle.manifest import Cuts, SearchDefaults
from adagm.bundle.phrasebook import Phrasebook
from adagm.errors import InputError
from adagm.formats.records import Record
from adagm.options import MAX_PHRASES, Options
from adagm.pipeline import stages
from adagm.pipeline.model import Model
from adagm.pipeline.plan import Plan
from adagm.ranking.evidence import COLUMNS
from adagm.ranking.ranker import Ranker
from adagm.results import Style
from adagm.text import language_of
from adagm.text.features import Floats
from adagm.text.windows import Window, read_opening
from training.corpus import spaced_stems, style_of, tidy_label
from training.evaluation.reliability import calibration_error

_HIDDEN = 24
_PULL = 25.0
"""Strength of the pull towards the prior, in log-likelihood for a squared unit of weight."""
_FOLDS = 2
_CUTS = np.geomspace(0.02, 0.8, 100)
_LIST_LENGTH = 1.4
"""The least mean length of a default answer, relative to that of the labels."""
_LEAST_ABSENT_CUT = 0.05
"""Weaker guesses are too often off topic."""
_LEAST_MERIT = 0.95
_LONG_LIST = Options(top_k=15)
_WIDENING_GAIN = 1.1
"""A long list's search takes longer, so it becomes the default only for this multiple of F1."""
_GROUP = 8
_TOKENS = 400


class Sample(NamedTuple):
    """One document's candidates under one search."""

    evidence: Floats
    present: NDArray[np.bool_]
    listed: NDArray[np.bool_]
    certainty: float
    """What a listed candidate counts for: less than 1 where the labels are a model's."""
    present_labels: int
    absent_labels: int


@dataclass(frozen=True)
class Calibration:
    ranker: Ranker
    cuts: Cuts
    wider_search: SearchDefaults | None
    """For labels so many that the default search proposes too few of them."""
    report: dict[str, Any]


def calibrate(model: Model, records: Sequence[Record]) -> Calibration:
    """Start from the model's ranker. Cuts and figures come from documents left out of the fit."""
    usual = list(_samples(model, records, Options()))
    if len(usual) < _FOLDS or not any(sample.listed.any() for sample in usual):
        raise InputError(
            f"cannot calibrate: the model finds no label of the {len(usual)} documents given, "
            "or they are too few. Train for longer, or give more with --calibrate"
        )
    wide = list(_samples(model, records, _LONG_LIST))  # long lists must rank well too
    foreign = [record for record in records if record.language not in (None, "en")]
    others = wide + list(_samples(_as_stranger(model), foreign, Options()))
    blind = [
        fit_ranker(
            [s for each in (usual, others) for i, s in enumerate(each) if i % _FOLDS != fold],
            model.ranker,
        )
        for fold in range(_FOLDS)
    ]
    (samples, scores), widened = _judged(usual, blind), _judged(wide, blind)
    version, search = model.manifest.text_version, None
    if version > 1 and _best_f1(*widened) > _WIDENING_GAIN * _best_f1(samples, scores):
        samples, scores = widened
        widest = Plan.make(_LONG_LIST, model.manifest).searches[MAX_PHRASES]
        search = SearchDefaults(beam_size=widest.beam_size, alpha=round(widest.alpha, 6))
    cuts = _fit_cuts(samples, scores, version)
    all_scores = np.concatenate(scores)
    listed = np.concatenate([sample.listed for sample in samples])
    present = np.concatenate([sample.present for sample in samples])
    answered = all_scores >= np.where(present, cuts.present, cuts.absent)
    error = calibration_error(all_scores[answered], listed[answered])
    report = {"documents": len(samples), "expected_calibration_error": round(error, 4)}
    return Calibration(fit_ranker(usual + others, model.ranker), cuts, search, report)


def _judged(
    samples: Sequence[Sample], blind: Sequence[Ranker]
) -> tuple[list[Sample], list[Floats]]:
    """Those that people labelled, with the scores of the ranker that was fitted without each."""
    sure = [(s, blind[i % _FOLDS]) for i, s in enumerate(samples) if s.certainty == 1]
    return [s for s, _ in sure], [ranker.scores(s.evidence) for s, ranker in sure]


def _best_f1(samples: Sequence[Sample], scores: Sequence[Floats]) -> float:
    return float(_curves(samples, scores, True)[0].max())


def _as_stranger(model: Model) -> Model:
    """With an empty phrasebook, a language stands in for those that training did not have."""
    book = model.lexicon.phrasebook
    empty = Phrasebook(book.hashes[:1], book.counts[:1], book.spellings[:1])
    return replace(model, lexicon=replace(model.lexicon, phrasebook=empty))


def untrained_ranker() -> Ranker:
    """Scores follow the network's log-probability."""
    weights = {
        "hidden_weight": np.random.default_rng(0).normal(0, 0.1, (len(COLUMNS), _HIDDEN)),
        "hidden_bias": np.zeros(_HIDDEN),
        "output_weight": np.zeros(_HIDDEN),
        "direct_weight": 2 * (np.array(COLUMNS) == "log_prob"),
        "output_bias": np.array([-2.5]),
    }
    return Ranker({name: array.astype(np.float32) for name, array in weights.items()})


def fit_ranker(samples: Sequence[Sample], prior: Ranker) -> Ranker:
    evidence = torch.from_numpy(np.concatenate([sample.evidence for sample in samples]))
    listed = torch.from_numpy(np.concatenate([s.listed * s.certainty for s in samples])).float()
    start = {name: torch.tensor(array) for name, array in prior.weights.items()}
    w = {name: tensor.clone().requires_grad_() for name, tensor in start.items()}
    optimiser = torch.optim.LBFGS(list(w.values()), max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        hidden = torch.tanh(evidence @ w["hidden_weight"] + w["hidden_bias"])
        logits = hidden @ w["output_weight"] + evidence @ w["direct_weight"] + w["output_bias"]
        misfit = functional.binary_cross_entropy_with_logits(logits, listed, reduction="sum")
        drift = sum((w[name] - start[name]).square().sum() for name in w)
        total = (misfit + _PULL * drift) / max(len(listed), 1)
        total.backward()  # type: ignore[no-untyped-call]
        return total.detach()

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return Ranker({name: tensor.detach().numpy() for name, tensor in w.items()})


def _samples(model: Model, records: Sequence[Record], options: Options) -> Iterator[Sample]:
    """Of the widest search, shortest document first."""
    plan = Plan.make(options, model.manifest)
    plan = replace(plan, searches={MAX_PHRASES: plan.searches[MAX_PHRASES]})
    examples = sorted(
        filter(None, (_example(model, r) for r in records)), key=lambda e: e[0].length
    )
    for start in tqdm(range(0, len(examples), _GROUP), "calibrating", leave=False, disable=None):
        windows, styles, label_sets, certainties = zip(
            *examples[start : start + _GROUP], strict=True
        )
        sources = stages.prepare(model, windows, styles)
        [decoded] = stages.propose(model, sources, [plan] * len(sources))
        ranked = stages.rank(model, windows, sources, decoded, styles)
        for candidates, labels, certainty in zip(ranked, label_sets, certainties, strict=True):
            window, phrases, evidence, _ = candidates
            present_labels = sum(label in _letters(window.stems, window) for label in labels)
            yield Sample(
                evidence,
                np.array([bool(phrase.starts) for phrase in phrases], np.bool_),
                np.array([_letters(p.stems, window) in labels for p in phrases], np.bool_),
                certainty,
                present_labels,
                len(labels) - present_labels,
            )


def _example(model: Model, record: Record) -> tuple[Window, Style, set[str], float] | None:
    version = model.manifest.text_version
    analyser = model.lexicon.analyser(
        language_of(version, record.language, record.title, record.text)
    )
    window = read_opening(analyser, record.title, record.text, _TOKENS)
    if not (window and record.keyphrases):
        return None
    labels = filter(None, (analyser.tokenise(tidy_label(label)) for label in record.keyphrases))
    certainty = given if isinstance(given := record.fields.get("label_certainty"), float) else 1.0
    style = style_of(record) if version > 1 else "keyphrases"
    return window, style, {_letters(spaced_stems(label), window) for label in labels}, certainty


def _letters(stems: str, window: Window) -> str:
    """Without spaces, a label alone may fall into other words than it does in the text."""
    return stems.replace(" ", "") if window.analyser.language in ("ja", "th", "zh") else stems


def _fit_cuts(samples: Sequence[Sample], scores: Sequence[Floats], text_version: int) -> Cuts:
    """The pair with the best sum of present and absent F1, among those that give long enough lists.

    F1 is nearly flat around its top, and a phrase too many is easier to strike than one to add.
    From text version 2 on, selection lengthens the lists of the documents that need it.
    """
    present_f1, present_length = _curves(samples, scores, True)
    absent_f1, absent_length = _curves(samples, scores, False)
    lengths = present_length[:, None] + absent_length
    labels = np.mean([sample.present_labels + sample.absent_labels for sample in samples])
    long_enough = lengths >= _LIST_LENGTH * labels * (text_version == 1)
    merit = (present_f1[:, None] + absent_f1 + 1e-9) * (
        _LEAST_ABSENT_CUT * (text_version > 1) <= _CUTS
    )
    # A model that is sure of itself cannot lengthen its lists without harm, and is left alone.
    allowed = long_enough & (merit >= _LEAST_MERIT * merit.max())
    merit = merit * allowed if allowed.any() else merit
    present, absent = np.nonzero(merit == merit.max())
    middle = len(present) // 2  # of a tie
    return Cuts(present=round(_CUTS[present[middle]], 4), absent=round(_CUTS[absent[middle]], 4))


def _curves(
    samples: Sequence[Sample], scores: Sequence[Floats], present: bool
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For each cut, the F1 of mean precision and mean recall, and the mean number of phrases."""
    precision, recall, length = np.zeros((3, len(_CUTS)))
    for sample, document_scores in zip(samples, scores, strict=True):
        kept = (document_scores >= _CUTS[:, None]) & (sample.present == present)
        hits = (kept & sample.listed).sum(1)
        precision += hits / np.maximum(kept.sum(1), 1)
        recall += hits / max(sample.present_labels if present else sample.absent_labels, 1)
        length += kept.sum(1)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-9)
    return f1 / len(samples), length / len(samples)
