"""For each line of documents: seconds in and outside ONNX Runtime, alone and in a batch.

It times through the public interface, so that it runs on any release. All the work is on one
thread, whose processor time is less noisy than the clock.
"""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

from onnxruntime import InferenceSession

from adagm import KeyphraseGenerator
from adagm.runtime.devices import Device


def main(model: str, values: str) -> None:
    inside = 0.0

    def timed(run: Callable[..., Any]) -> Callable[..., Any]:
        def timing(*arguments: Any) -> Any:
            nonlocal inside
            started = time.thread_time()
            outputs = run(*arguments)
            inside += time.thread_time() - started
            return outputs

        return timing

    for name in ("run", "run_with_iobinding"):
        setattr(InferenceSession, name, timed(getattr(InferenceSession, name)))
    Device.binds = values == "bound"  # type: ignore[assignment, method-assign]
    generator = KeyphraseGenerator(model, device="cpu", threads=1)
    for line in sys.stdin:
        documents, times = json.loads(line), []
        half = len(documents) // 2  # each way meets new words
        for groups in ([[document] for document in documents[:half]], [documents[half:]]):
            inside, started = 0.0, time.thread_time()
            count = sum(len(generator.generate_many(group)) for group in groups)
            times += [inside / count, (time.thread_time() - started - inside) / count]
        print(json.dumps(times), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
