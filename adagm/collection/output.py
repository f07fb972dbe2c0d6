"""An output file that a killed job takes up again, with nothing lost or doubled."""

import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from adagm.errors import InputError


@dataclass
class Position:
    items: int = 0
    failures: int = 0
    size: int = 0


class ResumableFile:
    """Rows go to OUT.partial, and OUT.progress says how much of it counts. OUT appears when whole.

    `job` stands for the inputs, model and options: another job's progress is not taken up.
    """

    def __init__(self, path: Path, job: str) -> None:
        path = path.resolve()  # write through a link, not over it
        self._path, self._job = path, job
        self._partial, self._progress, lock = (
            path.with_name(f"{path.name}.{suffix}") for suffix in ("partial", "progress", "lock")
        )
        self._lock = FileLock(lock, timeout=0)

    def __enter__(self) -> Self:
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(f"another job is writing {self._path}") from None
        self.position = self._saved_position()
        self._file = self._partial.open("ab")
        self._file.truncate(self.position.size)
        return self

    def append(self, data: bytes, items: int, failures: int) -> None:
        self._file.write(data)
        self._file.flush()
        os.fsync(self._file.fileno())
        at = self.position
        self.position = Position(at.items + items, at.failures + failures, at.size + len(data))
        draft = self._progress.with_suffix(".draft")
        draft.write_text(json.dumps({self._job: asdict(self.position)}))
        draft.replace(self._progress)

    def __exit__(self, failed: object, *_: object) -> None:
        self._file.close()
        if not failed:
            # A job that could read nothing leaves an earlier output as it was.
            if self.position.failures == self.position.items > 0 and self._path.exists():
                self._partial.unlink()
            else:
                self._partial.replace(self._path)
            self._progress.unlink(missing_ok=True)
        self._lock.release()
        Path(self._lock.lock_file).unlink(missing_ok=True)

    def _saved_position(self) -> Position:
        try:
            position = Position(**json.loads(self._progress.read_bytes())[self._job])
            return position if position.size <= self._partial.stat().st_size else Position()
        except (OSError, ValueError, KeyError, TypeError):
            return Position()
