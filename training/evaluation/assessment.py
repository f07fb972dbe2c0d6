"""Running a model over labelled documents, as a user's request would."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from tqdm import tqdm

from adagm.errors import DocumentError
from adagm.formats.records import Record
from adagm.generator import tag
from adagm.model import Model
from adagm.options import Options
from adagm.results import Document
from training.evaluation.figures import figures
from training.evaluation.protocol import Judged
from training.evaluation.reliability import Bin, calibration_error, reliability


@dataclass(frozen=True)
class Assessment:
    figures: dict[str, float]
    reliability: list[Bin]


def assess(model: Model, records: Sequence[Record], options: Options) -> Assessment:
    outcomes = tag(model, (Document(record.text, record.title) for record in records), options)
    documents, all_scores, all_listed = [], [], []
    for record, outcome in zip(tqdm(records, leave=False, disable=None), outcomes, strict=True):
        if isinstance(outcome, Exception) and not isinstance(outcome, DocumentError):
            raise outcome
        phrases = () if isinstance(outcome, Exception) else outcome.keyphrases  # blank: all missed
        judged = Judged.of(record, [phrase.text for phrase in phrases])
        documents.append(judged)
        all_scores += [phrase.score for phrase in phrases]
        all_listed += [phrase in judged.labels for phrase in judged.returned]
    scores, listed = np.array(all_scores), np.array(all_listed, np.bool_)
    measured = figures(documents) | {"calibration_error": float(calibration_error(scores, listed))}
    rounded = {name: round(value, 4) for name, value in measured.items()}
    return Assessment({"documents": len(records)} | rounded, reliability(scores, listed))
