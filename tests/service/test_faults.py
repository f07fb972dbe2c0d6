"""Overload and faults, against real servers. A held network makes the order of events certain."""

import asyncio
import json
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from adagm import Document
from benchmarks.load import closed_loop, request_bytes
from benchmarks.server import serving
from tests.commands import until
from tests.corpus import ABSTRACT

FAILING, WAITING = 13, 17  # as in faulty_server, which cannot be imported without its patch


def words(count):
    return " ".join(["erosion"] * count)


def total(url, name, **labels):
    families = text_string_to_metric_families(httpx.get(f"{url}/metrics").text)
    samples = (sample for family in families for sample in family.samples)
    return sum(s.value for s in samples if s.name == name and labels.items() <= s.labels.items())


class Harness:
    def __init__(self, server, folder, pool):
        self.server, self.url, self.folder, self.pool = server, server.url, folder, pool

    def post(self, text, **options):
        return httpx.post(f"{self.url}/keyphrases", json={"text": text} | options, timeout=60)

    def post_batch(self, texts, **options):
        documents = [{"text": text} for text in texts]
        return httpx.post(
            f"{self.url}/keyphrases/batch", json={"documents": documents} | options, timeout=60
        )

    def queue(self, text):
        """Sends a request behind a held one, and returns when it has been admitted."""
        depth = total(self.url, "adagm_queue_depth")
        answer = self.pool.submit(self.post, text)
        until(lambda: total(self.url, "adagm_queue_depth") > depth)
        return answer

    def hold(self):
        (self.folder / "go").unlink(missing_ok=True)
        (self.folder / "batches").write_text("")
        answer = self.pool.submit(self.post, words(WAITING))
        until(self.batches)
        return answer

    def release(self):
        (self.folder / "go").touch()

    def batches(self):
        return [
            list(map(int, line.split()))
            for line in (self.folder / "batches").read_text().splitlines()
        ]

    def status(self, path):
        with suppress(httpx.TransportError):
            return httpx.get(self.url + path, timeout=1).status_code


@contextmanager
def faulty(folder, *flags):
    command = [sys.executable, str(Path(__file__).with_name("faulty_server.py")), "serve"]
    with (
        ThreadPoolExecutor(12) as pool,
        serving("--device", "cpu", *flags, command=command, env={"FAULTS": str(folder)}) as server,
    ):
        harness = Harness(server, folder, pool)
        try:
            yield harness
        finally:
            harness.release()


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    flags = [
        "--max-queue-chars",
        60_000,
        "--batch-tokens",
        1000,
        "--body-seconds",
        1,
        "--stuck-seconds",
        600,
    ]
    with faulty(tmp_path_factory.mktemp("faults"), *flags) as harness:
        yield harness


def test_requests_that_wait_together_form_one_batch(service):
    service.hold()
    answers = [service.queue(words(count)) for count in (4, 2, 3)]
    assert service.status("/healthz") == 200  # inference is blocked, and the event loop is not
    service.release()
    assert [answer.result().json()["metrics"]["batch_size"] for answer in answers] == [3, 3, 3]
    assert service.batches() == [[WAITING], [2, 3, 4]]


def test_past_the_bound_requests_are_refused_at_once_and_lists_count_too(service):
    service.hold()
    admitted = service.queue("x " * 25_000)
    refusals = [
        service.post("x " * 5000),
        service.post_batch(["x"] * 20),
        service.post("x " * 2500, beam_size=200),
    ]
    assert [(r.status_code, r.headers["retry-after"]) for r in refusals] == [(429, "1")] * 3
    small = service.queue("erosion")
    service.release()
    assert admitted.result().status_code == small.result().status_code == 200
    assert total(service.url, "adagm_queue_chars") == 0


def test_a_flood_gets_only_answers_and_refusals(service):
    requests = iter([request_bytes(Document(ABSTRACT * 5))] * 1000)
    tally = asyncio.run(closed_loop(service.server.port, requests, clients=100, seconds=60))
    assert set(tally.statuses) == {200, 429}
    assert tally.statuses.total() == 1000


