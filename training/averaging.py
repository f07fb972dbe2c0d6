"""A moving average of the weights: most of what a decayed learning rate gives, at any update."""

from collections.abc import Mapping
from copy import deepcopy

import torch
from torch import Tensor

from training.model import AdaGM

_PREFIX = "average/"
_LONGEST_SHARE = 0.1  # of the updates so far, or the first weights would linger


class Average:
    """With a `span` of 0 there is none, and `model` is the trained one itself."""

    def __init__(self, trained: AdaGM, span: int) -> None:
        self._trained, self._span = trained, span
        self.model = deepcopy(trained) if span else trained

    @torch.no_grad()
    def update(self, step: int) -> None:
        weight = 1 / max(min(self._span, _LONGEST_SHARE * step), 1)
        for name, mean in self.tensors().items():
            mean.lerp_(self._trained.get_parameter(name.removeprefix(_PREFIX)), weight)

    def tensors(self) -> dict[str, Tensor]:
        named = self.model.named_parameters() if self._span else ()
        return {_PREFIX + name: mean for name, mean in named if mean.requires_grad}

    @torch.no_grad()
    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        for name, mean in self.tensors().items():
            mean.copy_(tensors.get(name, mean))
