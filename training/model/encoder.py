"""The Bi-GRU encoder: a document becomes the memory that the decoder attends to."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from adagm.bundle.lexicon import Lexicon
from adagm.text.source import PAD
from adagm.text.v1.words import SUBWORD_BUCKETS, SUBWORDS_PER_WORD
from training.model.bigru import BiGRU
from training.model.pieces import PieceEmbedding
from training.recipe import ModelRecipe


class Memory(NamedTuple):
    states: Tensor  # [D, L, H]
    slots: Tensor  # [D, L]
    start: Tensor  # [D, H]: the state that every phrase starts from
    keys: Tensor | None = None  # [D, L, H], for additive attention


class TokenDetails(nn.Module):
    """Adds sub-word embeddings and features to a word's embedding."""

    def __init__(self, recipe: ModelRecipe, lexicon: Lexicon) -> None:
        super().__init__()
        size, pieces = recipe.embedding_size, lexicon.pieces
        self.subwords = nn.Embedding(SUBWORD_BUCKETS, size)
        self.features = nn.Linear(lexicon.features, size)
        nn.init.normal_(self.subwords.weight, std=0.03)
        self.pieces = PieceEmbedding(len(pieces), recipe.piece_size, size) if pieces else None

    def forward(self, words: Tensor, subwords: Tensor, features: Tensor) -> Tensor:
        buckets, pieces = subwords[..., :SUBWORDS_PER_WORD], subwords[..., SUBWORDS_PER_WORD:]
        parts = functional.embedding_bag(buckets.flatten(0, 1), self.subwords.weight, mode="sum")
        if self.pieces:
            words = words + self.pieces(pieces)
        described: Tensor = self.features(features)
        return described + (words + parts.view_as(words)).to(described.dtype)


class OccurrencePooling(nn.Module):
    """Lets a token see the mean state of its word's occurrences, and of the whole document."""

    def __init__(self, size: int, inner_size: int) -> None:
        super().__init__()
        self.own = nn.Linear(size, inner_size)
        self.shared = nn.Linear(size, inner_size, bias=False)
        self.document = nn.Linear(size, inner_size, bias=False)
        self.output = nn.Linear(inner_size, size)

    def forward(self, states: Tensor, occurrences: Tensor, whole: Tensor) -> Tensor:
        """`occurrences` [D, L, L] and `whole` [D, 1, L] are averaging weights."""
        inner = self.own(states) + occurrences @ self.shared(states) + self.document(whole @ states)
        pooled: Tensor = self.output(inner.relu())
        return states + pooled


class Encoder(nn.Module):
    def __init__(self, recipe: ModelRecipe, lexicon: Lexicon) -> None:
        super().__init__()
        sizes = [recipe.embedding_size, *(2 * size for size in recipe.encoder_sizes)]
        self.dropout = recipe.dropout
        self.details = TokenDetails(recipe, lexicon) if recipe.token_features else None
        self.layers = nn.ModuleList(map(BiGRU, sizes, recipe.encoder_sizes))
        pooled_sizes = sizes[1:] if recipe.pooling_size else []
        self.pools = nn.ModuleList(OccurrencePooling(s, recipe.pooling_size) for s in pooled_sizes)
        self.start = nn.Linear(sizes[-1], sizes[-1]) if recipe.start == "max" else None

    def forward(self, words: Tensor, slots: Tensor, subwords: Tensor, features: Tensor) -> Memory:
        real = slots != PAD
        states = self.details(words, subwords, features) if self.details else words
        if self.pools:
            occurrences = _averaging(slots[:, :, None] == slots[:, None], states.dtype)
            whole = _averaging(real[:, None], states.dtype)
        for index, layer in enumerate(self.layers):
            states = layer(states, real)
            if self.training and self.dropout:
                # One mask for all positions: drawing one for each costs a tenth of a CPU step.
                states = states * functional.dropout(torch.ones_like(states[:, :1]), self.dropout)
            if self.pools:
                states = self.pools[index](states, occurrences, whole)
        return Memory(states, slots, self._start(states, real))

    def _start(self, states: Tensor, real: Tensor) -> Tensor:
        if self.start:
            peaks = (states + real[..., None].to(states.dtype).log()).max(dim=1).values
            return torch.tanh(self.start(peaks))
        onward, backward = states.chunk(2, dim=-1)
        return torch.cat([onward[torch.arange(len(real)), real.sum(1) - 1], backward[:, 0]], dim=-1)


def _averaging(members: Tensor, dtype: torch.dtype) -> Tensor:
    weights = members.to(dtype)
    return weights.div_(weights.sum(-1, keepdim=True))
