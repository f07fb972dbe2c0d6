"""Learning from a catalogue: remember all its records, then fit a scorer on some of them.

Each of those is scored as if the catalogue had every record but itself, so it is as new to the
thesaurus as a user's document will be, and the scores come out calibrated.
"""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from adagm.errors import InputError
from adagm.runtime.arithmetic import chances
from adagm.text.features import Floats
from adagm.thesaurus.arrays import Strings
from adagm.thesaurus.catalogue import Catalogue
from adagm.thesaurus.evidence import lesson_of
from adagm.thesaurus.passage import Passage
from adagm.thesaurus.scorer import Scorer, with_context
from adagm.thesaurus.subjects import Thesaurus

FEWEST_RECORDS = 20
_HITS_FOR_NETWORKS = 1500
"""With fewer right candidates than this, a linear model does as well."""
_NETWORKS, _HIDDEN, _EPOCHS = 3, 32, 12
_MISSES_KEPT = 0.1
"""Of the candidates that are plainly wrong, which are nearly all. They weigh the more for it."""


def remember(thesaurus: Thesaurus, records: Iterable[tuple[Passage, Sequence[int]]]) -> Thesaurus:
    lessons = (
        lesson_of(passage, thesaurus.matchings(passage), thesaurus.embedder, subjects)
        for passage, subjects in records
    )
    catalogue = Catalogue.of(lessons, len(thesaurus))
    return replace(thesaurus, index=replace(thesaurus.index, catalogue=catalogue, scorer=None))


def fit(thesaurus: Thesaurus, sample: Iterable[tuple[int, Passage]]) -> Thesaurus:
    """The `sample` is of remembered records, by their places, with the model's phrases."""
    catalogue, tables, hits, names = thesaurus.index.catalogue, [], [], list[str]()
    assert catalogue
    subjects = 0
    for place, passage in sample:
        subjects += len(catalogue.subjects[place])
        if len((evidence := thesaurus.evidence(passage, place)).concepts):
            columns = with_context(evidence.columns, len(thesaurus))
            names = list(columns)
            tables.append(np.array(list(columns.values()), np.float32).T)
            hits.append(np.isin(evidence.concepts, catalogue.subjects[place]))
    if not any(map(np.any, hits)) or all(map(np.all, hits)):
        raise InputError("these records teach nothing: they need to differ in their subjects")
    values = np.concatenate(tables)
    scorer = fit_scorer(names, values, np.concatenate(hits))
    scores = np.sort(chances(scorer.logits(dict(zip(names, values.T, strict=True)))))[::-1]
    cut = np.array([scores[subjects - 1 : subjects + 1].mean() if subjects <= len(scores) else 0])
    scorer = replace(scorer, cut=cut.astype(np.float32))
    return replace(thesaurus, index=replace(thesaurus.index, scorer=scorer))


def fit_scorer(names: Sequence[str], values: Floats, hits: NDArray[np.bool_]) -> Scorer:
    mean, spread = values.mean(0), np.maximum(values.std(0), 0.05)
    scaled = (values - mean) / spread
    hidden_weight, hidden_bias, output_weight = np.zeros((len(names), 0)), np.zeros(0), np.zeros(0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        step = 1 if hits.sum() < _HITS_FOR_NETWORKS else 3
        linear = LogisticRegression(C=0.1).fit(scaled[::step], hits[::step])
        direct_weight, bias = linear.coef_[0], linear.intercept_
        if step > 1:
            networks = _networks(scaled, hits, linear.predict_proba(scaled)[:, 1])
            hidden_weight = np.hstack([each.coefs_[0] for each in networks])
            hidden_bias = np.hstack([each.intercepts_[0] for each in networks])
            output_weight = np.hstack([each.coefs_[1][:, 0] for each in networks]) / _NETWORKS
            logits = np.maximum(scaled @ hidden_weight + hidden_bias, 0) @ output_weight
            platt = LogisticRegression().fit(logits[:, None], hits)
            output_weight, bias = output_weight * platt.coef_[0], platt.intercept_
            direct_weight = np.zeros_like(direct_weight)
    hidden_weight, direct_weight = hidden_weight / spread[:, None], direct_weight / spread
    parts = (
        *(hidden_weight, hidden_bias - mean @ hidden_weight, output_weight),
        *(direct_weight, bias - mean @ direct_weight, np.zeros(1)),
    )
    return Scorer(Strings.of(names), *(part.astype(np.float32) for part in parts))


def _networks(values: Floats, hits: NDArray[np.bool_], rough: Floats) -> list[MLPClassifier]:
    networks, kept_share = [], np.where(hits | (rough > 0.003), 1, _MISSES_KEPT)
    for seed in range(_NETWORKS):
        kept = np.random.default_rng(seed).random(len(hits)) < kept_share
        network = MLPClassifier(
            (_HIDDEN,),
            alpha=0.1,
            batch_size=512,
            learning_rate_init=0.003,
            max_iter=_EPOCHS,
            random_state=seed,
        )
        networks.append(network.fit(values[kept], hits[kept], sample_weight=1 / kept_share[kept]))
    return networks
