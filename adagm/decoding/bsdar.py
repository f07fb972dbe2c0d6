"""BSDAR (Ni'mah et al. 2019): the sibling search, with rewards for what the decoder attends to."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from adagm.decoding.beams import Decoded, Search
from adagm.decoding.sibling import Beam, Choice, search_siblings, step_inputs
from adagm.runtime.step import Indices, Probs, Stepper
from adagm.text.source import END, PAD, SPECIALS

_LAMBDA = 2.0
_PERCENTILE = 10
_LONGEST_ANNOTATION = 5

Phrase = tuple[int, ...]


def bsdar(model: Stepper, searches: Sequence[Search]) -> list[Decoded]:
    documents: list[Rewards] = []

    def choose(beams: Sequence[Beam], counts: Sequence[int]) -> list[list[Choice]]:
        step, source = model.attend(*step_inputs(beams), max(counts) + len(SPECIALS))
        if not documents:  # the first step has one row a document
            documents.extend(map(Rewards, source.slots, source.attention))
        choices = []
        for row, (beam, count) in enumerate(zip(beams, counts, strict=True)):
            rewards, end = documents[beam.owner], float(step.end_probs[row])
            top, here = (step.top_slots[row], step.top_probs[row]), source.probs[row]
            words, gamma = rewards.for_words(*top, here, source.attention[row], count)
            choices.append(rewards.for_ngrams(beam.slots, [*words, Choice(end, end, END)], gamma))
        return choices

    return search_siblings(choose, searches)


def annotate(slots: Indices, attention: Probs) -> dict[Phrase, float]:
    """Algorithm 3: the n-grams that skip no word of low attention, and their mean attention."""
    words, weights = slots.tolist(), attention.tolist()
    marked = (attention > np.percentile(attention, _PERCENTILE)).tolist()
    occurrences = defaultdict(list)
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_ANNOTATION, len(words)) + 1):
            if not marked[end - 1]:
                break
            occurrences[tuple(words[start:end])].append(sum(weights[start:end]) / (end - start))
    return {ngram: fmean(means) for ngram, means in occurrences.items()}


class Rewards:
    """One document's, given its padded slots and the attention of its first step."""

    def __init__(self, slots: Indices, attention: Probs) -> None:
        self._length = int((slots != PAD).sum())
        slots, attention = slots[: self._length], attention[: self._length]
        self._words, self._first, self._inverse, self._counts = np.unique(
            slots, return_index=True, return_inverse=True, return_counts=True
        )
        self._annotations = annotate(slots, attention)
        self._annotated_words = {ngram[0] for ngram in self._annotations}

    def for_words(
        self, top_slots: Indices, top_probs: Probs, probs: Probs, attention: Probs, count: int
    ) -> tuple[list[Choice], float]:
        """Algorithm 1: the best `count` words after the reward, and its gamma.

        Only the document's words gain, so no other can win from outside the network's own top.
        """
        means = np.bincount(self._inverse, attention[: self._length]) / self._counts
        gamma = _LAMBDA * float(means.max())
        others = (top_slots >= len(SPECIALS)) & (top_slots[:, None] != self._words).all(axis=1)
        slots = np.concatenate([self._words, top_slots[others]])
        plain = np.concatenate([probs[self._first], top_probs[others]])
        values = np.concatenate([probs[self._first] + _LAMBDA * means + gamma, top_probs[others]])
        best = np.argsort(-values, kind="stable")[:count]
        return list(map(Choice, *(each[best].tolist() for each in (values, plain, slots)))), gamma

    def for_ngrams(self, phrase: Phrase, choices: Sequence[Choice], gamma: float) -> list[Choice]:
        """Algorithm 2: an annotated n-gram gains, and any other use of its words is ruled out."""
        kept = []
        for choice in choices:
            ngram = phrase if choice.slot == END else (*phrase, choice.slot)
            if (mean := self._annotations.get(ngram)) is not None:
                kept.append(choice._replace(value=choice.value + _LAMBDA * mean + gamma))
            elif self._annotated_words.isdisjoint(ngram):
                kept.append(choice)
        return kept
