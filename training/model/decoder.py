"""The GRU decoder with attention and a copy gate: equations 1 to 6 of the paper."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from adagm.text.source import BEGIN, END, PAD
from training.model.correlation import Correlation, Past
from training.model.encoder import Memory
from training.recipe import ModelRecipe

STRAY_WEIGHT = 0.05
"""What an occurrence of the last word counts for, beside 1 for one of the whole phrase so far."""
_ALL = slice(None)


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
        return _shifted(self.phrase) + ((previous == BEGIN) | (previous == END))[:, None]


class Reading(NamedTuple):
    joined: Tensor  # [R, 2H]: the context vector and the state
    attention: Tensor  # [R, L]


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
        self.correlation = Correlation(size) if recipe.correlation else None

    def read(
        self, states: Tensor, trail: Trail, owners: Tensor, memory: Memory, past: Past | None = None
    ) -> Reading:
        """Attend from the GRU's `states` [R, H]. Only CorrRNN has a `past`."""
        grid = Grid(owners, len(memory.states))
        states = self.dropout(states)
        if self.correlation and past:
            states = self.correlation.review(states, past)
        if self.focus:
            weights = trail.phrase + STRAY_WEIGHT * trail.word
            weights = weights / weights.sum(1, keepdim=True).clamp(min=STRAY_WEIGHT)
            read = grid.matmul(weights, memory.states)
            states = states + torch.tanh(self.focus(torch.cat([states, read], dim=1)))
        scores = self._scores(self.query(states), owners, grid, memory, past).float()  # [R, L]
        if self.bonus:
            after_word, after_phrase = self.bonus(states).float().split(1, dim=1)
            scores = (
                scores + after_word * _shifted(trail.word) + after_phrase * _shifted(trail.phrase)
            )
        attention = scores.masked_fill(memory.slots[owners] == PAD, -torch.inf).softmax(1)
        return Reading(torch.cat([grid.matmul(attention, memory.states), states], dim=1), attention)

    def _scores(
        self, queries: Tensor, owners: Tensor, grid: Grid, memory: Memory, past: Past | None
    ) -> Tensor:
        if memory.keys is None or self.energy is None:
            return grid.matmul(queries, memory.states.mT)
        keys = memory.keys.index_select(0, owners)  # [R, L, H], and so changed in place
        if self.correlation and past:
            keys += self.correlation.covered(past)
        energies: Tensor = self.energy(keys.add_(queries[:, None]).tanh_())
        return energies[..., 0]

    def gate_logits(self, reading: Reading, inputs: Tensor) -> Tensor:
        """[R, 1]: the log-odds of generating rather than copying, given the GRU's `inputs`."""
        gate: Tensor = self.gate(torch.cat([reading.joined, inputs], dim=1))
        return gate.float()

    def logits(self, reading: Reading, table: Tensor, words: Tensor | slice = _ALL) -> Tensor:
        """[R, words], of the words that can be generated. `table` holds the embeddings."""
        hidden = self.hidden(reading.joined)
        if self.tied_bias is None:
            return functional.linear(hidden, self.output.weight[words], self.output.bias[words])
        output, rows = self.output(functional.silu(hidden)), table[: len(self.tied_bias)]
        return functional.linear(output, rows[words], self.tied_bias[words])


def _shifted(marks: Tensor) -> Tensor:
    return functional.pad(marks, (1, -1))