def test_memory_does_not_keep_growing(service):
    def memory_after_a_round():
        for size in range(40, 640, 40):
            assert service.post_batch([words(size), words(size + 7)], top_k=size // 40).is_success
        return service.server.memory_mb()

    first, *_, last = (memory_after_a_round() for _ in range(3))
    assert last < 1.05 * first


def test_a_short_request_takes_its_turn_beside_a_long_one(service):
    service.hold()
    long, short = service.queue(f"{ABSTRACT} " * 140), service.queue(words(2))
    service.release()
    assert long.result().json()["metrics"]["windows"] > 25
    assert short.result().is_success
    assert 2 in service.batches()[1]


def test_a_window_above_the_batch_budget_is_still_served():
    with serving("--batch-tokens", 1) as server:
        body = {"documents": [{"text": ABSTRACT}] * 3}
        results = httpx.post(f"{server.url}/keyphrases/batch", json=body).json()["results"]
    assert [result["metrics"]["batch_size"] for result in results] == [1, 1, 1]


def test_the_work_of_a_caller_who_hangs_up_is_dropped(service):
    held = service.hold()
    with socket.create_connection(("127.0.0.1", service.server.port)) as caller:
        caller.sendall(request_bytes(Document(words(5))))
        until(lambda: total(service.url, "adagm_queue_depth") == 2)
    until(lambda: total(service.url, "adagm_queue_depth") == 1)
    service.release()
    held.result()
    service.post(words(6))
    assert service.batches() == [[WAITING], [6]]
    assert total(service.url, "adagm_requests_total", status="499") == 1


def test_an_inference_error_reaches_its_own_caller_alone(service):
    service.hold()
    answers = [service.queue(words(count)) for count in (12, FAILING, 14)]
    service.release()
    assert [answer.result().status_code for answer in answers] == [200, 500, 200]
    assert total(service.url, "adagm_split_batches_total") == 1
    until(lambda: "a batch of 3 windows met RuntimeError" in service.server.log.read_text())
    results = service.post_batch([words(FAILING), words(3)]).json()["results"]
    assert [result.get("error", {}).get("code") for result in results] == ["internal_error", None]
    failed = answers[1].result()
    until(
        lambda: any(
            e.get("error") and e["request_id"] == failed.headers["x-request-id"]
            for e in service.server.entries()
        )
    )
    assert "Zanzibar" not in service.server.log.read_text() + failed.text


def test_a_slow_body_gets_408(service):
    with socket.create_connection(("127.0.0.1", service.server.port)) as caller:
        caller.sendall(request_bytes(Document(ABSTRACT))[:-5])
        answer = caller.makefile("rb").read()
    assert json.loads(answer.partition(b"\r\n\r\n")[2])["status"] == 408


def test_a_stuck_worker_misses_deadlines_turns_health_red_and_is_replaced(tmp_path):
    with faulty(tmp_path, "--workers", 2, "--stuck-seconds", 3, "--deadline-seconds", 1) as service:
        before = {worker.pid for worker in service.server.workers()}
        assert service.hold().result().json()["code"] == "deadline_exceeded"
        until(lambda: service.status("/healthz") == 503)
        assert 200 not in {service.status(path) for path in ("/healthz", "/readyz") * 3}
        until(lambda: service.status("/healthz") == 200)
        assert len(before & {worker.pid for worker in service.server.workers()}) == 1


def test_a_dead_worker_turns_health_red_and_counts_survive_it(tmp_path):
    with faulty(tmp_path, "--workers", 2) as service:
        for worker in service.server.workers():  # each serves five requests, while the other sleeps
            worker.suspend()
            assert all(service.post(words(3)).is_success for _ in range(5))
            worker.resume()
        worker.kill()
        until(lambda: service.status("/healthz") == 503)
        until(lambda: service.status("/healthz") == 200)
        service.post(words(3))
        until(
            lambda: (
                total(service.url, "adagm_requests_total", route="/keyphrases", status="200") == 11
            )
        )
        assert total(service.url, "adagm_document_phrases_count") == 11
        assert total(service.url, "adagm_queue_limit_chars") == 2 * 2_000_000


def test_sigterm_turns_readiness_off_and_finishes_accepted_work(tmp_path):
    with faulty(tmp_path, "--drain-seconds", 4, "--stuck-seconds", 600) as service:
        accepted = service.hold()
        service.server.process.send_signal(signal.SIGTERM)
        until(lambda: service.status("/readyz") == 503)
        late = service.queue(words(3))
        until(lambda: service.status("/healthz") is None)
        service.release()
        assert accepted.result().status_code == late.result().status_code == 200
        assert service.server.process.wait(60) == 0


def test_workers_drain_without_a_signal_of_their_own(tmp_path):
    """On Windows, the only one that the parent could send would end them at once."""
    with faulty(tmp_path) as service:
        service.server.process.terminate()
        assert service.server.process.wait(60) == 0
    assert not (tmp_path / "signalled").exists()


def test_workers_leave_with_a_killed_parent():
    with serving() as server:
        server.process.kill()

        def refused():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", server.port)) != 0

        assert until(refused)
