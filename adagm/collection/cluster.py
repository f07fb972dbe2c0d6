"""Chunks through a Ray cluster. The files are read, and the output written, on this machine."""

import logging
import os
import pickle
import sys
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from itertools import islice
from typing import Any

from adagm.collection.chunks import ChunkTagger, Item, Tagged
from adagm.errors import AdagmError, MissingExtraError
from adagm.formats.reading import InputFile

_CHUNKS_PER_DATASET = 1000
"""About 100,000 abstracts: the most that is held at a time."""


class _Actor:
    def __init__(self, tagger: ChunkTagger) -> None:
        self._tagger = tagger

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        # Pickled, since records have no one Arrow schema.
        return {"chunk": pickle.dumps(self._tagger(pickle.loads(row["chunk"])))}


def on_ray(
    chunks: Iterable[list[Item]], tagger: ChunkTagger, address: str, workers: int | None
) -> Iterator[list[Tagged]]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        import ray
        import ray.data
    except ImportError:
        raise MissingExtraError("--ray", "ray") from None
    try:
        with redirect_stdout(sys.stderr):
            dashboard = False if address == "local" else None
            ray.init(
                address,
                include_dashboard=dashboard,
                logging_level=logging.ERROR,
                log_to_driver=False,
            )
    except (ConnectionError, ValueError) as error:
        raise AdagmError(f"cannot reach Ray at '{address}': {error}") from None
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = context.print_on_execution_start = False
    on_gpus = tagger.device == "cuda"
    if not on_gpus:  # Ray hides no GPU from such actors, so with auto each would open the first
        tagger = replace(tagger, device="cpu")
    size = workers or int(ray.cluster_resources().get("GPU" if on_gpus else "CPU", 0))
    rows = ({"chunk": pickle.dumps([_read(item) for item in chunk])} for chunk in chunks)
    try:
        if not size:
            raise AdagmError(f"the Ray cluster has no {'GPU' if on_gpus else 'CPU'}")
        while some := list(islice(rows, _CHUNKS_PER_DATASET)):
            dataset = ray.data.from_items(some, override_num_blocks=len(some)).map(
                _Actor,
                fn_constructor_args=(tagger,),
                compute=ray.data.ActorPoolStrategy(size=min(size, len(some))),
                num_cpus=1,
                num_gpus=int(on_gpus),
            )
            for row in dataset.iter_rows():
                yield pickle.loads(row["chunk"])
    finally:
        ray.shutdown()


def _read(item: Item) -> Item:
    return next(item.records()) if isinstance(item, InputFile) else item
