"""The recipe's optimisers behind one interface, with state that is plain named tensors."""

from collections.abc import Iterator, Mapping

import torch
from torch import Tensor, nn

from training.muon import Muon
from training.recipe import TrainingRecipe

_PREFIX = "optimiser/"


class Optimiser:
    """Adam for everything, or Muon for the hidden matrices and Adam for the rest."""

    def __init__(self, model: nn.Module, recipe: TrainingRecipe) -> None:
        self._names: dict[Tensor, str] = {
            p: name for name, p in model.named_parameters() if p.requires_grad
        }
        self._clip_norm = recipe.clip_norm
        tables = {module.weight for module in model.modules() if isinstance(module, nn.Embedding)}
        matrices = [p for p in self._names if p.ndim == 2 and min(p.shape) > 2 and p not in tables]
        if recipe.optimiser == "adam":
            matrices = []
        others = [p for p in self._names if p not in set(matrices)]
        decay = recipe.weight_decay
        self._parts: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(others, weight_decay=decay, fused=True)
        ]
        if matrices:
            self._parts.append(Muon(matrices, decay))

    def step(self, learning_rate: float) -> None:
        nn.utils.clip_grad_norm_(list(self._names), self._clip_norm)
        for part in self._parts:
            part.param_groups[0]["lr"] = learning_rate
            part.step()
            part.zero_grad()

    def tensors(self) -> Iterator[tuple[str, Tensor]]:
        for part in self._parts:
            for parameter, state in part.state.items():
                for key, tensor in state.items():
                    yield f"{_PREFIX}{self._names[parameter]}/{key}", tensor

    def restore(self, tensors: Mapping[str, Tensor]) -> None:
        for part in self._parts:
            for parameter in part.param_groups[0]["params"]:
                prefix = f"{_PREFIX}{self._names[parameter]}/"
                for name, tensor in tensors.items():
                    if name.startswith(prefix):
                        part.state[parameter][name.removeprefix(prefix)] = tensor.to(
                            parameter.device
                        )
