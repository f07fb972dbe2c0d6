"""A real `adagm serve` process on a free loopback port, for benchmarks and tests."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

ADAGM = str(Path(sys.executable).with_name("adagm"))


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    log: Path
    url: str = ""
    start_seconds: float = 0.0

    @property
    def port(self) -> int:
        return int(self.url.rpartition(":")[2])

    def entries(self) -> list[dict[str, Any]]:
        lines = self.log.read_text().splitlines(keepends=True)
        return [json.loads(line) for line in lines if line.startswith("{") and line.endswith("\n")]

    def workers(self) -> list[psutil.Process]:
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "--multiprocessing-fork" in child.cmdline()]

    def memory_mb(self) -> float:
        """The resident memory of the largest worker."""
        return max(worker.memory_info().rss for worker in self.workers()) / 1e6


@contextmanager
def serving(
    *flags: object,
    command: Sequence[str] = (ADAGM, "serve"),
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> Iterator[Server]:
    with tempfile.NamedTemporaryFile() as log:
        started = time.perf_counter()
        arguments = [*command, "--host", "127.0.0.1", "--port", "0", *map(str, flags)]
        process = subprocess.Popen(
            arguments, stderr=log, env={**os.environ, **(env or {})}, cwd=cwd
        )
        server = Server(process, Path(log.name))
        try:
            while not server.url:
                if process.poll() is not None or time.perf_counter() - started > 120:
                    raise RuntimeError(f"the server did not start:\n{server.log.read_text()}")
                time.sleep(0.02)
                messages = (entry["message"] for entry in server.entries())
                server.url = next(
                    (m.split()[-1] for m in messages if m.startswith("serving on")), ""
                )
            server.start_seconds = time.perf_counter() - started
            yield server
        finally:
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
