"""A made-up model behind the decoders' step interface. A document is just a seed."""

import numpy as np

from adagm.runtime.step import Attended, Step, best_moves, lay_out
from adagm.text.source import BEGIN, END, SPECIALS

LONGEST = 12


def probs_after(document, phrase, words=4):
    """The special symbols get mass too, and must not be chosen."""
    return np.random.default_rng([document, *phrase]).dirichlet([0.7] * (len(SPECIALS) + words))


def text_of(document, words):
    random = np.random.default_rng(document)
    return len(SPECIALS) + random.integers(words // 2, size=random.integers(1, LONGEST))


def attention_after(document, phrase, length):
    return np.random.default_rng([1, document, *phrase]).dirichlet([0.5] * length)


class TinyModel:
    def __init__(self, documents, words=4):
        self.documents, self.words = documents, words
        self.phrases = [()] * len(documents)

    def step(self, owners, parents, previous, k):
        return self.attend(owners, parents, previous, k)[0]

    def extend(self, owners, parents, previous, weights, k, most):
        step = self.step(owners, parents, previous, k + len(SPECIALS))
        return best_moves(step, weights, lay_out(owners, len(self.documents))[0], most)

    def attend(self, owners, parents, previous, k):
        self.phrases = [
            () if slot == BEGIN else (*self.phrases[row], slot)
            for row, slot in zip(parents.tolist(), previous.tolist(), strict=True)
        ]
        slots, attention = np.zeros((len(owners), LONGEST), int), np.zeros((len(owners), LONGEST))
        probs = np.zeros((len(owners), len(SPECIALS) + self.words))
        for row, (owner, phrase) in enumerate(zip(owners, self.phrases, strict=True)):
            document = self.documents[owner]
            text = text_of(document, self.words)
            probs[row] = probs_after(document, phrase, self.words)
            slots[row, : len(text)] = text
            attention[row, : len(text)] = attention_after(document, phrase, len(text))
        top = np.argsort(-probs)[:, :k]
        step = Step(top, np.take_along_axis(probs, top, 1), probs[:, END])
        return step, Attended(slots, np.take_along_axis(probs, slots, 1), attention)
