"""BS++: a beam search that limits how many near relatives go on (BSDAR, section 4.3)."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from heapq import nlargest
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from adagm.decoding.beams import Decoded, Search
from adagm.runtime.step import Hypothesis, Indices, Stepper
from adagm.text.source import BEGIN, END, SPECIALS

MOST_HYPOTHESES = 200
_CHILDREN, _PER_FIRST_WORD = 3, 5


class Choice(NamedTuple):
    value: float
    """What the search goes by: the probability, and any reward."""
    prob: float
    slot: int


class Beam(NamedTuple):
    owner: int
    parent: int
    """Its row in the step that made it."""
    slots: tuple[int, ...] = ()
    prob: float = 1.0
    log_value: float = 0.0


Chooser = Callable[[Sequence[Beam], Sequence[int]], list[list[Choice]]]
"""Runs a step. Each beam gets at most its number of words, and its end."""


def sibling(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    return search_siblings(partial(_likeliest, model), searches)


def step_inputs(beams: Sequence[Beam]) -> tuple[Indices, Indices, Indices]:
    rows = [(beam.owner, beam.parent, beam.slots[-1] if beam.slots else BEGIN) for beam in beams]
    owners, parents, previous = np.array(rows).T.copy()
    return owners, parents, previous


def _likeliest(model: Stepper, beams: Sequence[Beam], counts: Sequence[int]) -> list[list[Choice]]:
    if beams[0].slots:  # no more than these can be among a beam's children
        counts = [min(count, _CHILDREN) for count in counts]
    step = model.step(*step_inputs(beams), max(counts) + len(SPECIALS))
    choices = []
    for count, slots, probs, end in zip(counts, *(part.tolist() for part in step), strict=True):
        words = [Choice(p, p, s) for s, p in zip(slots, probs, strict=True) if s >= len(SPECIALS)]
        choices.append([*words[:count], Choice(end, end, END)])
    return choices


def search_siblings(choose: Chooser, searches: Sequence[Search]) -> list[Decoded]:
    decoded = [Decoded() for _ in searches]
    ended: list[list[Beam]] = [[] for _ in searches]
    offered: list[list[Beam]] = [[] for _ in searches]  # outranked ends too
    beams = [Beam(owner, owner) for owner in range(len(searches))]
    while beams:
        widths = [search.beam_size for search in searches]
        if not beams[0].slots:
            widths = [min(2 * width, MOST_HYPOTHESES) for width in widths]
        choices = choose(beams, [widths[beam.owner] for beam in beams])
        children = [
            child
            for row, beam in enumerate(beams)
            for child in _children(beam, row, choices[row], searches[beam.owner])
        ]
        for row, beam in enumerate(beams):
            end = (choice for choice in choices[row] if choice.slot == END)
            offered[beam.owner] += _children(beam, row, end, searches[beam.owner])
        for owner in {beam.owner for beam in beams}:
            decoded[owner].steps += 1
        beams = []
        for owner, family in groupby(children, attrgetter("owner")):
            ranked = sorted(family, key=lambda beam: -beam.log_value)
            ended[owner] += [beam for beam in ranked if beam.slots[-1] == END]
            live = [beam for beam in ranked if beam.slots[-1] != END][: widths[owner]]
            decoded[owner].width = max(decoded[owner].width, len(live))
            beams += live
    for outcome, phrases, ends, search in zip(decoded, ended, offered, searches, strict=True):
        listed = rerank(phrases)
        # Either rank can drop the likeliest phrase of all for longer ones that begin like it.
        likeliest = map(_hypothesis, nlargest(search.beam_size, ends, attrgetter("prob")))
        outcome.hypotheses, outcome.listed = list(dict.fromkeys([*listed, *likeliest])), len(listed)
    return decoded


def _children(beam: Beam, row: int, choices: Iterable[Choice], search: Search) -> list[Beam]:
    """The pre-intra-sibling rank, from which first words are exempt."""
    may_end, may_grow = bool(beam.slots), len(beam.slots) < search.max_words
    allowed = [choice for choice in choices if (may_end if choice.slot == END else may_grow)]
    best = sorted(allowed, reverse=True)[: _CHILDREN if beam.slots else None]
    return [
        Beam(beam.owner, row, (*beam.slots, slot), beam.prob * p, beam.log_value + math.log(value))
        for value, p, slot in best
        if beam.prob * p > search.floor
    ]


def rerank(ended: Iterable[Beam]) -> list[Hypothesis]:
    """By mean log value: one of those that differ in the last word alone, five of a first word."""
    parents: set[tuple[int, ...]] = set()
    first_words: Counter[int] = Counter()
    kept = []
    for beam in sorted(ended, key=lambda beam: -beam.log_value / len(beam.slots)):
        phrase = beam.slots[:-1]
        if len(phrase) > 1 and phrase[:-1] in parents:
            continue
        parents.add(phrase[:-1])
        first_words[phrase[0]] += 1
        if first_words[phrase[0]] <= _PER_FIRST_WORD:
            kept.append(_hypothesis(beam))
    return kept[:MOST_HYPOTHESES]


def _hypothesis(ended: Beam) -> Hypothesis:
    return Hypothesis(ended.slots[:-1], ended.prob)
