"""One graph on ONNX Runtime."""

import ctypes
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, OrtValue

from adagm.runtime.devices import Device

_open: WeakSet["Graph"] = WeakSet()


class Graph:
    def __init__(self, path: Path, device: Device) -> None:
        self._path, self._device = path.resolve(), device
        self._session: InferenceSession | None = device.open(path)
        self.inputs = [value.name for value in self._session.get_inputs()]
        self.outputs = [value.name for value in self._session.get_outputs()]
        _open.add(self)

    def on_device(self, array: NDArray[Any]) -> Any:
        return (
            OrtValue.ortvalue_from_numpy(array, self._device.kind) if self._device.binds else array
        )

    def run(
        self, given: Mapping[str, Any], to_host: Sequence[str], kept: Sequence[str]
    ) -> list[Any]:
        """The outputs named `to_host` as arrays, then those that are `kept` for a later run."""
        session = self._session = self._session or self._device.open(self._path)
        if not self._device.binds:
            return list(session.run([*to_host, *kept], {name: given[name] for name in self.inputs}))
        binding = session.io_binding()
        for name in self.inputs:
            is_array = isinstance(given[name], np.ndarray)
            (binding.bind_cpu_input if is_array else binding.bind_ortvalue_input)(name, given[name])
        for name in to_host:
            binding.bind_output(name)
        for name in kept:
            binding.bind_output(name, self._device.kind)
        session.run_with_iobinding(binding)
        values = list(binding.get_outputs())
        return [value.numpy() for value in values[: len(to_host)]] + values[len(to_host) :]

    def abandon(self) -> None:
        """A forked child lacks the session's threads, for which closing it would wait for ever."""
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._session))
        self._session = None


def _abandon_all() -> None:
    for graph in _open:
        graph.abandon()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_abandon_all)
