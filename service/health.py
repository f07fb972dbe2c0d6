"""Heartbeats in shared memory, so that any worker can answer for all of them."""

import time
from multiprocessing import RawArray, RawValue

_STARTING, _DEAD = 0.0, -1.0


class Heartbeats:
    def __init__(self, workers: int, stuck_seconds: float) -> None:
        self._beats = RawArray("d", workers)
        self._idle = RawArray("b", workers)
        self._stuck_seconds = stuck_seconds
        self.stopping = RawValue("b", False)
        """Asks the workers to drain. No signal can, since on Windows it would end them at once."""

    def beat(self, worker: int, when: float, idle: bool) -> None:
        """`when` is by `time.monotonic`, which a machine's processes share."""
        self._beats[worker], self._idle[worker] = when, idle

    def mark_dead(self, worker: int) -> None:
        """It stays so until its replacement beats."""
        self.beat(worker, _DEAD, idle=False)

    def another_is_idle(self, worker: int) -> bool:
        return bool(sum(self._idle) > self._idle[worker])

    def has_started(self, worker: int) -> bool:
        return bool(self._beats[worker] != _STARTING)

    def all_started(self) -> bool:
        return _STARTING not in self._beats[:]

    def is_hopeless(self, worker: int) -> bool:
        return self._silence(worker) > 2 * self._stuck_seconds

    def trouble(self) -> str | None:
        for worker, beat in enumerate(self._beats):
            if beat == _DEAD:
                return f"worker {worker} has died and is being replaced"
            if self._silence(worker) > self._stuck_seconds:
                return f"worker {worker} has been stuck for {self._silence(worker):.0f} s"
        return None

    def _silence(self, worker: int) -> float:
        beat = float(self._beats[worker])
        return time.monotonic() - beat if beat > 0 else 0.0
