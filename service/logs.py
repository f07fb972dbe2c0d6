"""One JSON object a line on standard error. No record holds a document's text."""

import contextlib
import json
import logging
import sys
import threading
import traceback
from collections import deque
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

_BACKLOG = 10_000
_POLL_SECONDS = 0.1
log = logging.getLogger("adagm")


def fields(**values: object) -> dict[str, Any]:
    """For a logging call's `extra`."""
    return {"fields": values}


class _JsonLines(logging.Handler):
    """Writes from a thread, and drops lines when it must: a full pipe may not stop the service.

    The thread polls, since waking it for each line would delay the answer that the line is about.
    """

    def __init__(self) -> None:
        super().__init__()
        self.closing = threading.Event()
        self._records: deque[logging.LogRecord] = deque(maxlen=_BACKLOG)

    def emit(self, record: logging.LogRecord) -> None:
        self._records.append(record)

    def write_all(self) -> None:
        # Unbuffered, since Python cannot exit while a blocked thread holds the lock of sys.stderr.
        with open(sys.stderr.fileno(), "wb", buffering=0, closefd=False) as stream:
            while not self.closing.wait(_POLL_SECONDS) or self._records:
                while self._records:
                    stream.write(json.dumps(_entry(self._records.popleft())).encode() + b"\n")


def _entry(record: logging.LogRecord) -> dict[str, object]:
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "pid": record.process,
        "message": record.getMessage(),
        **getattr(record, "fields", {}),
    }
    if record.exc_info and (error := record.exc_info[1]):
        frames = traceback.extract_tb(error.__traceback__)
        entry |= {
            "error": type(error).__name__,
            "stack": [f"{f.filename}:{f.lineno}" for f in frames],
        }
        # An error's message can quote the text. ONNX Runtime's cannot: it only ever sees numbers.
        if frames and "onnxruntime" in frames[-1].filename:
            entry["cause"] = str(error)
    return entry


@contextlib.contextmanager
def json_logging(level: str) -> Iterator[None]:
    handler = _JsonLines()
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    log.setLevel(level.upper())
    writer = threading.Thread(target=handler.write_all, name="logs", daemon=True)
    writer.start()
    try:
        yield
    finally:
        handler.closing.set()
        writer.join(timeout=1)
