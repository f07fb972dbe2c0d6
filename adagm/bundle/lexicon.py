"""A model's knowledge of words and phrases, as bundles and checkpoints store it."""

import json
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from adagm.bundle.pairs import Pairs
from adagm.bundle.phrasebook import Phrasebook
from adagm.bundle.vocabulary import Vocabulary, units_of
from adagm.text import analyser_for
from adagm.text.analyser import Analyser
from adagm.text.features import phrase_hash, token_features
from adagm.text.source import UNKNOWN, Source, copy_slots
from adagm.text.tokens import Word, code_table
from adagm.text.windows import Window

LEXICON_FILES = VOCABULARY, PHRASE_COUNTS, PHRASE_SPELLINGS = (
    "vocabulary.json",
    "phrases.safetensors",
    "phrases.txt",
)


@dataclass(frozen=True)
class Lexicon:
    vocabulary: Vocabulary
    phrasebook: Phrasebook
    text_version: int

    @property
    def analyser(self) -> Analyser:
        return analyser_for(self.text_version)

    def source(self, window: Window) -> Source:
        vocabulary, words = self.vocabulary, window.tokens.words
        units = window.stem_list if vocabulary.kind == "stems" else units_of(words, "words")
        codes = code_table(words)
        ids = np.fromiter(map(vocabulary.ids.get, units, repeat(UNKNOWN)), np.int64, len(units))
        features, first_positions = token_features(
            codes[:, 0], window.joined(), window.lead_length, self.phrasebook.describe
        )
        if vocabulary.kind != "stems":
            first_positions = np.array(list(map(units.index, units)))
        slots = copy_slots(ids, first_positions, vocabulary.generated)
        return Source(ids, slots, codes[:, 1:].astype(np.int64), features)

    def knows(self, word: Word) -> bool:
        return units_of([word], self.vocabulary.kind)[0] in self.vocabulary.ids

    def is_compound(self, left: str, right: str) -> bool:
        """Whether "left-right" is likelier than "leftright"."""
        *halves, whole = map(self.analyser.word, (left, right, left + right))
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

    @classmethod
    def load(cls, folder: Path, text_version: int) -> Self:
        arrays = load_file(folder / PHRASE_COUNTS)
        spellings = (folder / PHRASE_SPELLINGS).read_bytes().decode().split("\n")
        pairs = Pairs(arrays["pair_keys"], arrays["pair_counts"])
        return cls(
            Vocabulary(**json.loads((folder / VOCABULARY).read_bytes())),
            Phrasebook(arrays["hashes"], arrays["counts"], spellings, pairs),
            text_version,
        )
