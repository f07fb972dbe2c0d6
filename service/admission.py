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
from service import metrics
from service.problems import Refusal

_LEAST_CHARS = 500
"""What any document is charged: decoding costs the same for a short one."""
_IDLE_SECONDS = 0.2


class Admission:
    def __init__(self, model: Model, max_queue_chars: int) -> None:
        self.alive_at = time.monotonic()
        self._model, self._limit, self._admitted_chars = model, max_queue_chars, 0
        self._answers: dict[Request, asyncio.Future[list[Outcome]]] = {}  # the event loop's alone
        self._arrivals: queue.SimpleQueue[Request] = queue.SimpleQueue()
        threading.Thread(target=self._run, name="inference", daemon=True).start()

    def submit(self, documents: Sequence[Document], plan: Plan) -> asyncio.Future[list[Outcome]]:
        """Admit the work or refuse it, at once. Cancelling the future drops what is left of it."""
        chars = sum(max(len(d.title) + len(d.text), _LEAST_CHARS) for d in documents)
        work = round(chars * plan.cost) + sum(
            map(len, plan.options.exclude + plan.options.stop_words)
        )
        if work > self._limit:
            raise Refusal(
                "too_much_work",
                f"the request is {work} characters times decoding cost, and the limit is "
                f"{self._limit}: send less text at a time, or ask for fewer beams or phrases",
            )
        if self._admitted_chars + work > self._limit:
            raise Refusal(
                "overloaded",
                f"the queue is at its limit of {self._limit} characters: try again shortly",
            )
        self._loop, request = asyncio.get_running_loop(), Request(documents, plan)
        answer = self._answers[request] = self._loop.create_future()
        answer.add_done_callback(lambda _: self._release(request, work))
        self._account(work)
        self._arrivals.put(request)
        return answer

    def _release(self, request: Request, work: int) -> None:
        request.cancelled = self._answers.pop(request).cancelled()
        self._account(-work)

    def _account(self, chars: int) -> None:
        self._admitted_chars += chars
        metrics.observe_queue(len(self._answers), self._admitted_chars)

    def _run(self) -> None:
        scheduler = Scheduler(self._model, True, metrics.observe_batch, metrics.SPLIT_BATCHES.inc)
        while True:
            self.alive_at = time.monotonic()
            with suppress(queue.Empty):
                while True:
                    scheduler.add(self._arrivals.get(not scheduler, _IDLE_SECONDS))
            if finished := scheduler.turn():
                self._loop.call_soon_threadsafe(self._deliver, finished)

    def _deliver(self, requests: Sequence[Request]) -> None:
        for request in requests:
            if (answer := self._answers.get(request)) and not answer.done():
                answer.set_result(request.outcomes())
