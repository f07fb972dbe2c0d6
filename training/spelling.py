"""Find how words and phrases are usually written in running text.

Authors and databases capitalise keyword lists at will, so the case of a label says little. Case is
taken from the middle of the abstracts' sentences; hyphens and inflection are taken from the labels.
"""

from collections import Counter, defaultdict
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from adagm.text import analyser_for
from training.corpus import CorpusBuilder

_NAME_SHARE = 0.7
"""A phrase that has capitals this often is a name. "Support Vector Machine" stays below it."""


class Speller:
    def __init__(self, builder: CorpusBuilder, text_version: int) -> None:
        self._kind, self._text_version, self._types = (
            builder.kind,
            text_version,
            list(builder.types),
        )
        self._written = [word.written for word in builder.types]
        self._tokens, self._running = builder.running_text()
        counts = np.bincount(self._tokens[self._running], minlength=len(self._written))
        self._usual: dict[str, str] = {}  # the commonest form first
        self._by_count = np.argsort(-counts, kind="stable").tolist()
        for index in self._by_count:
            self._usual.setdefault(self._written[index].lower(), self._written[index])
        self._has_capital = np.array([token != token.lower() for token in self._written])
        self._uses: Counter[int] = Counter()
        self._capitalised: defaultdict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)

    def observe(self, span: slice, entries: NDArray[np.int32]) -> None:
        """Row n - 1 of `entries` has the phrasebook's entry, or 0, for a document's n-grams."""
        tokens = self._tokens[span]
        extra, starts = (entries[1:] * self._running[span]).nonzero()
        found, ends = entries[extra + 1, starts], starts + extra + 2
        capitals = np.concatenate([[0], self._has_capital[tokens].cumsum()])
        self._uses.update(found.tolist())
        for index in np.flatnonzero(capitals[ends] > capitals[starts]).tolist():
            self._capitalised[int(found[index])][
                tuple(tokens[starts[index] : ends[index]].tolist())
            ] += 1

    def phrase(self, entry: int, language: str, labels: Counter[str]) -> str:
        analyser = analyser_for(self._text_version, language)
        folded: Counter[str] = Counter()
        for label, count in labels.items():
            folded[label.lower()] += count
        commonest = folded.most_common(1)[0][0]
        tokens = analyser.tokenise(next(label for label in labels if label.lower() == commonest))
        lowered = [word.written.lower() for word in tokens.words]
        capitalised = self._capitalised.get(entry, Counter())
        if capitalised.total() > _NAME_SHARE * self._uses[entry]:
            models = [self._written[index] for index in capitalised.most_common(1)[0][0]]
        else:
            models = [self._usual.get(token, token) for token in lowered]
        tokens.words = list(map(analyser.word, map(_cased_like, lowered, models)))
        return tokens.spell(0, len(tokens))

    def units(self) -> dict[str, str]:
        """The commonest spelling of each unit."""
        spellings: dict[str, str] = {}
        for word in map(self._types.__getitem__, self._by_count):
            spellings.setdefault(word.stem if self._kind == "stems" else word.form, word.written)
        return spellings


def _cased_like(token: str, model: str) -> str:
    pairs = takewhile(lambda pair: pair[0] == pair[1].lower(), zip(token, model, strict=False))
    shared = len(list(pairs))
    return model[:shared] + token[shared:]
