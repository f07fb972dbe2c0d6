"""What speaks for each candidate of a batch, as named columns of about unit scale."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import log, log1p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adagm.bundle.phrasebook import Phrasebook
from adagm.ranking.candidates import Candidate
from adagm.results import Style
from adagm.text.features import Floats
from adagm.text.v2.languages import ENGLISH
from adagm.text.windows import Window

_FAINT = 0.005
"""Overlapping mass counts from about here, so that a wider search hardly changes a score."""
_PARTNERS = 20
_SMOOTHING = 5


class Evidence(NamedTuple):
    """What a window says for a candidate. `COLUMNS` adds what the phrasebook says."""

    log_prob: float
    rank: float
    mass_of_longer: float
    mass_of_shorter: float
    one_word: bool
    two_words: bool
    many_words: bool
    words_in_text: float
    in_phrasebook: bool
    window_length: float
    top_log_prob: float
    mass_found: float
    """That of all its window's likely candidates, and next the absent ones' share of it."""
    absent_share: float
    personal_voice: float
    """With the next, it tells a post or a question from a report. Both are for English."""
    reported_speech: float
    tags: bool
    english: bool
    filler_at_edge: bool
    present: bool = False
    occurrences: float = 0.0
    in_lead: bool = False
    first_place: float = 0.0
    last_place: float = 0.0
    free_before: float = 0.0
    free_after: float = 0.0
    bracketed: bool = False
    capitalised: float = 0.0
    """The share of its places in running text, as is the next."""
    cuts_a_name: float = 0.0


COLUMNS = (*Evidence._fields, "times_listed", "times_used", "listed_share", "listed_with_others")


def gather_evidence(
    candidates: Sequence[Sequence[Candidate]],
    windows: Sequence[Window],
    styles: Sequence[Style],
    phrasebook: Phrasebook,
) -> Floats:
    """[candidates, COLUMNS]. Each window's candidates come likeliest first."""
    rows = chain.from_iterable(map(_in_window, candidates, windows, styles))
    in_window = np.fromiter(chain.from_iterable(rows), np.float32).reshape(
        -1, len(Evidence._fields)
    )
    entries = np.array([candidate.entry for each in candidates for candidate in each], np.intp)
    with_others = np.log(_listed_with(candidates, entries, phrasebook) + 1e-5) / 3 + 3
    in_corpus = phrasebook.keyphraseness.take(entries, axis=0)
    return np.concatenate([in_window, in_corpus, with_others[:, None]], axis=1)


def _in_window(candidates: Sequence[Candidate], window: Window, style: Style) -> Iterator[Evidence]:
    fillers, of_window = window.analyser.fillers, _of_window(candidates, window, style)
    longer, shorter = _overlapping_mass(candidates)
    for rank, (words, _, prob, _, starts, entry, _) in enumerate(candidates):
        size = len(words)
        found = size if starts else sum([f" {word.stem} " in window.stems for word in words])
        row: tuple[Any, ...] = (
            log(prob) / 2 + 2,
            log1p(rank) / 2 - 1,
            log1p(longer[rank] / _FAINT) / 2,
            log1p(shorter[rank] / _FAINT) / 2,
            size == 1,
            size == 2,
            size > 3,
            found / size,
            entry > 0,
            *of_window,
            words[0].written.lower() in fillers or words[-1].written.lower() in fillers,
            *(_placement(starts, size, window) if starts else ()),
        )
        yield Evidence(*row)


def _of_window(candidates: Sequence[Candidate], window: Window, style: Style) -> tuple[Any, ...]:
    """`Evidence` from `window_length` to `english`."""
    likely = [candidate for candidate in candidates if candidate.prob > 2 * _FAINT]
    mass = sum([candidate.prob for candidate in likely])
    return (
        # Held to the range of abstracts: the network was fitted there, and would guess beyond.
        log(min(max(window.length, 80), 400)) - 5,
        log(min(candidates[0].prob, 0.25)) + 2 if candidates else 0,
        2 * mass - 1,
        5 * sum([candidate.prob for candidate in likely if not candidate.starts]) / (mass + _FAINT),
        log1p(
            100 * sum(map(window.stems.count, (" i ", " you ", " my ", " your "))) / window.length
        ),
        log1p(200 * sum(map(window.stems.count, (" said ", " sai "))) / window.length),
        style == "tags",
        window.analyser.language == ENGLISH,
    )


def _placement(starts: Sequence[int], size: int, window: Window) -> tuple[Any, ...]:
    """`Evidence` from `present` on."""
    words, length = window.tokens.words, len(window.tokens.words)
    free_before = free_after = bracketed = capitalised = cuts_a_name = 0
    for start in starts:
        before, after = words[start - 1], words[(start + size) % length]
        free_before += start == 0 or not before.is_word or before.is_stop
        free_after += start + size == length or not after.is_word or after.is_stop
        if not (before.is_word or after.is_word):
            bracketed += before.form == "(" and after.form == ")"
        if before.is_word and start >= window.title_length and words[start].written[0].isupper():
            capitalised += 1
            cuts_a_name += after.written[0].isupper() or (
                before.written[0].isupper() and not before.is_stop
            )
    return (
        True,
        log(min(len(starts), 12)),
        starts[0] < window.lead_length,
        log1p(starts[0]) / 3,
        starts[-1] / length,
        free_before / len(starts),
        free_after / len(starts),
        bracketed > 0,
        capitalised / len(starts),
        cuts_a_name / len(starts),
    )


def _overlapping_mass(candidates: Sequence[Candidate]) -> tuple[list[float], list[float]]:
    """For each candidate, the probability of those that contain it, and of those it contains."""
    ranks = {candidate.stems[1:-1]: rank for rank, candidate in enumerate(candidates)}
    longer, shorter = [0.0] * len(candidates), [0.0] * len(candidates)
    for outer, candidate in enumerate(candidates):
        parts = stems = candidate.stems.split()
        for size in range(1, len(stems)):
            if size > 1:
                parts = [" ".join(stems[i : i + size]) for i in range(len(stems) - size + 1)]
            for inner in map(ranks.get, parts):
                if inner is not None:
                    longer[inner] += candidate.prob
                    shorter[outer] += candidates[inner].prob
    return longer, shorter


def _listed_with(
    candidates: Sequence[Sequence[Candidate]], entries: NDArray[np.intp], phrasebook: Phrasebook
) -> Floats:
    """The share of authors who list a phrase, of those who list one of the likeliest others."""
    known = [[(c.entry, c.prob) for c in each if c.entry][:_PARTNERS] for each in candidates]
    most = max(map(len, known))
    padded = np.array([each + [(0, 0.0)] * (most - len(each)) for each in known])
    partners, probs = padded.reshape(len(known), most, 2).transpose(2, 0, 1)
    partners, sizes = partners.astype(np.intp), list(map(len, candidates))
    weights = (probs / (phrasebook.counts[partners, 0] + float(_SMOOTHING))).repeat(sizes, axis=0)
    hashes = phrasebook.hashes
    together = phrasebook.pairs.together(hashes[entries], hashes[partners].repeat(sizes, axis=0))
    shares: Floats = (together * weights).sum(1, np.float32)
    return shares
