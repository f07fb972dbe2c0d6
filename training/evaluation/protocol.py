"""How the KP20k literature (Chan et al. 2019) matches predictions to labels.

It is apart from `adagm.text` on purpose: figures must stay comparable with published ones, so
this uses NLTK's Porter stemmer and one symbol for all whole numbers, whatever the model does.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from nltk.stem import PorterStemmer

from adagm.formats.records import Record
from adagm.text.tokens import NUMBER

Phrase = tuple[str, ...]

_PIECES = re.compile(rf"{NUMBER}|\d++(?:\.\d++)+|[^\W_]++[+#]*|[%'(),.]")
_porter = lru_cache(maxsize=1 << 17)(PorterStemmer().stem)


def normalise(text: str, stem: bool = True) -> Phrase:
    pieces = [NUMBER if piece.isdigit() else piece for piece in _PIECES.findall(text.lower())]
    return tuple(map(_porter, pieces) if stem else pieces)


@dataclass(frozen=True)
class Judged:
    """One document's predictions beside its labels."""

    returned: list[Phrase]
    predicted: list[Phrase]
    """Those returned, less repeats and those with a comma or full stop."""
    labels: frozenset[Phrase]
    present: frozenset[Phrase]

    @classmethod
    def of(cls, record: Record, predictions: Sequence[str]) -> Self:
        returned = [normalise(text) for text in predictions]
        predicted = [p for p in dict.fromkeys(returned) if p and "," not in p and "." not in p]
        labels = frozenset(
            filter(None, (normalise(k, not record.stemmed) for k in record.keyphrases or ()))
        )
        document = _spaced(normalise(record.title) + normalise(record.text))
        present = frozenset(p for p in labels.union(predicted) if _spaced(p) in document)
        return cls(returned, predicted, labels, present)

    def of_kind(self, present: bool) -> tuple[list[Phrase], set[Phrase]]:
        return (
            [phrase for phrase in self.predicted if (phrase in self.present) == present],
            {phrase for phrase in self.labels if (phrase in self.present) == present},
        )


def _spaced(phrase: Phrase) -> str:
    return f" {' '.join(phrase)} "
