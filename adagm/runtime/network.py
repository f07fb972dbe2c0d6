"""A bundle's two graphs, behind the decoders' step interface."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adagm.errors import BundleError
from adagm.runtime.devices import Device
from adagm.runtime.sessions import Graph
from adagm.runtime.step import Attended, Indices, Moves, Probs, Step, best_moves, lay_out
from adagm.text.source import SPECIALS, Source, pad_sources
from adagm.text.v1.words import SUBWORDS_PER_WORD

ENCODER, STEP = "encoder.onnx", "decoder_step.onnx"
_MOVES = [f"move_{name}" for name in Moves._fields]


class Network:
    """Shared between threads: all that changes lives in an `EncodedBatch`."""

    def __init__(self, folder: Path, states: Sequence[str], generated: int, device: Device) -> None:
        self.states, self.generated, self.device = list(states), generated, device
        self.encoder, self.decoder = Graph(folder / ENCODER, device), Graph(folder / STEP, device)
        self.next_states = [f"next_{name}" for name in states]
        self.picks_moves = "weights" in self.decoder.inputs
        """False of format 1, which leaves that, and looking up copied words, to the caller."""
        if set(self.next_states) != {n for n in self.decoder.outputs if n.startswith("next_")}:
            raise BundleError(
                f"the manifest in {folder} is damaged: its states are not the graph's"
            )

    def encode(self, sources: Sequence[Source]) -> "EncodedBatch":
        return EncodedBatch(self, sources)


class EncodedBatch:
    """Implements `Stepper`. Memory and state stay on the device, and only a top-k comes back."""

    def __init__(self, network: Network, sources: Sequence[Source]) -> None:
        batch, lengths = pad_sources(sources), np.array([len(s.ids) for s in sources], np.int32)
        encoder, given = network.encoder, batch._asdict() | {"lengths": lengths}
        if (
            "spelt" in encoder.inputs
        ):  # the tokens that have pieces: a device would stall to count them
            given["spelt"] = np.flatnonzero(batch.subwords[..., SUBWORDS_PER_WORD])
        encoded = dict(zip(encoder.outputs, encoder.run(given, [], encoder.outputs), strict=True))
        self._network, self._slots = network, batch.slots
        self._inputs = encoded | {n: network.decoder.on_device(given[n]) for n in ("ids", "slots")}
        self._ids, self._slot_count = batch.ids, network.generated + batch.ids.shape[1]

    def step(self, owners: Indices, parents: Indices, previous: Indices, k: int) -> Step:
        return Step(*self._run(Step._fields, owners, parents, previous, k))

    def extend(
        self,
        owners: Indices,
        parents: Indices,
        previous: Indices,
        weights: Probs,
        k: int,
        most: int,
    ) -> Moves:
        k += len(SPECIALS)
        if self._network.picks_moves:
            return Moves(*self._run(_MOVES, owners, parents, previous, k, weights, most))
        step = self.step(owners, parents, previous, k)
        return best_moves(step, weights, self._inputs["grid"], most)

    def attend(
        self, owners: Indices, parents: Indices, previous: Indices, k: int
    ) -> tuple[Step, Attended]:
        outputs = (*Step._fields, "source_probs", "attention")
        *step, probs, attention = self._run(outputs, owners, parents, previous, k)
        return Step(*step), Attended(self._slots[owners], probs, attention)

    def _run(
        self,
        outputs: Sequence[str],
        owners: Indices,
        parents: Indices,
        previous: Indices,
        k: int,
        weights: Probs | None = None,
        most: int = 1,
    ) -> list[NDArray[Any]]:
        network, k = self._network, min(k, self._slot_count)
        grid, places = lay_out(owners, len(self._ids))
        inputs = dict(
            self._inputs,
            owners=owners,
            parents=parents,
            previous=previous,
            grid=grid,
            places=places,
            k=_vector(k),
            weights=np.zeros((len(owners), 2), np.float32) if weights is None else weights,
            most=_vector(min(most, grid.shape[1] * (k + 1))),
        )
        if not network.picks_moves:
            copied = self._ids[owners, np.maximum(previous - network.generated, 0)]
            inputs["previous_ids"] = np.where(previous < network.generated, previous, copied)
        values = network.decoder.run(inputs, outputs, network.next_states)
        inputs.update(zip(network.states, values[len(outputs) :], strict=True))
        self._inputs = inputs  # a new one, so that a copy of this batch can search on its own
        return values[: len(outputs)]


@cache
def _vector(number: int) -> Indices:
    return np.array([number])
