"""How long the admitted work will take at the measured speed, and so whether more may join it."""

from bisect import bisect
from collections import deque
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from adagm.pipeline.plan import WIDENED_WINDOWS, Plan
from adagm.pipeline.scheduler import Request
from adagm.pipeline.work import expected_tokens
from adagm.results import Document
from adagm.text.windows import MAX_TOKENS
from service.problems import Refusal
from service.settings import Settings

_LEAST_CHARS = 500
_FIRST_PACE = 30e-6
"""Seconds for a unit of work on a slow core, assumed until turns have been timed."""
_TURNS_TIMED = 9


class Charge(NamedTuple):
    chars: int
    """Times decoding cost, as `max_queue_chars` counts them."""
    work: int
    turn: int
    """The part of `work` that a later request can have to wait for, since requests take turns."""

    @classmethod
    def of(cls, documents: Sequence[Document], plan: Plan, turn_tokens: int) -> "Charge":
        chars = sum(max(len(each.title) + len(each.text), _LEAST_CHARS) for each in documents)
        listed = sum(map(len, plan.options.exclude + plan.options.stop_words))
        sizes, keying = list(map(expected_tokens, documents)), listed // 5
        tokens, early = sum(sizes), sum(min(size, WIDENED_WINDOWS * MAX_TOKENS) for size in sizes)
        return cls(
            round(chars * plan.nominal_cost) + listed,
            round(early * plan.cost + (tokens - early) * plan.narrowed.cost) + keying,
            round(min(tokens, turn_tokens) * plan.cost) + keying,
        )


class Backlog:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._turns = deque([(_FIRST_PACE, float(MAX_TOKENS))] * _TURNS_TIMED, _TURNS_TIMED)
        self._pace = _FIRST_PACE
        self._long: dict[Request, Charge] = {}
        self._round = self.chars = 0

    def time(self, work: float, seconds: float) -> None:
        """Learn from a turn. The pace is the median by work, which forgets a single pause at once.

        Small turns are slow for their size, and say little of how fast a full queue is served.
        """
        self._turns.append((seconds / work, work))
        paces, works = zip(*sorted(self._turns), strict=True)
        self._pace = paces[bisect([*accumulate(works)], sum(works) / 2)]

    @property
    def wait(self) -> float:
        """Seconds until a request that came now would have its first turn."""
        return self._round * self._pace

    def check_wait(self) -> None:
        if (wait := self.wait) > self._settings.max_wait_seconds:
            raise Refusal("overloaded", f"the wait would be {wait:.1f} s: try again shortly", wait)

    def add(self, request: Request, charge: Charge) -> None:
        """Or refuse it, with the time in which all that stands in its way will be done."""
        limit = self._settings.max_queue_chars
        if charge.chars > limit:
            raise Refusal(
                "too_much_work",
                f"the request is {charge.chars} characters times decoding cost, and the limit is "
                f"{limit}: send less text at a time, or ask for fewer beams or phrases",
            )
        self.check_wait()
        if self.chars + charge.chars > limit:
            cause = f"the queue is at its limit of {limit} characters: try again shortly"
            raise Refusal("overloaded", cause, self._seconds_left())
        if charge.work > charge.turn:
            left = self._seconds_left()
            if self._long and left + charge.work * self._pace > self._settings.deadline_seconds:
                cause = "beside the long requests in hand, it would miss its deadline"
                raise Refusal("overloaded", f"{cause}: try again shortly", left)
            self._long[request] = charge
        self.chars, self._round = self.chars + charge.chars, self._round + charge.turn

    def remove(self, request: Request, charge: Charge) -> None:
        self._long.pop(request, None)
        self.chars, self._round = self.chars - charge.chars, self._round - charge.turn

    def _seconds_left(self) -> float:
        later = (charge.work - charge.turn - each.work_done for each, charge in self._long.items())
        return self.wait + self._pace * sum(max(work, 0) for work in later)
