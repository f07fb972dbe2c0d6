"""Admission and dynamic batching.

One thread does all the work on text, so the event loop only parses and answers. It starts a turn
whenever it is free, with whatever has arrived: an idle model never waits for a timer, and a busy
one finds full batches. Requests take turns, so a long one cannot hold up a short one.
"""

import asyncio
import queue
import threading
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from adagm.engine import Engine
from adagm.model import Model
from adagm.plan import Plan
from adagm.results import Document, Result
from adagm.task import Task
from adagm.text.windows import PIECE_CHARS, WHOLE_CHARS
from service import metrics
from service.problems import Refusal

Outcomes = list[Result | Exception]

_LEAST_CHARS = 500
"""What any document is charged: decoding costs the same for a short one."""
_CHARS_PER_TOKEN = 6
_BATCHES_PER_TURN = 3
"""More than one, so that there is something to sort by length."""
_IDLE_SECONDS = 0.2


@dataclass(slots=True)
class _Ticket:
    tasks: list[Task]
    unfinished: list[Task]
    answer: asyncio.Future[Outcomes]


class Batcher:
    def __init__(self, model: Model, batch_tokens: int, max_queue_chars: int) -> None:
        self.alive_at = time.monotonic()
        self.engine = Engine(model, batch_tokens, metrics.observe_batch)
        self._limit = max_queue_chars
        self._admitted_requests = self._admitted_chars = 0  # touched by the event loop alone
        self._arrivals: queue.SimpleQueue[_Ticket] = queue.SimpleQueue()
        self._line: deque[_Ticket] = deque()  # touched by the thread alone
        threading.Thread(target=self._run, name="inference", daemon=True).start()

    def submit(self, documents: Sequence[Document], plan: Plan) -> asyncio.Future[Outcomes]:
        """Admit the work or refuse it, at once. Cancelling the future drops what is left of it."""
        chars = sum(max(len(d.title) + len(d.text), _LEAST_CHARS) for d in documents)
        work = round(chars * plan.cost) + sum(map(len, plan.options.exclude))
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
        tasks = [Task(document, plan, self.engine.model) for document in documents]
        ticket = _Ticket(tasks, tasks, asyncio.get_running_loop().create_future())
        self._account(1, work)
        ticket.answer.add_done_callback(lambda _: self._account(-1, -work))
        self._arrivals.put(ticket)
        return ticket.answer

    def _account(self, requests: int, chars: int) -> None:
        self._admitted_requests += requests
        self._admitted_chars += chars
        metrics.observe_queue(self._admitted_requests, self._admitted_chars)

    def _run(self) -> None:
        served: list[_Ticket] = []
        while True:
            self.alive_at = time.monotonic()
            self._take_arrivals(wait=not (self._line or served))
            self._line.extend(served)  # behind those who came meanwhile
            served = self._turn()

    def _take_arrivals(self, wait: bool) -> None:
        try:
            self._line.append(self._arrivals.get(wait, _IDLE_SECONDS))
            while True:
                self._line.append(self._arrivals.get_nowait())
        except queue.Empty:
            return

    def _turn(self) -> list[_Ticket]:
        """Serve the front of the line. Returns the tickets that need further turns."""
        batch_chars = self.engine.batch_tokens * _CHARS_PER_TOKEN
        room, share = float(batch_chars * _BATCHES_PER_TURN), batch_chars / max(len(self._line), 1)
        tickets, tasks = [], []
        while self._line and room > 0:
            ticket, taken = self._line.popleft(), 0.0
            if ticket.answer.cancelled():
                continue
            for task in ticket.unfinished:
                tasks.append(task)
                taken += self._turn_chars(task)
                if taken >= share:
                    break
            tickets.append(ticket)
            room -= taken
        self.engine.turn(tasks)
        for ticket in tickets:
            ticket.unfinished = [task for task in ticket.unfinished if task.outcome is None]
        if finished := [ticket for ticket in tickets if not ticket.unfinished]:
            finished[0].answer.get_loop().call_soon_threadsafe(_deliver, finished)
        return [ticket for ticket in tickets if ticket.unfinished]

    def _turn_chars(self, task: Task) -> float:
        chars = len(task.document.title) + len(task.document.text)
        most = max(WHOLE_CHARS, PIECE_CHARS * self.engine.model.device.windows_per_turn)
        return min(max(chars, _LEAST_CHARS), most) * task.plan.cost


def _deliver(tickets: Sequence[_Ticket]) -> None:
    for ticket in tickets:
        if not ticket.answer.done():
            ticket.answer.set_result(
                [task.outcome for task in ticket.tasks if task.outcome is not None]
            )
