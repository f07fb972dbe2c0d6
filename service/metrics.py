"""Prometheus metrics. Workers write them to shared files, and a scrape adds all of those up."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from adagm.pipeline.model import Model
from adagm.pipeline.scheduler import BatchReport
from adagm.results import Result

_MS = (1, 2, 3, 5, 7.5, 10, 15, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000)
_SECONDS = tuple(ms / 1000 for ms in _MS)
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
SPLIT_BATCHES = Counter("adagm_split_batches", "Batches that failed, and were retried in parts.")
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


def observe_batch(batch: BatchReport) -> None:
    INFERENCE_TIME.observe(batch.seconds)
    BATCH_SIZE.observe(batch.windows)
    BATCH_TOKENS.observe(batch.padded_tokens)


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
