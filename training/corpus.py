"""Labelled documents, tokenised once and held as flat arrays."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save_file

from adagm.bundle.vocabulary import UnitKind, Vocabulary, units_of
from adagm.formats.records import Record
from adagm.text import analyser_for
from adagm.text.analyser import Analyser
from adagm.text.source import UNKNOWN
from adagm.text.tokens import SENTENCE_ENDS, Tokens, Word, code_table
from adagm.text.windows import Window, read_opening
from training.recipe import DataRecipe

MAX_LABEL_TOKENS = 8
_ABBREVIATION = re.compile(r"(?<=\w) \([^()]*+\)$")


@dataclass(frozen=True)
class Corpus:
    """Tokens are indices into a table of word types; `*_edges` mark where each row starts."""

    type_units: NDArray[np.int64]
    """Equal for types that are one unit, also outside the vocabulary."""
    type_ids: NDArray[np.int64]
    type_codes: NDArray[np.uint32]
    tokens: NDArray[np.int32]
    joined: NDArray[np.bool_]
    token_edges: NDArray[np.int64]
    leads: NDArray[np.int32]
    """For each document: the title's length, the lead's, and the text's first sentence's."""
    label_tokens: NDArray[np.int32]
    label_token_edges: NDArray[np.int64]
    label_edges: NDArray[np.int64]
    repeats: NDArray[np.int32]
    """How often each document comes up in an epoch."""

    def __len__(self) -> int:
        return len(self.leads)

    def span(self, document: int) -> slice:
        return slice(*self.token_edges[document : document + 2])

    def labels(self, document: int) -> list[NDArray[np.int32]]:
        first, last = self.label_edges[document : document + 2]
        edges = self.label_token_edges[first : last + 1].tolist()
        return [self.label_tokens[a:b] for a, b in pairwise(edges)]

    def save(self, path: Path) -> None:
        save_file({column.name: getattr(self, column.name) for column in fields(self)}, path)

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**load_file(path))


@dataclass
class Example:
    window: Window
    labels: list[Tokens]
    """Present labels by first occurrence, then absent ones."""


def make_example(record: Record, recipe: DataRecipe) -> Example | None:
    analyser = analyser_for(1)
    window = read_opening(analyser, record.title, record.text, recipe.max_tokens + 1)
    labels = _labels(analyser, record.keyphrases or (), recipe.tidy_labels)
    if window is None or not labels:
        return None
    if len(window.tokens) > recipe.max_tokens or len(labels) > recipe.max_phrases:
        if recipe.oversized == "drop":
            return None
        window = replace(window, tokens=window.tokens[: recipe.max_tokens])
    text = _spaced_stems(window.tokens)
    places = {key: text.find(key) for key in labels}
    order = sorted(labels, key=lambda key: (places[key] < 0, places[key]))
    return Example(window, [labels[key] for key in order[: recipe.max_phrases]])


def tidy_label(label: str) -> str:
    return _ABBREVIATION.sub("", label.strip().rstrip(" .,;"))


def _labels(analyser: Analyser, phrases: Iterable[str], tidy: bool) -> dict[str, Tokens]:
    labels = {}
    for phrase in phrases:
        tokens = analyser.tokenise(tidy_label(phrase) if tidy else phrase)
        if tokens and not (tidy and len(tokens) > MAX_LABEL_TOKENS):
            labels[_spaced_stems(tokens)] = tokens
    return labels


def _spaced_stems(tokens: Tokens) -> str:
    return f" {' '.join([word.stem for word in tokens.words])} "


@dataclass
class CorpusBuilder:
    """Collects examples before the vocabulary, which depends on all of them, is known."""

    kind: UnitKind
    types: dict[Word, int] = field(default_factory=dict)
    spellings: defaultdict[tuple[str, ...], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    """How the labels with each sequence of stems were written."""

    def __post_init__(self) -> None:
        self._tokens, self._label_tokens, self._leads = array("i"), array("i"), array("i")
        self._joined, self._running, self._repeats = bytearray(), bytearray(), array("i")
        self._token_edges, self._label_token_edges, self._label_edges = [0], [0], [0]

    def add(self, example: Example, repeats: int = 1) -> None:
        window = example.window
        self._repeats.append(repeats)
        self._tokens.extend(self._indices(window.tokens))
        self._joined.extend(window.joined().tobytes())
        self._token_edges.append(len(self._tokens))
        text = [word.written for word in window.tokens.words[window.title_length :]]
        sentence = next(
            (i + 1 for i, token in enumerate(text) if token in SENTENCE_ENDS), len(text)
        )
        self._running.extend(bytes(len(window.tokens) - len(text[1:])))
        self._running.extend([last not in SENTENCE_ENDS for last in text[:-1]])
        self._leads.extend((window.title_length, window.lead_length, sentence))
        for label in example.labels:
            self._label_tokens.extend(self._indices(label))
            self._label_token_edges.append(len(self._label_tokens))
            stems = tuple(word.stem for word in label.words)
            self.spellings[stems][label.spell(0, len(label))] += 1
        self._label_edges.append(len(self._label_token_edges) - 1)

    def _indices(self, tokens: Tokens) -> list[int]:
        types = self.types
        return [types.setdefault(word, len(types)) for word in tokens.words]

    def running_text(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """All tokens, and which of them are neither in a title nor the first of a sentence."""
        return np.frombuffer(self._tokens, np.int32), np.frombuffer(self._running, np.bool_)

    def unit_counts(self) -> tuple[Counter[str], Counter[str]]:
        """How often each unit stands in the documents, and in the labels."""
        units = units_of(self.types, self.kind)
        totals: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        for total, tokens in zip(totals, (self._tokens, self._label_tokens), strict=True):
            for unit, count in zip(units, np.bincount(tokens).tolist(), strict=False):
                total[unit] += count
        return +totals[0], +totals[1]

    def build(self, vocabulary: Vocabulary) -> Corpus:
        units = units_of(self.types, self.kind)
        numbers: dict[str, int] = {}
        return Corpus(
            type_units=np.array([numbers.setdefault(unit, len(numbers)) for unit in units]),
            type_ids=np.array([vocabulary.ids.get(unit, UNKNOWN) for unit in units]),
            type_codes=code_table(self.types),
            tokens=np.array(self._tokens, np.int32),
            joined=np.frombuffer(self._joined, np.bool_),
            token_edges=np.array(self._token_edges),
            leads=np.array(self._leads, np.int32).reshape(-1, 3),
            label_tokens=np.array(self._label_tokens, np.int32),
            label_token_edges=np.array(self._label_token_edges),
            label_edges=np.array(self._label_edges),
            repeats=np.array(self._repeats, np.int32),
        )
