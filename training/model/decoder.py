"""The GRU decoder with attention and a copy gate: equations 1 to 6 of the paper."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from adagm.text.vocabulary import BEGIN, PAD
from training.model.encoder import Memory
from training.recipe import ModelRecipe

STRAY_WEIGHT = 0.05
"""What an occurrence of the last word counts for, beside 1 for one of the whole phrase so far."""


class Trail(NamedTuple):
    """Where in the document each row's phrase so far stands. Both are [R, L]."""

    word: Tensor
    """Occurrences of its last word."""
    phrase: Tensor
    """Those of them at which the whole phrase ends."""

    @classmethod
    def after(cls, previous: Tensor, slots: Tensor, ahead: Tensor) -> "Trail":
        word = (slots == previous[:, None]).float()
        return cls(word, word * ahead)

    def ahead(self, previous: Tensor) -> Tensor:
        """The positions that would continue the phrase: all of them, while it is empty."""
        return _shifted(self.phrase) + (previous == BEGIN)[:, None]


class Prediction(NamedTuple):
    logits: Tensor  # [R, generated]
    attention: Tensor  # [R, L]
    gate: Tensor  # [R, 1]: the logit of generating rather than copying


class Grid:
    """Lays rows out by document, so that a document's memory is never repeated for its rows."""

    def __init__(self, owners: Tensor, documents: int) -> None:
        ranks = functional.one_hot(owners, documents).cumsum(0).gather(1, owners[:, None])[:, 0] - 1
        self._shape = (documents, int(ranks.max()) + 1)
        self._places = owners * self._shape[1] + ranks

    def matmul(self, rows: Tensor, matrices: Tensor) -> Tensor:
        """Each of the rows [R, a] times its own document's matrix, of [D, a, b]."""
        laid = rows.new_zeros(self._shape[0] * self._shape[1], rows.size(1))
        laid = laid.index_copy(0, self._places, rows).view(*self._shape, -1)
        product: Tensor = laid @ matrices
        return product.flatten(0, 1).index_select(0, self._places)


class Decoder(nn.Module):
    def __init__(self, recipe: ModelRecipe, generated: int) -> None:
        super().__init__()
        size, embedding_size = 2 * recipe.encoder_sizes[-1], recipe.embedding_size
        additive = recipe.attention == "additive"
        self.dropout = nn.Dropout(recipe.dropout)
        self.cell = nn.GRUCell(embedding_size, size)
        self.focus = nn.Linear(2 * size, size) if recipe.track_copies else None
        self.bonus = nn.Linear(size, 2) if recipe.track_copies else None
        self.query = nn.Linear(size, size)
        self.keys = nn.Linear(size, size, bias=False) if additive else None
        self.energy = nn.Linear(size, 1, bias=False) if additive else None
        self.gate = nn.Linear(2 * size + embedding_size, 1)
        self.hidden = nn.Linear(2 * size, size)
        self.output = nn.Linear(size, embedding_size if recipe.tied_output else generated)
        self.tied_bias = nn.Parameter(torch.zeros(generated)) if recipe.tied_output else None

    def forward(
        self,
        states: Tensor,
        inputs: Tensor,
        trail: Trail,
        owners: Tensor,
        memory: Memory,
        table: Tensor,
    ) -> Prediction:
        """Predict from GRU `states` [R, H] and the embeddings that were their `inputs`."""
        grid = Grid(owners, len(memory.states))
        states = self.dropout(states)
        if self.focus:
            weights = trail.phrase + STRAY_WEIGHT * trail.word
            weights = weights / weights.sum(1, keepdim=True).clamp(min=STRAY_WEIGHT)
            read = grid.matmul(weights, memory.states)
            states = states + torch.tanh(self.focus(torch.cat([states, read], dim=1)))
        scores = self._scores(states, owners, grid, memory).float()  # [R, L]
        if self.bonus:
            after_word, after_phrase = self.bonus(states).float().split(1, dim=1)
            scores = (
                scores + after_word * _shifted(trail.word) + after_phrase * _shifted(trail.phrase)
            )
        attention = scores.masked_fill(memory.slots[owners] == PAD, -torch.inf).softmax(1)
        joined = torch.cat([grid.matmul(attention, memory.states), states], dim=1)  # [R, 2H]
        gate = self.gate(torch.cat([joined, inputs], dim=1))
        return Prediction(self._logits(self.hidden(joined), table), attention, gate.float())

    def _scores(self, states: Tensor, owners: Tensor, grid: Grid, memory: Memory) -> Tensor:
        queries = self.query(states)
        if self.keys is None or self.energy is None:
            return grid.matmul(queries, memory.states.mT)
        keys = self.keys(memory.states).index_select(0, owners)
        energies: Tensor = self.energy(torch.tanh(keys + queries[:, None]))
        return energies[..., 0]

    def _logits(self, hidden: Tensor, table: Tensor) -> Tensor:
        if self.tied_bias is None:
            logits: Tensor = self.output(hidden)
            return logits
        words = table[: len(self.tied_bias)]
        return functional.linear(self.output(functional.silu(hidden)), words, self.tied_bias)


def _shifted(marks: Tensor) -> Tensor:
    return functional.pad(marks, (1, -1))
