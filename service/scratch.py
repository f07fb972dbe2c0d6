"""A server's temporary folder. A killed server cannot remove its own, so the next one does."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX, _LOCK, _CLAIMED = "adagm-serve-", "lock", "claimed"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    for mark in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_CLAIMED}"):
        with suppress(OSError):  # its server lives, or is another user's
            FileLock(mark.with_name(_LOCK), timeout=0).acquire().lock.release()
            shutil.rmtree(mark.parent)
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as name, FileLock(Path(name, _LOCK)):
        Path(name, _CLAIMED).touch()
        yield Path(name)
