"""Running a model over labelled documents, as a user's request would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from tqdm import tqdm

from adagm.collection.chunks import as_document
from adagm.errors import DocumentError
from adagm.formats.records import Record
from adagm.options import Options
from adagm.pipeline.model import Model
from adagm.pipeline.scheduler import tag
from training.evaluation.measures import Estimate, Measure, estimates
from training.evaluation.protocol import Judged
from training.evaluation.reliability import Bin, calibration_error, reliability


@dataclass(frozen=True)
class Assessment:
    documents: int
    estimates: dict[str, Estimate]
    of_model: dict[str, float] = field(default_factory=dict)
    """Figures that a plain list of phrases does not have."""
    reliability: list[Bin] = field(default_factory=list)

    @classmethod
    def of_lists(
        cls,
        records: Sequence[Record],
        lists: Sequence[Sequence[str]],
        measures: Mapping[str, Measure],
    ) -> Self:
        return cls(len(records), estimates(list(map(Judged.of, records, lists)), measures))

    @classmethod
    def of(
        cls,
        model: Model,
        records: Sequence[Record],
        options: Options,
        measures: Mapping[str, Measure],
    ) -> Self:
        outcomes = tag(model, (as_document(record, options) for record in records), options)
        documents, all_scores, all_listed, widths = [], [], [], 0
        for record, outcome in zip(tqdm(records, leave=False, disable=None), outcomes, strict=True):
            if isinstance(outcome, DocumentError):  # it is blank, and so all its labels are missed
                documents.append(Judged.of(record, []))
                continue
            if isinstance(outcome, Exception):
                raise outcome
            judged = Judged.of(record, [phrase.text for phrase in outcome.keyphrases])
            documents.append(judged)
            all_scores += [phrase.score for phrase in outcome.keyphrases]
            all_listed += [phrase in judged.labels for phrase in judged.returned]
            widths += outcome.metrics.beam_width
        scores, listed = np.array(all_scores), np.array(all_listed, np.bool_)
        of_model = {
            "beam_width": widths / len(records),
            "calibration_error": float(calibration_error(scores, listed)),
        }
        return cls(
            len(records), estimates(documents, measures), of_model, reliability(scores, listed)
        )

    def figures(self, intervals: bool = False) -> dict[str, Any]:
        values = {name: estimate.value for name, estimate in self.estimates.items()} | self.of_model
        figures: dict[str, Any] = {"documents": self.documents}
        figures |= {name: round(value, 4) for name, value in values.items()}
        if intervals:
            figures["intervals"] = {
                name: [round(low, 4), round(high, 4)]
                for name, (_, low, high) in self.estimates.items()
            }
        return figures
