"""CorrRNN's coverage and review (Chen et al. 2018), within a phrase, as BSDAR applies them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from training.model.encoder import Memory


class Past(NamedTuple):
    coverage: Tensor
    """[R, L]: the attention that each position has had."""
    history: Tensor
    """[R, T, H]: the decoder's earlier states, from the start state on."""

    @classmethod
    def start(cls, memory: Memory) -> "Past":
        return cls(torch.zeros_like(memory.slots).float(), memory.start[:, None].float())

    def select(self, rows: Tensor | slice) -> "Past":
        return Past(self.coverage[rows], self.history[rows])

    def after(self, states: Tensor, attention: Tensor) -> "Past":
        return Past(self.coverage + attention, torch.cat([self.history, states[:, None]], dim=1))


class Correlation(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.coverage = nn.Linear(1, size, bias=False)
        self.query = nn.Linear(size, size)
        self.keys = nn.Linear(size, size, bias=False)
        self.energy = nn.Linear(size, 1, bias=False)
        self.merge = nn.Linear(2 * size, size)

    def review(self, states: Tensor, past: Past) -> Tensor:
        """The states [R, H] after attending to their own history."""
        joined = self.keys(past.history) + self.query(states)[:, None]  # [R, T, H]
        reviewed = (self.energy(joined.tanh()).softmax(1) * past.history).sum(1)
        return states + torch.tanh(self.merge(torch.cat([states, reviewed], dim=1)))

    def covered(self, past: Past) -> Tensor:
        """[R, L, H], to add to the attention's keys."""
        keys: Tensor = self.coverage(past.coverage[..., None])
        return keys
