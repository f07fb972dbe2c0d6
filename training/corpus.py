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

from adagm.bundle.phrasebook import shelf
from adagm.bundle.pieces import Pieces
from adagm.bundle.vocabulary import UnitKind, Vocabulary, units_of
from adagm.formats.records import Record
from adagm.results import Style
from adagm.text import analyser_for, language_of
from adagm.text.analyser import Analyser
from adagm.text.features import phrase_hash
from adagm.text.source import UNKNOWN
from adagm.text.tokens import SENTENCE_ENDS, Tokens, Word, code_table
from adagm.text.v2.languages import ENGLISH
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
    shelves: NDArray[np.uint64]
    """Where in the phrasebook each document's labels go."""
    tags: NDArray[np.bool_]
    foreign: NDArray[np.bool_]
    type_pieces: NDArray[np.int32]
    """[types, 2, pieces]: in lower case, and as written."""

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
        columns = load_file(path)
        if "shelves" not in columns:  # a run of format 1
            english = np.zeros(len(columns["leads"]), np.bool_)
            columns |= {"shelves": english.astype(np.uint64), "tags": english, "foreign": english}
            columns["type_pieces"] = np.zeros(0, np.int32)
        return cls(**columns)


@dataclass
class Example:
    window: Window
    labels: list[Tokens]
    """Present labels by first occurrence, then absent ones."""
    style: Style


def make_example(record: Record, recipe: DataRecipe) -> Example | None:
    language = language_of(recipe.text_version, record.language, record.title, record.text)
    analyser = analyser_for(recipe.text_version, language)
    window = read_opening(analyser, record.title, record.text, recipe.max_tokens + 1)
    labels = _labels(analyser, record.keyphrases or (), recipe.tidy_labels)
    if window is None or not labels:
        return None
    if len(window.tokens) > recipe.max_tokens or len(labels) > recipe.max_phrases:
        if recipe.oversized == "drop":
            return None
        window = replace(window, tokens=window.tokens[: recipe.max_tokens])
    if analyser.language != ENGLISH:
        labels = {spaced_stems(t): t for t in (_as_split_in(window, t) for t in labels.values())}
    text = spaced_stems(window.tokens)
    places = {key: text.find(key) for key in labels}
    order = sorted(labels, key=lambda key: (places[key] < 0, places[key]))
    style = style_of(record) if recipe.text_version > 1 else "keyphrases"
    return Example(window, [labels[key] for key in order[: recipe.max_phrases]], style)


def style_of(record: Record) -> Style:
    return "tags" if record.fields.get("style") == "tags" else "keyphrases"


def _as_split_in(window: Window, label: Tokens) -> Tokens:
    """Without spaces, a label alone may fall into other words than it does in the text."""
    places = window.locate("".join([word.key for word in label.words]))
    return window.tokens[slice(*places[0])] if places and label.words[0].form > "\u0e00" else label


def tidy_label(label: str) -> str:
    return _ABBREVIATION.sub("", label.strip().rstrip(" .,;"))


def _labels(analyser: Analyser, phrases: Iterable[str], tidy: bool) -> dict[str, Tokens]:
    labels = {}
    for phrase in phrases:
        tokens = analyser.tokenise(tidy_label(phrase) if tidy else phrase)
        if tokens and not (tidy and len(tokens) > MAX_LABEL_TOKENS):
            labels[spaced_stems(tokens)] = tokens
    return labels


def spaced_stems(tokens: Tokens) -> str:
    return f" {' '.join([word.stem for word in tokens.words])} "


@dataclass
class CorpusBuilder:
    """Collects examples before the vocabulary, which depends on all of them, is known."""

    kind: UnitKind
    types: dict[Word, int] = field(default_factory=dict)
    spellings: defaultdict[tuple[str, int], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    """How the labels were written, by language and hash."""

    def __post_init__(self) -> None:
        self._tokens, self._label_tokens, self._leads = array("i"), array("i"), array("i")
        self._joined, self._running, self._repeats = bytearray(), bytearray(), array("i")
        self._shelves, self._tags, self._foreign = array("Q"), bytearray(), bytearray()
        self._token_edges, self._label_token_edges, self._label_edges = [0], [0], [0]

    def add(self, example: Example, repeats: int = 1) -> None:
        window, language = example.window, example.window.analyser.language
        self._shelves.append(shelf(language, example.style))
        self._tags.append(example.style == "tags")
        self._foreign.append(language != ENGLISH)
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
            if len(label) <= MAX_LABEL_TOKENS:
                label_hash = phrase_hash([word.hash for word in label.words], self._shelves[-1])
                self.spellings[language, label_hash][label.spell(0, len(label))] += 1
        self._label_edges.append(len(self._label_token_edges) - 1)

    def _indices(self, tokens: Tokens) -> list[int]:
        types = self.types
        return [types.setdefault(word, len(types)) for word in tokens.words]

    def running_text(self) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """All tokens, and which of them are neither in a title nor the first of a sentence."""
        return np.frombuffer(self._tokens, np.int32), np.frombuffer(self._running, np.bool_)

    def unit_counts(self, english_only: bool) -> tuple[Counter[str], Counter[str]]:
        """How often each unit stands in the documents, and in the labels."""
        units, text = units_of(self.types, self.kind), np.frombuffer(self._tokens, np.int32)
        if english_only:
            text = text[~np.frombuffer(self._foreign, np.bool_).repeat(np.diff(self._token_edges))]
        totals: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        for total, tokens in zip(totals, (text, np.asarray(self._label_tokens)), strict=True):
            for unit, count in zip(units, np.bincount(tokens).tolist(), strict=False):
                total[unit] += count
        return +totals[0], +totals[1]

    def build(self, vocabulary: Vocabulary, pieces: Pieces | None) -> Corpus:
        spellings = [s for word in self.types for s in (word.written.lower(), word.written)]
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
            shelves=np.array(self._shelves, np.uint64),
            tags=np.frombuffer(self._tags, np.bool_),
            foreign=np.frombuffer(self._foreign, np.bool_),
            type_pieces=pieces.of(spellings).reshape(len(units), 2, -1)
            if pieces
            else np.zeros(0, np.int32),
        )
