"""What runs next, for the service and the library alike. The unit of work is a window.

Requests take turns. A turn takes windows from the front of the line, sorts them into batches, sends
those through the stages, and answers each document whose last window is ranked.
"""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from adagm.errors import DocumentError
from adagm.options import Options
from adagm.pipeline import raw, stages
from adagm.pipeline.model import Model
from adagm.pipeline.plan import WIDENED_WINDOWS, Plan
from adagm.pipeline.work import LEAST_TOKENS
from adagm.ranking.ranker import Candidates
from adagm.results import Document, Metrics, Result
from adagm.text import language_of
from adagm.text.v2.languages import ENGLISH, UNLISTED
from adagm.text.windows import Window, read_windows

log = logging.getLogger("adagm")

Outcome = Result | Exception

_TOKENS_PER_BEAM = 4
"""A batch holds at most one beam for this many tokens of its budget, which bounds its memory."""
_BATCHES_PER_TURN = 3
"""More than one, so that there is something to sort by length."""
_DOCUMENTS_SORTED_TOGETHER = 256


class BatchReport(NamedTuple):
    windows: int
    padded_tokens: int
    seconds: float


@dataclass(slots=True, eq=False)
class _Progress:
    document: Document
    plan: Plan
    language: str = ""
    windows: Iterator[Window] = field(init=False)
    upcoming: Window | None = None
    queue_seconds: float | None = None
    ranked: list[Sequence[Candidates]] = field(default_factory=list)
    """For each window, the candidates of each search."""
    batches: set[BatchReport] = field(default_factory=set)
    width: int = 0
    steps: int = 0
    outcome: Outcome | None = None


class _Work(NamedTuple):
    window: Window
    place: int
    plan: Plan
    document: _Progress


class Request:
    def __init__(self, documents: Sequence[Document], plan: Plan) -> None:
        self.arrived, self.cancelled, self.work_done = time.perf_counter(), False, 0.0
        self._documents = [_Progress(document, plan) for document in documents]
        self._unfinished = self._documents

    def outcomes(self) -> list[Outcome]:
        """Once it is finished: each document's result, or what went wrong with it alone."""
        return [each.outcome for each in self._documents if each.outcome is not None]


