"""Static vectors of sub-word pieces, from a multilingual sentence encoder's embedding table."""

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from sentencepiece import sentencepiece_model_pb2

from adagm.bundle.pieces import Pieces
from training.embeddings import fetch

_TABLE = "embeddings.word_embeddings.weight"
_SPECIAL = 3
"""SentencePiece's own symbols come first. The table's rows lie one further on, as XLM-R's do."""
_DEVIATIONS = 4


def pretrained_pieces(repository: str, count: int, size: int) -> tuple[Pieces, NDArray[np.int8]]:
    """About the commonest `count` pieces, and the first `size` principal components of each."""
    model = sentencepiece_model_pb2.ModelProto.FromString(  # type: ignore[attr-defined]
        fetch(repository, "sentencepiece.bpe.model").read_bytes()
    )
    # They stand by frequency. Single characters stay, so that any word can be spelt.
    kept = [i for i, piece in enumerate(model.pieces) if i < count or len(piece.piece) == 1]
    pieces = [model.pieces[index] for index in kept]
    del model.pieces[:]
    model.pieces.extend(pieces)
    with safe_open(fetch(repository, "model.safetensors"), "np") as file:
        vectors = file.get_tensor(_TABLE)[np.array(kept) + 1]
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1][:, :size]
    vectors[:_SPECIAL] = 0
    steps = np.rint(vectors * (127 / _DEVIATIONS / vectors.std(axis=0)))
    return Pieces(model.SerializeToString()), steps.clip(-127, 127).astype(np.int8)
