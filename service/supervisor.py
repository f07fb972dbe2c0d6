"""The parent process: it owns the socket, replaces dead or stuck workers, and has them drain.

uvicorn's own supervisor would not notice a worker whose inference thread hangs, nor could it tell
the other workers' health checks.
"""

import multiprocessing
import os
import signal
import socket
import time
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from adagm.errors import AdagmError
from service.health import Heartbeats
from service.logs import fields, json_logging, log
from service.scratch import scratch_folder
from service.settings import Settings

_POLL_SECONDS = 0.1
_RESPAWN_SECONDS = 1.0
_SPAWN = multiprocessing.get_context("spawn")  # CUDA does not survive a fork


def supervise(settings: Settings) -> None:
    with (
        _bind(settings) as listener,
        json_logging(settings.log_level),
        scratch_folder() as folder,
    ):
        # Where workers keep counts for each other, and the files that are opened in the page.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = os.environ["TMPDIR"] = str(folder)
        _Supervisor(settings, listener).run()


def _bind(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        return socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        raise AdagmError(
            f"cannot listen on {settings.host}:{settings.port}: {error.strerror}"
        ) from None


def _work(
    settings: Settings,
    listener: socket.socket,
    heartbeats: Heartbeats,
    index: int,
    failures: Connection,
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # until uvicorn takes over, the parent decides
    from service.worker import run_worker  # here, so that the parent stays small and starts fast

    try:
        run_worker(settings, listener, heartbeats, index)
    except AdagmError as error:
        failures.send(str(error))


class _Supervisor:
    def __init__(self, settings: Settings, listener: socket.socket) -> None:
        self._settings, self._listener = settings, listener
        self._heartbeats = Heartbeats(settings.workers, settings.stuck_seconds)
        self._failures, self._failure_sender = _SPAWN.Pipe(duplex=False)
        self._stopping = False
        self._workers: list[BaseProcess] = []
        self._spawned_at = 0.0

    def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: setattr(self, "_stopping", True))
        self._workers = [self._spawn(index) for index in range(self._settings.workers)]
        try:
            while not (self._stopping or self._heartbeats.all_started()):
                self._tend()
            if not self._stopping:
                host, port = self._listener.getsockname()[:2]
                log.info("serving on http://%s:%d", f"[{host}]" if ":" in host else host, port)
            while not self._stopping:
                self._tend()
        finally:
            self._stop()

    def _spawn(self, index: int) -> BaseProcess:
        arguments = self._settings, self._listener, self._heartbeats, index, self._failure_sender
        worker = _SPAWN.Process(target=_work, args=arguments)
        worker.start()
        self._spawned_at = time.monotonic()
        return worker

    def _tend(self) -> None:
        wait([worker.sentinel for worker in self._workers if worker.is_alive()], _POLL_SECONDS)
        for index, worker in enumerate(self._workers):
            if self._heartbeats.is_hopeless(index):
                worker.kill()
            if worker.is_alive() or self._stopping:
                continue
            if not self._heartbeats.has_started(index):
                raise AdagmError(self._cause(worker))
            self._heartbeats.mark_dead(index)
            if time.monotonic() - self._spawned_at > _RESPAWN_SECONDS:
                log.error(
                    "replacing a worker", extra=fields(worker=index, cause=self._cause(worker))
                )
                _forget_gauges(worker)
                self._workers[index] = self._spawn(index)

    def _cause(self, worker: BaseProcess) -> str:
        if self._failures.poll():
            return str(self._failures.recv())
        return f"a worker ended with status {worker.exitcode}"

    def _stop(self) -> None:
        settings = self._settings
        self._listener.close()  # the workers' copies stay open for the drain delay
        self._heartbeats.stopping.value = True
        for index, worker in enumerate(self._workers):
            if not self._heartbeats.has_started(index):
                worker.terminate()
        patience = settings.drain_seconds + settings.body_seconds + settings.deadline_seconds + 2
        end = time.monotonic() + patience
        for worker in self._workers:
            worker.join(max(end - time.monotonic(), 0))
            worker.kill()


def _forget_gauges(worker: BaseProcess) -> None:
    from prometheus_client.multiprocess import mark_process_dead

    mark_process_dead(worker.pid)  # type: ignore[no-untyped-call]
