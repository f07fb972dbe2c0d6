"""The model in eager torch behind the decoders' step interface: the yardstick for the graphs."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from adagm.decoding.step import Indices, Step
from adagm.text.source import Source, pad_sources
from adagm.text.vocabulary import END
from training.model.adagm import AdaGM
from training.model.decoder import Trail


class TorchStepper:
    @torch.inference_mode()
    def __init__(self, model: AdaGM, sources: Sequence[Source]) -> None:
        self._model, self._device = model, model.embedding.weight.device
        inputs = [torch.from_numpy(array).to(self._device) for array in pad_sources(sources)]
        self._ids, self._memory = inputs[0], model.encode(*inputs)
        self._states, self._ahead = self._memory.start, torch.ones_like(self._ids)

    def step(self, owners: Indices, parents: Indices, previous: Indices, k: int) -> Step:
        probs, _ = self.distribution(owners, parents, previous)
        top = probs.topk(min(k, probs.size(1)))
        return Step(
            top.indices.cpu().numpy(), top.values.cpu().numpy(), probs[:, END].cpu().numpy()
        )

    @torch.inference_mode()
    def distribution(self, *indices: Indices) -> tuple[Tensor, Tensor]:
        """Advance like `step`. Returns the probability of every slot, and the attention."""
        owners, parents, previous = (torch.from_numpy(each).to(self._device) for each in indices)
        model, slots = self._model, self._memory.slots[owners]
        inputs = model.embedding(model.slot_ids(previous, self._ids[owners]))
        self._states = model.decoder.cell(inputs, self._states[parents])
        trail = Trail.after(previous, slots, self._ahead[parents])
        self._ahead = trail.ahead(previous)
        logits, attention, gate = model.decoder(
            self._states, inputs, trail, owners, self._memory, model.embedding.weight
        )
        gate = gate.sigmoid()
        generating = functional.pad(logits.softmax(1) * gate, (0, slots.size(1)))
        return generating.scatter_add(1, slots, attention * (1 - gate)), attention
