"""Admission, and the thread that runs the scheduler.

That thread does all the work on text, so the event loop only parses and answers. It starts a turn
whenever it is free, with whatever has arrived: an idle model never waits for a timer, and a busy
one finds full batches.
"""

import asyncio
import queue
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from adagm.pipeline.model import Model
from adagm.pipeline.plan import Plan
from adagm.pipeline.scheduler import Outcome, Request, Scheduler
from adagm.results import Document
from adagm.text.windows import MAX_TOKENS
from service import metrics
from service.backlog import Backlog, Charge
from service.settings import Settings

_IDLE_SECONDS = 0.2


class Admission:
    def __init__(self, model: Model, settings: Settings) -> None:
        self.alive_at = self.worked_at = time.monotonic()
        self._model, self.backlog = model, Backlog(settings)
        self._answers: dict[Request, asyncio.Future[list[Outcome]]] = {}  # the event loop's alone
        self._arrivals: queue.SimpleQueue[Request] = queue.SimpleQueue()
        threading.Thread(target=self._run, name="inference", daemon=True).start()

    def submit(self, documents: Sequence[Document], plan: Plan) -> asyncio.Future[list[Outcome]]:
        """Admit the work or refuse it, at once. Cancelling the future drops what is left of it."""
        self._loop, request = asyncio.get_running_loop(), Request(documents, plan)
        charge = Charge.of(documents, plan, self._model.device.windows_per_turn * MAX_TOKENS)
        self.backlog.add(request, charge)
        answer = self._answers[request] = self._loop.create_future()
        answer.add_done_callback(lambda _: self._release(request, charge))
        metrics.observe_queue(len(self._answers), self.backlog.chars)
        self._arrivals.put(request)
        return answer

    def _release(self, request: Request, charge: Charge) -> None:
        request.cancelled = self._answers.pop(request).cancelled()
        self.backlog.remove(request, charge)
        metrics.observe_queue(len(self._answers), self.backlog.chars)

    def _run(self) -> None:
        scheduler = Scheduler(self._model, True, metrics.observe_batch, metrics.SPLIT_BATCHES.inc)
        while True:
            self.alive_at = time.monotonic()
            with suppress(queue.Empty):
                while True:
                    scheduler.add(self._arrivals.get(not scheduler, _IDLE_SECONDS))
            started, finished = time.monotonic(), scheduler.turn()
            if scheduler.turn_work:
                self.worked_at = time.monotonic()
                self.backlog.time(scheduler.turn_work, self.worked_at - started)
            if finished:
                self._loop.call_soon_threadsafe(self._deliver, finished)

    def _deliver(self, requests: Sequence[Request]) -> None:
        for request in requests:
            if (answer := self._answers.get(request)) and not answer.done():
                answer.set_result(request.outcomes())
