"""Sub-word pieces, by which a model reads the words that it has no embedding for."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sentencepiece import SentencePieceProcessor

PIECES_PER_WORD = 6


class Pieces:
    def __init__(self, model: bytes) -> None:
        """`model` is a SentencePiece model whose piece 0, the unknown one, pads."""
        self.model = model
        self._processor = SentencePieceProcessor(model_proto=model)
        self._space = self._processor.piece_to_id("▁")
        self._cached = lru_cache(maxsize=1 << 15)(self._packed)

    def __len__(self) -> int:
        return len(self._processor)

    def of(self, words: Sequence[str]) -> NDArray[np.int32]:
        """[words, PIECES_PER_WORD]: each one's first pieces."""
        packed = b"".join(map(self._cached, words))
        return np.frombuffer(packed, np.int32).reshape(-1, PIECES_PER_WORD)

    def _packed(self, word: str) -> bytes:
        pieces = [piece for piece in self._processor.encode(word) if piece != self._space]
        return array("i", (pieces + [0] * PIECES_PER_WORD)[:PIECES_PER_WORD]).tobytes()
