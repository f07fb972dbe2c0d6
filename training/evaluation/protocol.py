"""How the KP20k literature (Chan et al. 2019) matches predictions to labels.

It is apart from `adagm.text` on purpose: figures must stay comparable with published ones, so
this uses NLTK's stemmers and one symbol for all whole numbers, whatever the model does.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Self

from nltk.stem import PorterStemmer, SnowballStemmer

from adagm.formats.records import Record
from adagm.text import language_of
from adagm.text.tokens import NUMBER

Phrase = tuple[str, ...]

_PIECES = re.compile(rf"{NUMBER}|\d++(?:\.\d++)+|[^\W_]++[+#]*|[%'(),.]")
_UNSPACED = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
_SNOWBALL = {
    "de": "german",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "pt": "portuguese",
    "ru": "russian",
}


def normalise(text: str, stem: bool = True, language: str = "en") -> Phrase:
    """Chinese and Japanese are compared a character at a time."""
    if language in ("ja", "zh"):
        text = _UNSPACED.sub(r" \g<0> ", text)
    pieces = [NUMBER if piece.isdigit() else piece for piece in _PIECES.findall(text.lower())]
    return tuple(map(_stemmer(language), pieces) if stem else pieces)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    if language != "en" and language not in _SNOWBALL:
        return str
    stemmer = PorterStemmer() if language == "en" else SnowballStemmer(_SNOWBALL[language])
    return lru_cache(maxsize=1 << 17)(stemmer.stem)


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
        read = partial(normalise, language=language_of(1, record.language, "", ""))
        returned = [read(text) for text in predictions]
        predicted = [p for p in dict.fromkeys(returned) if p and "," not in p and "." not in p]
        labels = frozenset(
            filter(None, (read(k, not record.stemmed) for k in record.keyphrases or ()))
        )
        document = _spaced(read(record.title) + read(record.text))
        present = frozenset(p for p in labels.union(predicted) if _spaced(p) in document)
        return cls(returned, predicted, labels, present)

    def of_kind(self, present: bool | None) -> tuple[list[Phrase], set[Phrase]]:
        if present is None:
            return self.predicted, set(self.labels)
        return (
            [phrase for phrase in self.predicted if (phrase in self.present) == present],
            {phrase for phrase in self.labels if (phrase in self.present) == present},
        )


def _spaced(phrase: Phrase) -> str:
    return f" {' '.join(phrase)} "
