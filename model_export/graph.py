"""A small builder of ONNX graphs whose weights stay in the bundle's one weights file."""

import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

OPSET, IR_VERSION = 18, 9
FLOAT, INT32, INT64 = TensorProto.FLOAT, TensorProto.INT32, TensorProto.INT64
_STORED = {"F16": TensorProto.FLOAT16, "I8": TensorProto.INT8}

Value = str | int | float | list[int]
"""The name of a value in the graph, or a constant."""


class Graph:
    """Weights are external data that points into a half-precision safetensors file.

    Widening, transposing and reordering them are nodes over constants, which ONNX Runtime folds
    when it opens the graph.
    """

    def __init__(self, name: str, weights: Path) -> None:
        self._graph = helper.make_graph([], name, [], [])
        self._numbers = count()
        self._weights_name = weights.name
        with weights.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            self._header = json.loads(file.read(header_size))
        self._data_start = 8 + header_size

    def input(self, name: str, kind: int, *shape: str | int) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def output(self, name: str, value: str, kind: int, *shape: str | int) -> None:
        self._graph.node.append(helper.make_node("Identity", [value], [name], name))
        self._graph.output.append(helper.make_tensor_value_info(name, kind, shape))

    def op(self, kind: str, *inputs: Value, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def ops(self, outputs: int, kind: str, *inputs: Value, **attributes: Any) -> Sequence[str]:
        name = f"{kind}_{next(self._numbers)}"
        names = [f"{name}:{index}" for index in range(outputs)]
        given = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self._graph.node.append(helper.make_node(kind, given, names, name, **attributes))
        return names

    def stored(self, name: str) -> str:
        """A weight as the file has it."""
        if all(tensor.name != name for tensor in self._graph.initializer):
            start, end = self._header[name]["data_offsets"]
            tensor = self._graph.initializer.add(
                name=name,
                dims=self.shape(name),
                data_type=_STORED[self._header[name]["dtype"]],
                data_location=TensorProto.EXTERNAL,
            )
            place = {
                "location": self._weights_name,
                "offset": self._data_start + start,
                "length": end - start,
            }
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
        return name

    def shape(self, name: str) -> list[int]:
        return list(self._header[name]["shape"])

    def weight(self, name: str) -> str:
        return self.floats(self.stored(name))

    def floats(self, value: str) -> str:
        return self.op("Cast", value, to=FLOAT)

    def embed(self, table: str, ids: str) -> str:
        """Rows are widened after the lookup, so that the table stays half its size in memory."""
        return self.floats(self.op("Gather", self.stored(table), ids))

    def linear(self, layer: str, inputs: str) -> str:
        bias = f"{layer}.bias"
        return self.affine(
            inputs, self.weight(f"{layer}.weight"), bias if bias in self._header else None
        )

    def affine(self, inputs: str, weight: str, bias: str | None) -> str:
        product = self.op("MatMul", inputs, self.op("Transpose", weight, perm=[1, 0]))
        return self.op("Add", product, self.weight(bias)) if bias else product

    def save(self, path: Path) -> None:
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(
            self._graph, opset_imports=opsets, ir_version=IR_VERSION, producer_name="adagm"
        )
        path.write_bytes(model.SerializeToString())
        onnx.checker.check_model(path)

    def _constant(self, value: float | list[int]) -> str:
        name = f"constant_{next(self._numbers)}"
        array = np.array(value, np.float32 if isinstance(value, float) else np.int64)
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
