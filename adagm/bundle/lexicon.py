"""A model's knowledge of words and phrases, as bundles and checkpoints store it."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from pathlib import Path
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from adagm.bundle.pairs import Pairs
from adagm.bundle.phrasebook import Phrasebook, shelf
from adagm.bundle.pieces import PIECES_PER_WORD, Pieces
from adagm.bundle.vocabulary import Vocabulary, units_of
from adagm.results import Style
from adagm.text import analyser_for
from adagm.text.analyser import Analyser
from adagm.text.features import FEATURES, phrase_hash, token_features
from adagm.text.source import UNKNOWN, Source, copy_slots
from adagm.text.tokens import Word, code_table
from adagm.text.v2.features import CASE, MARK_FEATURES, mark_features
from adagm.text.v2.languages import ENGLISH
from adagm.text.v2.words import Mark
from adagm.text.windows import Window

LEXICON_FILES = VOCABULARY, PHRASE_COUNTS, PHRASE_SPELLINGS = (
    "vocabulary.json",
    "phrases.safetensors",
    "phrases.txt",
)
PIECES = "pieces.model"

Split = Callable[[NDArray[np.intp], NDArray[np.bool_]], NDArray[np.int32]]
"""The pieces of the words at some positions, each as cased or else in lower case."""


@dataclass(frozen=True)
class Lexicon:
    vocabulary: Vocabulary
    phrasebook: Phrasebook
    text_version: int
    pieces: Pieces | None = None

    @property
    def features(self) -> int:
        return FEATURES + MARK_FEATURES * (self.text_version > 1)

    def analyser(self, language: str = ENGLISH) -> Analyser:
        return analyser_for(self.text_version, language)

    def source(self, window: Window, style: Style = "keyphrases") -> Source:
        vocabulary, words, language = self.vocabulary, window.tokens.words, window.analyser.language
        units = window.stem_list if vocabulary.kind == "stems" else units_of(words, "words")
        codes = code_table(words)
        ids = np.fromiter(map(vocabulary.ids.get, units, repeat(UNKNOWN)), np.int64, len(units))
        describe = partial(self.phrasebook.describe, shelf=shelf(language, style))
        features, first = token_features(codes[:, 0], window.joined(), window.lead_length, describe)
        if vocabulary.kind != "stems":
            first = np.array(list(map(units.index, units)))
        slots = copy_slots(ids, first, vocabulary.generated)
        source = Source(ids, slots, codes[:, 1:].astype(np.int64), features)
        return self.marked(
            source, style == "tags", language != ENGLISH, partial(self._split, words)
        )

    def marked(self, source: Source, tags: bool, foreign: bool, split: Split) -> Source:
        """Version 2's source, from one whose last column of sub-words holds the words' marks.

        The embeddings are English, so `foreign` text is spelt out in pieces, as unknown words are.
        """
        if self.text_version == 1:
            return source
        ids, subwords, marks = source.ids, source.subwords[:, :-1], source.subwords[:, -1]
        if self.pieces:
            if foreign:
                ids = np.where(marks & Mark.WORD.value, UNKNOWN, ids)
            unknown, pieces = (
                np.flatnonzero(ids == UNKNOWN),
                np.zeros((len(ids), PIECES_PER_WORD), int),
            )
            pieces[unknown] = split(unknown, marks[unknown] & CASE.value > 0)
            subwords = np.concatenate([subwords, pieces], axis=1)
        features = np.concatenate([source.features, mark_features(marks, tags, foreign)], axis=1)
        return Source(ids, source.slots, np.ascontiguousarray(subwords), features)

    def _split(
        self, words: Sequence[Word], positions: NDArray[np.intp], cased: NDArray[np.bool_]
    ) -> NDArray[np.int32]:
        assert self.pieces
        written = zip([words[p].written for p in positions.tolist()], cased.tolist(), strict=True)
        return self.pieces.of([word if keep else word.lower() for word, keep in written])

    def generated_word(self, slot: int) -> Word:
        """Its spelling is read as English, which need not give the stem of a word that is not."""
        word, unit = (
            self.analyser().word(self.vocabulary.spellings[slot]),
            self.vocabulary.units[slot],
        )
        if word.stem == unit or self.text_version == 1 or self.vocabulary.kind != "stems":
            return word
        return word._replace(stem=unit, hash=crc32(unit.encode()))

    def knows(self, word: Word) -> bool:
        return units_of([word], self.vocabulary.kind)[0] in self.vocabulary.ids

    def is_compound(self, left: str, right: str) -> bool:
        """Whether "left-right" is likelier than "leftright"."""
        *halves, whole = map(self.analyser().word, (left, right, left + right))
        hashes = [phrase_hash([word.hash for word in words]) for words in (halves, [whole])]
        entries = self.phrasebook.find(np.array(hashes, np.uint64))
        apart, together = self.phrasebook.counts[entries, 1]
        if self.knows(whole):
            return bool(together and apart > together)
        return all(map(self.knows, halves))

    def save(self, folder: Path) -> None:
        vocabulary, phrasebook = self.vocabulary, self.phrasebook
        fields = {
            "kind": vocabulary.kind,
            "generated": vocabulary.generated,
            "units": vocabulary.units,
            "spellings": vocabulary.spellings,
        }
        (folder / VOCABULARY).write_bytes(json.dumps(fields, separators=(",", ":")).encode())
        arrays: dict[str, NDArray[np.generic]] = {
            "hashes": phrasebook.hashes,
            "counts": phrasebook.counts,
            "pair_keys": phrasebook.pairs.keys,
            "pair_counts": phrasebook.pairs.counts,
        }
        (folder / PHRASE_COUNTS).write_bytes(save(arrays))
        (folder / PHRASE_SPELLINGS).write_bytes("\n".join(phrasebook.spellings).encode())
        if self.pieces:
            (folder / PIECES).write_bytes(self.pieces.model)

    @classmethod
    def load(cls, folder: Path, text_version: int) -> Self:
        arrays = load_file(folder / PHRASE_COUNTS)
        spellings = (folder / PHRASE_SPELLINGS).read_bytes().decode().split("\n")
        pairs = Pairs(arrays["pair_keys"], arrays["pair_counts"])
        return cls(
            Vocabulary(**json.loads((folder / VOCABULARY).read_bytes())),
            Phrasebook(arrays["hashes"], arrays["counts"], spellings, pairs),
            text_version,
            Pieces((folder / PIECES).read_bytes()) if (folder / PIECES).exists() else None,
        )
