"""The library's front door."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Unpack

from adagm.documents import DocumentLike, as_documents
from adagm.engine import Engine
from adagm.model import Model
from adagm.options import OptionArguments, Options
from adagm.plan import Plan
from adagm.results import Document, Result
from adagm.runtime.devices import DeviceChoice
from adagm.task import Task

_DOCUMENTS_SORTED_TOGETHER = 256


class KeyphraseGenerator:
    """Loads a model once and tags documents with it. One instance may serve many threads.

    `model` is a bundle's folder; the default is the shipped one. `threads` is how many CPU threads
    one call may use.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        *,
        device: DeviceChoice = "auto",
        threads: int | None = None,
    ) -> None:
        self._model = Model.load(model, device, threads)

    @property
    def device(self) -> str:
        """Where the model runs: "cpu" or "cuda"."""
        return self._model.device.kind

    def generate(
        self, text: str = "", *, title: str = "", **options: Unpack[OptionArguments]
    ) -> Result:
        return self.generate_many([Document(text, title)], **options)[0]

    def generate_many(
        self, documents: Iterable[DocumentLike], **options: Unpack[OptionArguments]
    ) -> list[Result]:
        """The results in order. Batching makes this faster than a loop over `generate`."""
        results: list[Result] = []
        for outcome in tag(self._model, as_documents(documents), Options.parse(options)):
            if isinstance(outcome, Exception):
                outcome.add_note(f"in document {len(results)}")
                raise outcome
            results.append(outcome)
        return results


def tag(
    model: Model, documents: Iterable[Document], options: Options
) -> Iterator[Result | Exception]:
    """Each document's result, or what went wrong with it, lazily and in order."""
    plan, engine = Plan.make(options, model.manifest), Engine(model, model.device.batch_tokens)
    remaining = iter(documents)
    while group := list(islice(remaining, _DOCUMENTS_SORTED_TOGETHER)):
        tasks = [Task(document, plan, model) for document in group]
        while unfinished := [task for task in tasks if task.outcome is None]:
            engine.turn(unfinished)
        yield from (task.outcome for task in tasks if task.outcome is not None)
