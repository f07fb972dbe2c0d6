"""Prometheus metrics. Workers write them to shared files, and a scrape adds all of those up."""

from collections.abc import Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from adagm.model import Model
from adagm.results import Result
from adagm.task import Job

_SECONDS = (
    0.001,
    0.002,
    0.003,
    0.005,
    0.0075,
    0.01,
    0.015,
    0.025,
    0.05,
    0.1,
    0.25,
    0.5,
    1,
    2.5,
    5,
    10,
    30,
)
_COUNTS = (0, 1, 2, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256)
_TOKENS = tuple(2**power for power in range(6, 17))

REQUESTS = Counter("adagm_requests", "Requests answered.", ["route", "status"])
REQUEST_TIME = Histogram(
    "adagm_request_duration_seconds", "From headers to answer.", ["route"], buckets=_SECONDS
)
QUEUE_TIME = Histogram(
    "adagm_queue_duration_seconds", "A document's wait for its first turn.", buckets=_SECONDS
)
INFERENCE_TIME = Histogram(
    "adagm_inference_duration_seconds", "Encoding and decoding a batch.", buckets=_SECONDS
)
BATCH_SIZE = Histogram("adagm_batch_size", "Windows in a batch.", buckets=_COUNTS[1:])
BATCH_TOKENS = Histogram("adagm_batch_tokens", "Padded tokens in a batch.", buckets=_TOKENS)
BEAM_WIDTH = Histogram("adagm_beam_width", "A document's beam width.", buckets=_COUNTS)
PHRASES = Histogram("adagm_document_phrases", "Phrases returned for a document.", buckets=_COUNTS)
FAILURES = Counter("adagm_document_failures", "Documents that met an internal error.")
QUEUE_DEPTH = Gauge(
    "adagm_queue_depth", "Requests admitted and not finished.", multiprocess_mode="livesum"
)
QUEUE_CHARS = Gauge(
    "adagm_queue_chars", "Their work, in characters times cost.", multiprocess_mode="livesum"
)
QUEUE_LIMIT = Gauge(
    "adagm_queue_limit_chars", "The most work that is admitted.", multiprocess_mode="livesum"
)
MODEL_INFO = Gauge(
    "adagm_model_info",
    "The model and its device.",
    ["name", "version", "device"],
    multiprocess_mode="livemax",
)


def describe(model: Model, queue_limit: int) -> None:
    MODEL_INFO.labels(model.manifest.name, model.manifest.version, model.device.kind).set(1)
    QUEUE_LIMIT.set(queue_limit)


def observe_request(route: str, status: int, seconds: float) -> None:
    REQUESTS.labels(route, status).inc()
    REQUEST_TIME.labels(route).observe(seconds)


def observe_batch(jobs: Sequence[Job]) -> None:
    INFERENCE_TIME.observe(jobs[0].seconds)
    BATCH_SIZE.observe(len(jobs))
    BATCH_TOKENS.observe(len(jobs) * max(len(job.source.ids) for job in jobs))


def observe_result(result: Result) -> None:
    QUEUE_TIME.observe(result.metrics.queue_ms / 1000)
    BEAM_WIDTH.observe(result.metrics.beam_width)
    PHRASES.observe(len(result.keyphrases))


def observe_queue(requests: int, chars: int) -> None:
    QUEUE_DEPTH.set(requests)
    QUEUE_CHARS.set(chars)


def exposition() -> bytes:
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)
