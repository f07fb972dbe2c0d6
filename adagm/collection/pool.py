"""Chunks through this machine's cores."""

import signal
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import replace
from itertools import chain, islice
from multiprocessing import get_context

from adagm.collection.chunks import ChunkTagger, Item, Tagged
from adagm.errors import AdagmError
from adagm.runtime.cpus import usable_cpus
from adagm.runtime.processes import exit_with_parent

_CHUNKS_AHEAD = 3
_MOST_ON_WINDOWS = 61
_tagger: ChunkTagger


def on_cores(
    chunks: Iterable[list[Item]], tagger: ChunkTagger, workers: int | None
) -> Iterator[list[Tagged]]:
    """In order, and reading only a few chunks ahead."""
    remaining = iter(chunks)
    head = list(islice(remaining, 3))
    # Each process would bring a CUDA context of its own.
    workers = workers or (1 if tagger.model.device.kind == "cuda" else usable_cpus())
    workers = min(workers, _MOST_ON_WINDOWS) if sys.platform == "win32" else workers
    if workers == 1 or len(head) < 3:  # starting processes would take longer than the work
        yield from map(tagger, chain(head, remaining))
        return
    pending: deque[Future[list[Tagged]]] = deque()
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _start, (replace(tagger),))
    try:
        for chunk in chain(head, remaining):
            pending.append(pool.submit(_tag, chunk))
            if len(pending) > _CHUNKS_AHEAD * workers:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenExecutor:
        raise AdagmError("a worker process died, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(tagger: ChunkTagger) -> None:
    global _tagger
    _tagger = tagger
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent()


def _tag(chunk: list[Item]) -> list[Tagged]:
    return _tagger(chunk)
