"""Where a document's time goes, and how far that is above what the arithmetic alone would take."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from torch.utils.flop_counter import FlopCounterMode

from adagm import Document
from adagm.decoding.step import Indices, Step, Stepper
from adagm.generator import tag
from adagm.model import Model
from adagm.options import Options
from adagm.runtime.network import Network
from adagm.text.source import Source
from adagm.text.windows import read_windows
from training.model import AdaGM
from training.model.stepper import TorchStepper


def in_eager_torch(model: Model, eager: AdaGM) -> Model:
    """The same pipeline and weights, with torch in place of ONNX Runtime."""

    class Eager:
        device = model.device

        def encode(self, sources: Sequence[Source]) -> Stepper:
            return TorchStepper(eager, sources)

    return replace(model, network=Eager())  # type: ignore[arg-type]


@dataclass
class _Timed:
    network: Network
    seconds: dict[str, float] = field(
        default_factory=lambda: {"encoder": 0.0, "decoder steps": 0.0}
    )

    def __post_init__(self) -> None:
        self.device = self.network.device

    def encode(self, sources: Sequence[Source]) -> Self:
        started = time.perf_counter()
        self._batch = self.network.encode(sources)
        self.seconds["encoder"] += time.perf_counter() - started
        return self

    def step(self, owners: Indices, parents: Indices, previous: Indices, k: int) -> Step:
        started = time.perf_counter()
        step = self._batch.step(owners, parents, previous, k)
        self.seconds["decoder steps"] += time.perf_counter() - started
        return step


def stage_ms(model: Model, documents: Sequence[Document]) -> dict[str, float]:
    """Mean milliseconds a document, one document at a time."""
    timed, options = _Timed(model.network), Options()
    watched = replace(model, network=timed)  # type: ignore[arg-type]
    text = whole = 0.0
    for document in documents:
        started = time.perf_counter()
        next(tag(watched, [document], options))
        middle = time.perf_counter()
        for window in read_windows(document.title, document.text):
            model.lexicon.source(window)
        whole += middle - started
        text += time.perf_counter() - middle
    seconds = {"text": text} | timed.seconds
    seconds["search and ranking"] = whole - sum(seconds.values())
    return {stage: 1000 * total / len(documents) for stage, total in seconds.items()}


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
