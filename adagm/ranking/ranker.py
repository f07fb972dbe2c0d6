"""A small network that turns the evidence for a phrase into the chance that an author lists it."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from adagm.ranking.candidates import Candidate
from adagm.ranking.occurrences import Occurrences
from adagm.text.english import STOP_WORDS
from adagm.text.phrasebook import Phrasebook, keyphraseness

Floats = NDArray[np.float32]
EVIDENCE = 23
_FAINT = 0.005
"""Overlapping mass counts from about here, so that a wider search hardly changes a score."""
_PARTNERS = 20
_SMOOTHING = 5


@dataclass(frozen=True)
class Ranker:
    hidden_weight: Floats
    hidden_bias: Floats
    output_weight: Floats
    direct_weight: Floats
    output_bias: Floats

    def scores(self, evidence: Floats) -> Floats:
        hidden = np.tanh(evidence @ self.hidden_weight + self.hidden_bias)
        logits = hidden @ self.output_weight + evidence @ self.direct_weight + self.output_bias
        scores: Floats = np.exp(-np.logaddexp(0, -logits))  # the logistic, without overflow
        return scores

    def save(self, path: Path) -> None:
        path.write_bytes(save(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))


def gather_evidence(
    candidates: Sequence[Candidate], found: Occurrences, phrasebook: Phrasebook
) -> Floats:
    """One row of about unit scale for each candidate. They come likeliest first."""
    if not candidates:
        return np.zeros((0, EVIDENCE), np.float32)
    longer, shorter = _overlapping_mass(candidates)
    # Held to the range of abstracts: the network was fitted there, and would guess wildly beyond.
    length, top_prob = min(max(len(found.stems), 80), 400), min(candidates[0].prob, 0.25)
    whole = (math.log(length) - 5, math.log(top_prob) + 2)
    rows = [
        (
            math.log(candidate.prob) / 2 + 2,
            math.log1p(rank) / 2 - 1,
            math.log1p(longer[rank] / _FAINT) / 2,
            math.log1p(shorter[rank] / _FAINT) / 2,
            len(candidate.stems) == 1,
            len(candidate.stems) == 2,
            len(candidate.stems) > 3,
            sum([stem in found.positions for stem in candidate.stems]) / len(candidate.stems),
            candidate.entry > 0,
            *whole,
            *_placement(candidate, found),
        )
        for rank, candidate in enumerate(candidates)
    ]
    entries = np.array([candidate.entry for candidate in candidates])
    probs = np.array([candidate.prob for candidate in candidates], np.float32)
    counts = phrasebook.counts[entries].astype(np.float32)
    company = np.log(_company(entries, probs, phrasebook) + 1e-5) / 3 + 3
    return np.column_stack([np.array(rows, np.float32), keyphraseness(counts), company])


def _company(entries: NDArray[np.intp], probs: Floats, phrasebook: Phrasebook) -> Floats:
    """The share of authors who list a phrase, of those who list one of the likeliest others."""
    partners = np.flatnonzero(entries)[:_PARTNERS]
    hashes, listed = phrasebook.hashes[entries], phrasebook.counts[entries[partners], 0]
    weights = probs[partners] / (listed + np.float32(_SMOOTHING))
    company: Floats = phrasebook.pairs.together(hashes, hashes[partners]) @ weights
    return company


def _overlapping_mass(candidates: Sequence[Candidate]) -> tuple[list[float], list[float]]:
    """For each candidate, the probability of those that contain it, and of those it contains."""
    ranks = {candidate.stems: rank for rank, candidate in enumerate(candidates)}
    longer, shorter = [0.0] * len(candidates), [0.0] * len(candidates)
    for outer, candidate in enumerate(candidates):
        stems = candidate.stems
        for size in range(1, len(stems)):
            for start in range(len(stems) - size + 1):
                if (inner := ranks.get(stems[start : start + size])) is not None:
                    longer[inner] += candidate.prob
                    shorter[outer] += candidates[inner].prob
    return longer, shorter


def _placement(candidate: Candidate, found: Occurrences) -> tuple[float, ...]:
    starts, size, words = candidate.starts, len(candidate.stems), found.tokens.words
    if not starts:
        return (0.0,) * 8
    free_before = free_after = bracketed = 0
    for start in starts:
        before, after = words[start - 1], words[(start + size) % len(words)]
        free_before += start == 0 or not before.is_word or before.form in STOP_WORDS
        free_after += start + size == len(words) or not after.is_word or after.form in STOP_WORDS
        bracketed += before.form == "(" and after.form == ")"
    return (
        1.0,
        math.log(min(len(starts), 12)),
        starts[0] < found.window.lead_length,
        math.log1p(starts[0]) / 3,
        starts[-1] / len(words),
        free_before / len(starts),
        free_after / len(starts),
        bracketed > 0,
    )
