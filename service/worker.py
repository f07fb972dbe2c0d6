"""One worker process: a model, an inference thread, and uvicorn on the shared socket."""

import asyncio
import gc
import math
import os
import shutil
import signal
import socket
import sys
import time
from collections.abc import Callable
from multiprocessing import parent_process

import uvicorn

from adagm.pipeline.model import Model, default_threads
from service import metrics
from service.admission import Admission
from service.app import create_app
from service.connections import Connection, drop_slow_callers
from service.health import Heartbeats
from service.logs import fields, json_logging, log
from service.settings import Settings
from service.state import State

_BEAT_SECONDS = 0.2


def run_worker(
    settings: Settings, listener: socket.socket, heartbeats: Heartbeats, index: int
) -> None:
    with json_logging(settings.log_level):
        threads = settings.threads or default_threads(settings.workers)
        limits = settings.gpu_memory_mb, settings.batch_tokens
        model = Model.load(settings.model, settings.device, threads, *limits, settings.thesaurus)
        admission = Admission(model, settings)
        state = State(settings, model, admission, heartbeats, draining=lambda: server.should_exit)
        config = uvicorn.Config(
            create_app(state),
            http=Connection,
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_lame_duck=settings.drain_seconds,
            timeout_graceful_shutdown=math.ceil(settings.body_seconds + settings.deadline_seconds),
        )
        server = uvicorn.Server(config)
        metrics.describe(model, settings.max_queue_chars)
        log.info(
            "model loaded",
            extra=fields(model=model.name, device=model.device.kind, threads=threads),
        )
        gc.freeze()  # or each full collection would walk the lexicon, and stall every request
        # uvicorn raises the signal again when it has drained, which would cut the last logs off.
        signal.signal(signal.SIGTERM, lambda *_: setattr(server, "should_exit", True))
        with asyncio.Runner(loop_factory=loop_factory(config)) as runner:
            runner.run(_serve(server, listener, state, index))


def loop_factory(config: uvicorn.Config) -> Callable[[], asyncio.AbstractEventLoop] | None:
    """Windows' default loop claims a socket for itself, so a second worker could not share it."""
    return asyncio.SelectorEventLoop if sys.platform == "win32" else config.get_loop_factory()


async def _serve(server: uvicorn.Server, listener: socket.socket, state: State, index: int) -> None:
    """A beat vouches for both threads: the event loop writes it, the inference thread dates it."""
    serving, parent = asyncio.create_task(server.serve([listener])), parent_process()
    while not serving.done():
        idle = time.monotonic() - state.admission.worked_at > _BEAT_SECONDS
        state.heartbeats.beat(index, state.admission.alive_at, idle)
        state.spare_worker = state.heartbeats.another_is_idle(index)
        drop_slow_callers(server.server_state.connections, state.settings)
        if state.heartbeats.stopping.value or (parent and not parent.is_alive()):
            server.should_exit = True
        await asyncio.wait([serving], timeout=_BEAT_SECONDS)
    await serving
    if parent and not parent.is_alive():
        shutil.rmtree(os.environ["PROMETHEUS_MULTIPROC_DIR"], ignore_errors=True)
