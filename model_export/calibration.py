"""Fit the ranker and the cuts on labelled documents, through the exported graphs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from tqdm import tqdm

from adagm.engine import Engine
from adagm.errors import InputError
from adagm.formats.records import Record
from adagm.model import Model
from adagm.options import Options
from adagm.plan import Plan
from adagm.ranking.candidates import merge_terms, resolve
from adagm.ranking.occurrences import Occurrences
from adagm.ranking.ranker import EVIDENCE, Floats, Ranker, gather_evidence
from adagm.runtime.bundle import Cuts
from adagm.task import Job
from adagm.text.tokens import phrase_key
from adagm.text.windows import read_opening
from training.corpus import tidy_label
from training.evaluation.reliability import calibration_error

_HIDDEN = 24
_PULL = 25.0
"""Strength of the pull towards the prior, in log-likelihood for a squared unit of weight."""
_FOLDS = 2
_CUTS = np.geomspace(0.02, 0.8, 100)
_LIST_LENGTH = 1.4
"""The least mean length of a default answer, relative to that of the labels."""
_LEAST_MERIT = 0.95
_GROUP = 64
_TOKENS = 400


class Sample(NamedTuple):
    """One document's candidates under one search."""

    evidence: Floats
    present: NDArray[np.bool_]
    listed: NDArray[np.bool_]
    present_labels: int
    absent_labels: int


@dataclass(frozen=True)
class Calibration:
    ranker: Ranker
    cuts: Cuts
    report: dict[str, Any]


def calibrate(model: Model, records: Sequence[Record]) -> Calibration:
    """Start from the model's ranker. Cuts and figures come from documents left out of the fit."""
    usual = list(_samples(model, records, Options()))
    if len(usual) < _FOLDS or not any(sample.listed.any() for sample in usual):
        raise InputError(
            f"cannot calibrate: the model finds no label of the {len(usual)} documents given, "
            "or they are too few. Train for longer, or give more with --calibrate"
        )
    wide = list(
        _samples(model, records, Options(top_k=20))
    )  # so that long lists are ranked well too
    scores: list[Floats] = [np.zeros(0, np.float32)] * len(usual)
    for fold in range(_FOLDS):
        others = [s for each in (usual, wide) for i, s in enumerate(each) if i % _FOLDS != fold]
        ranker = fit_ranker(others, model.ranker)
        scores[fold::_FOLDS] = [ranker.scores(sample.evidence) for sample in usual[fold::_FOLDS]]
    cuts = _fit_cuts(usual, scores)
    all_scores = np.concatenate(scores)
    listed = np.concatenate([sample.listed for sample in usual])
    present = np.concatenate([sample.present for sample in usual])
    answered = all_scores >= np.where(present, cuts.present, cuts.absent)
    error = calibration_error(all_scores[answered], listed[answered])
    report = {"documents": len(usual), "expected_calibration_error": round(error, 4)}
    return Calibration(fit_ranker(usual + wide, model.ranker), cuts, report)


def untrained_ranker() -> Ranker:
    """Scores follow the network's log-probability, which is the first piece of evidence."""
    direct = np.zeros(EVIDENCE, np.float32)
    direct[0] = 2
    return Ranker(
        hidden_weight=np.random.default_rng(0)
        .normal(0, 0.1, (EVIDENCE, _HIDDEN))
        .astype(np.float32),
        hidden_bias=np.zeros(_HIDDEN, np.float32),
        output_weight=np.zeros(_HIDDEN, np.float32),
        direct_weight=direct,
        output_bias=np.array([-2.5], np.float32),
    )


def fit_ranker(samples: Sequence[Sample], prior: Ranker) -> Ranker:
    evidence = torch.from_numpy(np.concatenate([sample.evidence for sample in samples]))
    listed = torch.from_numpy(np.concatenate([sample.listed for sample in samples])).float()
    start = {name: torch.tensor(array) for name, array in asdict(prior).items()}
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
    return Ranker(**{name: tensor.detach().numpy() for name, tensor in w.items()})


def _samples(model: Model, records: Sequence[Record], options: Options) -> Iterator[Sample]:
    lexicon, plan = model.lexicon, Plan.make(options, model.manifest)
    engine = Engine(model, model.device.batch_tokens)
    for start in tqdm(range(0, len(records), _GROUP), "calibrating", leave=False, disable=None):
        work = [
            (record, window, Job(lexicon.source(window), plan))
            for record in records[start : start + _GROUP]
            if record.keyphrases and (window := read_opening(record.title, record.text, _TOKENS))
        ]
        engine.run(job for *_, job in work)
        for record, window, job in work:
            if job.error:
                raise job.error
            found = Occurrences(window)
            candidates = merge_terms(
                resolve(job.decoded.hypotheses, job.source, found, lexicon), found, lexicon
            )
            labels = {
                tuple(phrase_key(tidy_label(label)).split()) for label in record.keyphrases or ()
            } - {()}
            present_labels = sum(bool(found.find(label)) for label in labels)
            yield Sample(
                gather_evidence(candidates, found, lexicon.phrasebook),
                np.array([bool(candidate.starts) for candidate in candidates], np.bool_),
                np.array([candidate.stems in labels for candidate in candidates], np.bool_),
                present_labels,
                len(labels) - present_labels,
            )


def _fit_cuts(samples: Sequence[Sample], scores: Sequence[Floats]) -> Cuts:
    """The pair with the best sum of present and absent F1, among those that give long enough lists.

    F1 is nearly flat around its top, and a phrase too many is easier to strike than one to add.
    """
    present_f1, present_length = _curves(samples, scores, True)
    absent_f1, absent_length = _curves(samples, scores, False)
    lengths = present_length[:, None] + absent_length
    labels = np.mean([sample.present_labels + sample.absent_labels for sample in samples])
    long_enough = lengths >= _LIST_LENGTH * labels
    merit = present_f1[:, None] + absent_f1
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
