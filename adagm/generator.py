"""The library's front door."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from adagm.bundle.manifest import bundle_path
from adagm.options import Options
from adagm.pipeline.model import Model
from adagm.pipeline.scheduler import tag
from adagm.pipeline.tagger import Tagger
from adagm.results import Document, Result
from adagm.runtime.devices import DeviceChoice


class KeyphraseGenerator(Tagger):
    """Loads a model once and tags documents with it. One instance may serve many threads.

    `model` is a bundle's folder; the default is the shipped one. `device` is "auto", "cpu" or
    "cuda", and `threads` is how many CPU threads one call may use. A pickle or a copy holds these
    three, and loads the model again.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        device: DeviceChoice = "auto",
        threads: int | None = None,
    ) -> None:
        self._model = Model.load(model, device, threads)
        folder = None if model is None else bundle_path(Path(model)).resolve()
        self._again = partial(type(self), folder, device=device, threads=threads)

    @property
    def device(self) -> str:
        """Where the model runs: "cpu" or "cuda"."""
        return self._model.device.kind

    def __reduce__(self) -> tuple[Any, ...]:
        return self._again, ()

    def _tag(self, documents: Iterable[Document], options: Options) -> Iterator[Result | Exception]:
        return tag(self._model, documents, options)