@dataclass
class Scheduler:
    model: Model
    shared: bool = False
    """Others may be waiting, so turns are short. Otherwise they are as large as batches gain by."""
    on_batch: Callable[[BatchReport], None] = lambda report: None
    on_split: Callable[[], None] = lambda: None

    def __post_init__(self) -> None:
        self._line: deque[Request] = deque()
        self._served: list[Request] = []
        self.turn_work = 0.0
        """Of the last turn."""

    def __bool__(self) -> bool:
        return bool(self._line or self._served)

    def add(self, request: Request) -> None:
        self._line.append(request)

    def turn(self) -> list[Request]:
        """Serve the front of the line, and return the requests that this finishes."""
        self._line.extend(self._served)  # behind those who came meanwhile
        requests, documents, work = self._gather()
        for batch in self._batches(work):
            self._run(batch)
        for document in documents:
            if document.outcome is None and (not document.upcoming or document.plan.options.raw):
                self._answer(document)
        for request in requests:
            request._unfinished = [each for each in request._unfinished if each.outcome is None]
        self._served = [request for request in requests if request._unfinished]
        return [request for request in requests if not request._unfinished]

    def _gather(self) -> tuple[list[Request], list[_Progress], list[_Work]]:
        device = self.model.device
        budget = device.batch_tokens if self.shared else math.inf
        room, share = budget * _BATCHES_PER_TURN, budget / max(len(self._line), 1)
        most = device.windows_per_turn if self.shared else _DOCUMENTS_SORTED_TOGETHER
        requests, documents, work, self.turn_work = [], [], [], 0.0
        while self._line and self.turn_work < room:
            request, taken = self._line.popleft(), 0.0
            if request.cancelled:
                continue
            requests.append(request)
            for document in request._unfinished:
                documents.append(document)
                for item in self._take(document, 1 if document.plan.options.raw else most, request):
                    taken += max(item.window.length, LEAST_TOKENS) * item.plan.cost
                    work += [item] * any(word.is_content for word in item.window.tokens.words)
                if taken >= share:
                    break
            request.work_done += taken
            self.turn_work += taken
        return requests, documents, work

    def _batches(self, work: Iterable[_Work]) -> Iterator[list[_Work]]:
        device, batch, tokens, beams = self.model.device, list[_Work](), 0, 0
        for item in sorted(work, key=lambda item: (item.plan.way, item.window.length)):
            plan, length = item.plan, item.window.length
            row = max(length, _TOKENS_PER_BEAM * max(beams, plan.beams))
            if batch and (
                plan.way != batch[0].plan.way
                or (len(batch) + 1) * row > device.batch_tokens
                or len(batch) * length - tokens > device.padding_tokens
            ):
                yield batch
                batch, tokens, beams = [], 0, 0
            batch.append(item)
            tokens, beams = tokens + length, max(beams, plan.beams)
        if batch:
            yield batch

    def _run(self, batch: Sequence[_Work]) -> None:
        model, windows = self.model, [item.window for item in batch]
        plans = [item.plan for item in batch]
        styles = [plan.options.style for plan in plans]
        try:
            sources = stages.prepare(model, windows, styles)
            started = time.perf_counter()
            decoded = stages.propose(model, sources, plans)
            seconds = time.perf_counter() - started
            rank = raw.rank if plans[0].options.raw else stages.rank
            ranked = [rank(model, windows, sources, each, styles) for each in decoded]
        except Exception as error:
            return self._split(batch, error)
        report = BatchReport(len(batch), len(batch) * windows[-1].length, seconds)
        for (_, place, _, document), widest, *candidates in zip(
            batch, decoded[-1], *ranked, strict=True
        ):
            skipped = len(document.plan.searches) - len(candidates)
            document.ranked[place] = candidates + candidates[:1] * skipped
            document.batches.add(report)
            document.width = max(document.width, widest.width)
            document.steps = max(document.steps, widest.steps)
        return self.on_batch(report)

    def _split(self, batch: Sequence[_Work], error: Exception) -> None:
        """Find the culprit, and spare the others."""
        if len(batch) == 1:
            batch[0].document.outcome = error
            return
        cause = type(error).__name__  # its message may quote a text
        log.warning("a batch of %d windows met %s, and each is retried alone", len(batch), cause)
        self.on_split()
        for item in batch:
            self._run([item])

    def _answer(self, document: _Progress) -> None:
        plan, language = document.plan, document.language
        answer = raw.answer if plan.options.raw else stages.answer
        searches = [(n, [each[i] for each in document.ranked]) for i, n in enumerate(plan.searches)]
        try:
            wanted = plan.wanted(self.model.lexicon.analyser(language))
            ranked = stages.RankedDocument(language, searches, wanted, bool(document.upcoming))
            [(keyphrases, warnings)] = answer(self.model, [ranked])
            [subjects] = stages.assign(self.model, [ranked], plan.options)
        except Exception as error:
            document.outcome = error
            return
        metrics = Metrics(
            tokens=sum([each.window.length - each.window.echo for each in searches[0][1]]),
            windows=len(document.ranked),
            beam_width=document.width,
            steps=document.steps,
            batch_size=max([batch.windows for batch in document.batches], default=0),
            queue_ms=round(1000 * (document.queue_seconds or 0), 3),
            inference_ms=round(1000 * sum([batch.seconds for batch in document.batches]), 3),
        )
        used = self.model.lexicon.analyser(language).language.replace(UNLISTED.code, language)
        document.outcome = Result(
            keyphrases,
            metrics,
            warnings,
            self.model.name,
            used,
            subjects,
            document.document.metadata,
        )
        document.ranked = []

    def _take(self, progress: _Progress, most: int, request: Request) -> Iterator[_Work]:
        """A document's next windows. Each holds its place with no candidates until it is ranked."""
        try:
            if progress.queue_seconds is None:
                progress.queue_seconds = time.perf_counter() - request.arrived
                self._open(progress)
            while most and (window := progress.upcoming):
                progress.upcoming, most = next(progress.windows, None), most - 1
                place, plan = len(progress.ranked), progress.plan
                progress.ranked.append([Candidates(window)] * len(plan.searches))
                yield _Work(
                    window, place, plan if place < WIDENED_WINDOWS else plan.narrowed, progress
                )
        except Exception as error:
            progress.outcome = error

    def _open(self, progress: _Progress) -> None:
        lexicon, title, text = self.model.lexicon, progress.document.title, progress.document.text
        if not any(part and not part.isspace() for part in (title, text)):
            raise DocumentError("the document is blank: give a text or a title")
        tag = progress.document.language or progress.plan.options.language
        progress.language = language_of(lexicon.text_version, tag, title, text)
        analyser = lexicon.analyser(progress.language)
        is_compound = lexicon.is_compound if analyser.language == ENGLISH else None
        progress.windows = read_windows(analyser, title, text, is_compound)
        progress.upcoming = next(progress.windows, None)


def tag(model: Model, documents: Iterable[Document], options: Options) -> Iterator[Outcome]:
    """Each document's outcome, lazily and in order."""
    plan, scheduler, remaining = (
        Plan.make(options, model.manifest, model.thesauri),
        Scheduler(model),
        iter(documents),
    )
    while group := list(islice(remaining, _DOCUMENTS_SORTED_TOGETHER)):
        scheduler.add(request := Request(group, plan))
        while scheduler:
            scheduler.turn()
        yield from request.outcomes()
