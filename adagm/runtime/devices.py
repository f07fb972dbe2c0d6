"""Opening graphs on a device, and making sure that they really are on it."""

import contextlib
import ctypes
import io
import math
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import onnxruntime
from onnxruntime import InferenceSession

from adagm.errors import DeviceError

DeviceChoice = Literal["auto", "cpu", "cuda"]

GPU_MEMORY_MB = 2048

_WEIGHTS_MB, _TOKENS_PER_MB = 96, 17
_DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
_CUDA = "CUDAExecutionProvider"
_FATAL = 4


@dataclass(frozen=True)
class Device:
    kind: Literal["cpu", "cuda"]
    threads: int = 1
    gpu_memory_mb: int = GPU_MEMORY_MB
    chosen_batch_tokens: int | None = None

    @property
    def batch_tokens(self) -> int:
        """The most padded tokens in a batch. A CPU gains no more past its caches."""
        on_cuda = min(max(self.gpu_memory_mb - _WEIGHTS_MB, 1) * _TOKENS_PER_MB, 32_768)
        return self.chosen_batch_tokens or (on_cuda if self.kind == "cuda" else 3_072)

    @property
    def binds(self) -> bool:
        """Whether values have to be bound to the device, lest each run copy them there and back."""
        return self.kind == "cuda"

    @property
    def padding_tokens(self) -> float:
        """How much padding costs as much as a further batch."""
        return math.inf if self.kind == "cuda" else 300

    @property
    def windows_per_turn(self) -> int:
        """How much of a long document goes into one turn, which short ones have to wait for."""
        return 16 if self.kind == "cuda" else 1

    def options(self) -> onnxruntime.SessionOptions:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it plans for each new shape, and shapes seldom repeat
        options.log_severity_level = _FATAL  # errors come as exceptions
        options.add_session_config_entry("session.force_spinning_stop", "1")
        return options

    def open(
        self, graph: Path, options: onnxruntime.SessionOptions | None = None
    ) -> InferenceSession:
        options = options or self.options()
        if self.kind == "cpu":
            return InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        cuda = {
            "gpu_mem_limit": self.gpu_memory_mb * 2**20 // 2,  # each of two graphs has an arena
            "use_tf32": 0,  # or a document's scores would depend on the size of its batch
        }
        missing = _load_cuda_libraries()
        try:
            session = InferenceSession(graph, options, [(_CUDA, cuda)], enable_fallback=0)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise DeviceError(f"CUDA cannot run the model: {str(error).strip()}") from error
        if _CUDA not in session.get_providers():  # it falls back to the CPU without an error
            raise DeviceError(
                f"ONNX Runtime could not start CUDA{missing}. It needs an NVIDIA driver "
                "(580 or newer) and the libraries of the 'cuda' extra: pip install '.[cuda]'"
            )
        return session


def _load_cuda_libraries() -> str:
    """Returns the first failure, which ONNX Runtime only prints."""
    if _CUDA not in onnxruntime.get_available_providers():
        raise DeviceError("this platform's ONNX Runtime is built without CUDA")
    try:
        ctypes.CDLL(_DRIVER)
    except OSError:
        raise DeviceError("CUDA needs an NVIDIA driver, and this machine has none") from None
    onnxruntime.set_default_logger_severity(_FATAL)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        onnxruntime.preload_dlls()
    failures = [line for line in printed.getvalue().splitlines() if line.startswith("Failed")]
    return f" ({failures[0]})" if failures else ""
