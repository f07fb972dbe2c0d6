"""Word vectors from a pretrained sentence encoder: each word alone, mean-pooled, PCA."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tqdm import tqdm

from adagm.errors import InputError

_BATCH = 512
_SCALE = 0.2


def word_vectors(repository: str, words: Sequence[str], size: int) -> NDArray[np.float32]:
    """All principal components, the largest first. The first `size` have an embedding's scale."""
    try:
        files = [
            hf_hub_download(repository, name) for name in ("tokenizer.json", "onnx/model.onnx")
        ]
    except Exception as error:
        raise InputError(
            f"cannot fetch {repository} ({error}); set training.pretrained_embeddings to "
            '"" in the recipe to start from random embeddings'
        ) from error
    tokeniser = Tokenizer.from_file(files[0])
    session = onnxruntime.InferenceSession(files[1], providers=["CPUExecutionProvider"])
    pieces = [[piece for piece in tokeniser.encode(word).ids if piece] for word in words]
    lengths = np.array([len(ids) for ids in pieces])
    batches = [
        batch
        for group in (np.flatnonzero(lengths == length) for length in np.unique(lengths))
        for batch in np.split(group, range(_BATCH, len(group), _BATCH))
    ]
    pooled = []
    for batch in tqdm(batches, "embedding words", leave=False, disable=None):
        ids = np.array([pieces[index] for index in batch])
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        needed = {given.name: feed[given.name] for given in session.get_inputs()}
        pooled.append(session.run(None, needed)[0].mean(axis=1))
    vectors = np.concatenate(pooled)[np.argsort(np.concatenate(batches))]
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    if size > vectors.shape[1]:
        raise InputError(f"{repository} has {vectors.shape[1]} dimensions, fewer than {size}")
    turned = vectors @ np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, ::-1]
    scaled: NDArray[np.float32] = (turned * (_SCALE / turned[:, :size].std())).astype(np.float32)
    return scaled
