"""The library's front door."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from adagm.bundle.manifest import bundle_path
from adagm.options import Options
from adagm.pipeline.model import Model, by_own_name
from adagm.pipeline.scheduler import tag
from adagm.pipeline.tagger import Tagger
from adagm.results import Document, Result
from adagm.runtime.devices import DeviceChoice


class KeyphraseGenerator(Tagger):
    """Loads a model once and tags documents with it. One instance may serve many threads.

    `model` is a bundle's folder; the default is the shipped one. `device` is "auto", "cpu" or
    "cuda", and `threads` is how many CPU threads one call may use. With a `thesaurus`, which is an
    index or the file itself, every result has `subjects`, unless a call says `thesaurus=None`. A
    pickle or a copy holds these arguments, and loads the model again.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        device: DeviceChoice = "auto",
        threads: int | None = None,
        thesaurus: str | Path | None = None,
    ) -> None:
        self._thesaurus = None if thesaurus is None else str(thesaurus)
        paths = by_own_name(self._thesaurus)
        self._model = Model.load(model, device, threads, thesauri=paths)
        folder = None if model is None else bundle_path(Path(model)).resolve()
        self._again = partial(
            type(self), folder, device=device, threads=threads, thesaurus=paths.get(str(thesaurus))
        )

    @property
    def device(self) -> str:
        """Where the model runs: "cpu" or "cuda"."""
        return self._model.device.kind

    def __reduce__(self) -> tuple[Any, ...]:
        return self._again, ()

    def _tag(self, documents: Iterable[Document], options: Options) -> Iterator[Result | Exception]:
        if "thesaurus" not in options.model_fields_set:
            options = options.model_copy(update={"thesaurus": self._thesaurus})
        return tag(self._model, documents, options)
