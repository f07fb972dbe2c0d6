"""The model in eager torch behind the decoders' step interface: the yardstick for the graphs."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from adagm.runtime.step import Attended, Indices, Moves, Probs, Step, best_moves, lay_out
from adagm.text.source import END, SPECIALS, Source, pad_sources
from training.model.adagm import AdaGM
from training.model.correlation import Past
from training.model.decoder import Trail


class TorchStepper:
    @torch.inference_mode()
    def __init__(self, model: AdaGM, sources: Sequence[Source]) -> None:
        self._model, self._device = model, model.embedding.weight.device
        inputs = [torch.from_numpy(array).to(self._device) for array in pad_sources(sources)]
        self._ids, self._memory = inputs[0], model.encode(*inputs)
        self._states, self._ahead = self._memory.start, torch.ones_like(self._ids)
        self._past = Past.start(self._memory) if model.recipe.correlation else None

    def step(self, owners: Indices, parents: Indices, previous: Indices, k: int) -> Step:
        return _top(self.distribution(owners, parents, previous)[0], k)

    def extend(
        self,
        owners: Indices,
        parents: Indices,
        previous: Indices,
        weights: Probs,
        k: int,
        most: int,
    ) -> Moves:
        step = self.step(owners, parents, previous, k + len(SPECIALS))
        return best_moves(step, weights, lay_out(owners, len(self._ids))[0], most)

    def attend(
        self, owners: Indices, parents: Indices, previous: Indices, k: int
    ) -> tuple[Step, Attended]:
        probs, attention = self.distribution(owners, parents, previous)
        slots = self._memory.slots[owners]
        attended = (tensor.cpu().numpy() for tensor in (slots, probs.gather(1, slots), attention))
        return _top(probs, k), Attended(*attended)

    @torch.inference_mode()
    def distribution(self, *indices: Indices) -> tuple[Tensor, Tensor]:
        """Advance like `step`. Returns the probability of every slot, and the attention."""
        owners, parents, previous = (torch.from_numpy(each).to(self._device) for each in indices)
        model, decoder, slots = self._model, self._model.decoder, self._memory.slots[owners]
        inputs = model.embedding(model.input_ids(previous, self._ids[owners]))
        self._states = decoder.cell(inputs, self._states[parents])
        trail = Trail.after(previous, slots, self._ahead[parents])
        self._ahead = trail.ahead(previous)
        past = self._past.select(parents) if self._past else None
        reading = decoder.read(self._states, trail, owners, self._memory, past)
        self._past = past.after(self._states, reading.attention) if past else None
        gate = decoder.gate_logits(reading, inputs).sigmoid()
        logits = decoder.logits(reading, model.embedding.weight)
        generating = functional.pad(logits.softmax(1) * gate, (0, slots.size(1)))
        return generating.scatter_add(1, slots, reading.attention * (1 - gate)), reading.attention


def _top(probs: Tensor, k: int) -> Step:
    top = probs.topk(min(k, probs.size(1)))
    return Step(top.indices.cpu().numpy(), top.values.cpu().numpy(), probs[:, END].cpu().numpy())
