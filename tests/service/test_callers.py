"""Costly bodies, slow callers and lasting connections, against real servers."""

import asyncio
import json
import os
import signal
import socket
from contextlib import ExitStack, suppress
from itertools import repeat

import httpx
import pytest

from adagm import Document
from benchmarks.load import closed_loop, post_bytes, request_bytes
from benchmarks.memory import costly_requests, strain
from benchmarks.server import serving
from tests.commands import until
from tests.corpus import ABSTRACT

COSTLY = dict(costly_requests())


@pytest.fixture(scope="module")
def server():
    with serving("--device", "cpu") as server:
        yield server


def connect(server):
    return socket.create_connection(("127.0.0.1", server.port), timeout=30)


@pytest.mark.parametrize("name", ["empty objects", "one wide string", "Azure", "HTML: attributes"])
def test_costly_bodies_grow_a_worker_by_little(server, name):
    before = server.memory_mb()
    tally, peak, _ = asyncio.run(strain(server, COSTLY[name], callers=12))
    assert set(tally.statuses) <= {200, 400, 413, 422, 429}
    assert peak - before < 300


def test_values_are_counted_but_not_what_looks_like_them_in_a_text(server):
    def post(item):
        body = {"documents": [{"text": ABSTRACT}, item]}
        return httpx.post(f"{server.url}/keyphrases/batch", json=body, timeout=60)

    assert "131072 values" in post({"text": [{}] * 100_000}).json()["detail"]
    for item in {"text": [{}] * 10_000}, {"note": '\\",{[' * 200_000}:
        good, bad = post(item).json()["results"]
        assert good["keyphrases"]
        assert bad["error"]["code"] == "invalid_document"


def test_stalled_uploads_keep_no_small_request_out():
    limit, small = 100_000, {"text": ABSTRACT}
    with serving("--max-body-bytes", limit, "--body-seconds", 60) as server, ExitStack() as stack:
        for _ in range(12):
            caller = stack.enter_context(connect(server))
            caller.sendall(post_bytes("/keyphrases", " " * limit)[:-1])
        until(lambda: [entry.get("status") for entry in server.entries()].count(429) == 4)
        assert all(httpx.post(f"{server.url}/keyphrases", json=small).is_success for _ in range(5))


def test_callers_who_are_silent_slow_or_never_read_are_dropped():
    document = {"text": "x", "metadata": {"note": "x" * 15_000}}
    large = post_bytes("/keyphrases/batch", json.dumps({"documents": [document] * 256}))
    flags = "--body-seconds", 2, "--deadline-seconds", 3
    with serving(*flags) as server, connect(server) as silent, connect(server) as slow:
        with connect(server) as deaf, suppress(ConnectionError):
            deaf.sendall(large * 3)
            [worker] = server.workers()

            def all_are_gone():
                with suppress(ConnectionError):
                    slow.sendall(b"GET /" if not sent else b"a")
                sent.append(1)
                return not any(each.raddr for each in worker.net_connections())

            sent = []
            until(all_are_gone)
        assert silent.recv(1) == b""


def test_endless_headers_are_refused(server):
    with connect(server) as caller:
        caller.sendall(b"GET /healthz HTTP/1.1\r\nNote: " + b"a" * 140_000)
        assert b"headers are over the limit" in caller.recv(1000)


def test_lasting_connections_reach_an_idle_worker():
    async def call(server, other):
        other.suspend()  # so that all start on one worker
        load = asyncio.create_task(
            closed_loop(server.port, repeat(request_bytes(Document(ABSTRACT))), 4, 60)
        )

        def answered_by():
            return {entry["pid"] for entry in server.entries() if entry.get("status") == 200}

        await asyncio.to_thread(until, answered_by)
        other.resume()
        await asyncio.to_thread(until, lambda: other.pid in answered_by())
        assert not load.done()
        load.cancel()

    with serving("--device", "cpu", "--workers", 2) as server:
        asyncio.run(call(server, server.workers()[0]))


def test_a_killed_servers_folder_goes_with_the_next_start_and_a_live_ones_stays(tmp_path):
    env = {"TMPDIR": str(tmp_path)}
    with serving(env=env):
        [live] = tmp_path.glob("adagm-*")
        with serving(env=env) as killed:
            for process in (*killed.workers(), killed.process):
                os.kill(process.pid, signal.SIGKILL)
        [stale] = set(tmp_path.glob("adagm-*")) - {live}
        with serving(env=env) as orphaned:
            assert live.exists()
            assert not stale.exists()
            orphaned.process.kill()
            until(lambda: list(tmp_path.glob("adagm-*")) == [live])
    assert not list(tmp_path.glob("adagm-*"))
