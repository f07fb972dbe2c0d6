"""What the bodies of a worker's requests may hold in memory together."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from starlette.types import Scope

from service.problems import Refusal

_FULL_BODIES_ARRIVING = 8
_FULL_BODIES_HELD, _LEAST_HELD = 16, 2**27
_SMALL_BYTES, _SHARE_OF_LARGE = 2**18, 0.75


@dataclass(eq=False)
class Arrival:
    timeout: asyncio.Timeout
    size: int = 0
    displaced: bool = False


class Arrivals:
    """When they are too many the largest gives way, so stalled ones keep no small one out."""

    def __init__(self, max_body_bytes: int) -> None:
        self._room = _FULL_BODIES_ARRIVING * max_body_bytes
        self._arriving: set[Arrival] = set()

    @contextmanager
    def watch(self, arrival: Arrival) -> Iterator[None]:
        self._arriving.add(arrival)
        try:
            yield
        finally:
            self._forget(arrival)

    def grow(self, arrival: Arrival, size: int) -> None:
        arrival.size += size
        self._room -= size * (arrival in self._arriving)
        while self._room < 0:
            largest = max(self._arriving, key=lambda each: each.size)
            self._forget(largest)
            if not largest.timeout.expired():
                largest.displaced = True
                largest.timeout.reschedule(0)

    def _forget(self, arrival: Arrival) -> None:
        if arrival in self._arriving:
            self._arriving.remove(arrival)
            self._room += arrival.size


class Holdings:
    """Parsed bodies, until their requests are answered. Some room is kept for small ones."""

    def __init__(self, max_body_bytes: int) -> None:
        self._limit, self._held = max(_FULL_BODIES_HELD * max_body_bytes, _LEAST_HELD), 0

    def hold(self, scope: Scope, size: int) -> None:
        own = scope.get("held", 0)
        limit = self._limit * (1 if own + size <= _SMALL_BYTES else _SHARE_OF_LARGE)
        if self._held > own and self._held + size > limit:
            raise Refusal("overloaded", "too many large bodies are in hand: try again shortly")
        scope["held"], self._held = own + size, self._held + size

    def release(self, scope: Scope) -> None:
        self._held -= scope.pop("held", 0)
