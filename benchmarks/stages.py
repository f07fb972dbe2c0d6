"""The same pipeline in eager torch, and what the arithmetic alone would take."""

import time
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from torch.utils.flop_counter import FlopCounterMode

from adagm import Document
from adagm.options import Options
from adagm.pipeline.model import Model
from adagm.pipeline.scheduler import tag
from adagm.runtime.step import Stepper
from adagm.text.source import Source
from training.model import AdaGM
from training.model.stepper import TorchStepper


def in_eager_torch(model: Model, eager: AdaGM) -> Model:
    """The same pipeline and weights, with torch in place of ONNX Runtime."""

    class Eager:
        device = model.device

        def encode(self, sources: Sequence[Source]) -> Stepper:
            return TorchStepper(eager, sources)

    return replace(model, network=Eager())  # type: ignore[arg-type]


def operations(eager: Model, documents: Sequence[Document]) -> float:
    """Mean floating-point operations a document, in matrix products."""
    with FlopCounterMode(display=False) as counter:
        for document in documents:
            next(tag(eager, [document], Options()))
    return float(counter.get_total_flops()) / len(documents)


def matrix_rate(size: int = 768) -> float:
    """Floating-point operations a second of one core, at its best."""
    from threadpoolctl import threadpool_limits

    matrix, times = np.ones((size, size), np.float32), []
    with threadpool_limits(1):
        for _ in range(20):
            started = time.perf_counter()
            np.matmul(matrix, matrix.copy())
            times.append(time.perf_counter() - started)
    return 2 * size**3 / min(times)
