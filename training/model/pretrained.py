"""Embeddings that rest on a pretrained model's word vectors.

A free table learns its rare words' few documents by heart and forgets what it started from. Here
all words share one learned map of their fixed vectors, and each adds a slow correction of its own.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

_OWN_RATE = 0.25
"""Under Adam, a factor on a weight is a factor on its learning rate."""


class PretrainedEmbedding(nn.Module):
    def __init__(self, vectors: Tensor, size: int) -> None:
        """It starts as the first `size` columns of `vectors`."""
        super().__init__()
        self.vectors = nn.Parameter(vectors, requires_grad=False)  # a buffer is sent every update
        self.projection = nn.Parameter(torch.eye(vectors.size(1), size))
        self.own = nn.Embedding(len(vectors), size)
        nn.init.zeros_(self.own.weight)

    @torch.no_grad()
    def imitate(self, table: Tensor, trust: Tensor) -> None:
        """Fit the map to `table`. Of what the map misses, each word keeps its share in `trust`."""
        trust = trust[:, None]
        self.projection.copy_(torch.linalg.pinv(trust * self.vectors) @ (trust * table))
        self.own.weight.copy_(trust * (table - self.vectors @ self.projection) / _OWN_RATE)

    def forward(self, ids: Tensor) -> Tensor:
        distinct, places = torch.unique(ids, return_inverse=True)
        rows = self.vectors[distinct] @ self.projection + _OWN_RATE * self.own(distinct)
        return functional.embedding(places, rows)

    @property
    def weight(self) -> Tensor:
        """The whole table, as `nn.Embedding` has it."""
        return self.forward(torch.arange(len(self.vectors), device=self.vectors.device))
