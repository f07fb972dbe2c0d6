"""Vectors from a pretrained sentence encoder on Hugging Face."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tqdm import tqdm

from adagm.errors import InputError

_BATCH_PIECES = 1024
_MOST_PIECES = 128
_SCALE = 0.2


def fetch(repository: str, name: str) -> Path:
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:
        raise InputError(
            f"cannot fetch {repository} ({error}); fine-tune a bundle with --init, or use the "
            'compact recipe with training.pretrained_embeddings set to ""'
        ) from error


class SentenceEncoder:
    def __init__(self, repository: str, graph: str = "onnx/model.onnx") -> None:
        self._tokeniser = Tokenizer.from_file(str(fetch(repository, "tokenizer.json")))
        self._tokeniser.no_padding()
        self._tokeniser.enable_truncation(_MOST_PIECES)
        options = onnxruntime.SessionOptions()
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        path = fetch(repository, graph)
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Mean-pooled, and of unit length."""
        pieces = [self._tokeniser.encode(text).ids for text in texts]
        lengths = np.array([len(ids) for ids in pieces])
        batches: list[NDArray[np.intp]] = []
        for length in np.unique(lengths):
            group, size = np.flatnonzero(lengths == length), _BATCH_PIECES // length
            batches += np.split(group, range(size, len(group), size))
        pooled = []
        for batch in tqdm(batches, "embedding", leave=False, disable=None):
            ids = np.array([pieces[index] for index in batch])
            feed = {"input_ids": ids, "attention_mask": 0 * ids + 1, "token_type_ids": 0 * ids}
            needed = {given.name: feed[given.name] for given in self._session.get_inputs()}
            pooled.append(self._session.run(None, needed)[0].mean(axis=1))
        vectors: NDArray[np.float32] = np.concatenate(pooled)[np.argsort(np.concatenate(batches))]
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors


def word_vectors(repository: str, words: Sequence[str], size: int) -> NDArray[np.float32]:
    """All principal components, the largest first. The first `size` have an embedding's scale."""
    vectors = SentenceEncoder(repository).encode(words)
    vectors -= vectors.mean(axis=0)
    if size > vectors.shape[1]:
        raise InputError(f"{repository} has {vectors.shape[1]} dimensions, fewer than {size}")
    turned = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    scaled: NDArray[np.float32] = (turned * (_SCALE / turned[:, :size].std())).astype(np.float32)
    return scaled
