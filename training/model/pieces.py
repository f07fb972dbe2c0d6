"""A word's vector from the fixed, multilingual vectors of its sub-word pieces."""

import torch
from torch import Tensor, nn

SCALE = 1 / 128


class PieceEmbedding(nn.Module):
    def __init__(self, count: int, piece_size: int, size: int) -> None:
        super().__init__()
        table = torch.zeros(count, piece_size, dtype=torch.int8)
        self.table = nn.Parameter(table, requires_grad=False)  # a buffer is sent every update
        self.projection = nn.Linear(2 * piece_size, size, bias=False)

    def forward(self, pieces: Tensor) -> Tensor:
        """[..., pieces] -> [..., size]. A word with no pieces gets zeros."""
        spelt = pieces[..., 0] > 0
        projected: Tensor = self.projection(self.describe(pieces[spelt]))
        vectors = projected.new_zeros(*spelt.shape, projected.size(1))
        return vectors.index_put((spelt,), projected)

    def describe(self, pieces: Tensor) -> Tensor:
        """The first piece, beside the sum of all over the root of their number."""
        rows, count = self.table[pieces].float(), (pieces > 0).sum(1, keepdim=True).clamp(min=1)
        return torch.cat([rows[:, 0], rows.sum(1) / count.sqrt()], dim=1) * SCALE

    @torch.no_grad()
    def imitate(self, pieces: Tensor, embeddings: Tensor) -> None:
        """Fit the projection to known words. Their translations then start out near them."""
        self.projection.weight.copy_((torch.linalg.pinv(self.describe(pieces)) @ embeddings).T)
