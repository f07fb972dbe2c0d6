"""A bundle's two graphs on ONNX Runtime, with memory and state bound to the device."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, OrtValue

from adagm.decoding.step import Attended, Indices, Step
from adagm.errors import DeviceError
from adagm.runtime.bundle import ENCODER, STEP
from adagm.runtime.devices import Device, DeviceChoice
from adagm.text.source import Source, pad_sources

log = logging.getLogger("adagm")


class Network:
    """Shared between threads: all that changes lives in an `EncodedBatch`."""

    def __init__(self, folder: Path, states: Sequence[str], generated: int, device: Device) -> None:
        self.states, self.generated, self.device = states, generated, device
        self.encoder, self.decoder = device.open(folder / ENCODER), device.open(folder / STEP)
        self.encoder_inputs = [value.name for value in self.encoder.get_inputs()]
        self.encoder_outputs = [value.name for value in self.encoder.get_outputs()]
        self.step_inputs = {value.name for value in self.decoder.get_inputs()}

    @classmethod
    def on(
        cls,
        choice: DeviceChoice,
        folder: Path,
        states: Sequence[str],
        generated: int,
        **limits: int,
    ) -> Self:
        if choice not in ("auto", "cpu", "cuda"):
            raise DeviceError(f"unknown device '{choice}': choose auto, cpu or cuda")
        if choice != "cpu":
            try:
                network = cls(folder, states, generated, Device("cuda", **limits))
            except DeviceError as error:
                if choice == "cuda":
                    raise
                log.info("using the CPU: %s", error)
            else:
                log.info("using CUDA")
                return network
        return cls(folder, states, generated, Device("cpu", **limits))

    def encode(self, sources: Sequence[Source]) -> "EncodedBatch":
        return EncodedBatch(self, sources)


class EncodedBatch:
    """Implements `Stepper`. A step sends a few index vectors, and only its top-k comes back."""

    def __init__(self, network: Network, sources: Sequence[Source]) -> None:
        self._network, self._device = network, network.device.kind
        batch = pad_sources(sources)
        lengths = np.array([len(source.ids) for source in sources], np.int32)
        given = batch._asdict() | {"lengths": lengths}
        inputs = {name: given[name] for name in network.encoder_inputs}
        binding = network.encoder.io_binding()
        values = self._run(network.encoder, binding, inputs, (), network.encoder_outputs)
        encoded = dict(zip(network.encoder_outputs, values, strict=True))
        encoded["slots"] = OrtValue.ortvalue_from_numpy(batch.slots, self._device)

        self._ids, self._slots = batch.ids, batch.slots
        self._encoded = encoded  # a binding does not keep the arrays under its values alive
        self._binding = network.decoder.io_binding()
        self._next_states = [f"next_{name}" for name in network.states]
        for name, value in encoded.items():
            self._binding.bind_ortvalue_input(name, value)

    def step(self, owners: Indices, parents: Indices, previous: Indices, k: int) -> Step:
        return Step(*self._fetch(Step._fields, owners, parents, previous, k))

    def attend(
        self, owners: Indices, parents: Indices, previous: Indices, k: int
    ) -> tuple[Step, Attended]:
        outputs = (*Step._fields, "source_probs", "attention")
        *step, probs, attention = self._fetch(outputs, owners, parents, previous, k)
        return Step(*step), Attended(self._slots[owners], probs, attention)

    def _fetch(
        self, outputs: Sequence[str], owners: Indices, parents: Indices, previous: Indices, k: int
    ) -> list[NDArray[Any]]:
        network, rows = self._network, np.arange(len(owners))
        ranks = rows - owners.searchsorted(owners)
        grid = np.zeros((len(self._ids), ranks.max() + 1), np.int64)
        grid[owners, ranks] = rows
        copied = self._ids[owners, np.maximum(previous - network.generated, 0)]
        given = {
            "owners": owners,
            "parents": parents,
            "previous": previous,
            "previous_ids": np.where(previous < network.generated, previous, copied),
            "grid": grid,
            "places": owners * grid.shape[1] + ranks,
            "k": np.array([min(k, network.generated + self._ids.shape[1])]),
        }
        inputs = {name: array for name, array in given.items() if name in network.step_inputs}
        values = self._run(network.decoder, self._binding, inputs, outputs, self._next_states)
        for name, state in zip(network.states, values[len(outputs) :], strict=True):
            self._binding.bind_ortvalue_input(name, state)
        return [value.numpy() for value in values[: len(outputs)]]

    def _run(
        self,
        session: InferenceSession,
        binding: Any,
        inputs: Mapping[str, NDArray[Any]],
        to_host: Sequence[str],
        on_device: Sequence[str],
    ) -> list[OrtValue]:
        for name, array in inputs.items():
            binding.bind_cpu_input(name, array)
        binding.clear_binding_outputs()  # their shapes change from step to step
        for name in to_host:
            binding.bind_output(name)
        for name in on_device:
            binding.bind_output(name, self._device)
        session.run_with_iobinding(binding)
        values: list[OrtValue] = binding.get_outputs()
        return values
