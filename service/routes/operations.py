"""What operators and their tools ask: health, metrics, and the model in use."""

from fastapi import FastAPI, Response
from prometheus_client import CONTENT_TYPE_LATEST

from service import metrics
from service.problems import Refusal
from service.routes import OPEN
from service.schemas import Health, ModelInfo, ThesaurusInfo
from service.state import State

_LIMITS = {
    "max_document_chars",
    "max_batch_documents",
    "max_body_bytes",
    "max_queue_chars",
    "max_wait_seconds",
    "deadline_seconds",
}


def add_routes(app: FastAPI, state: State) -> None:
    @app.get("/healthz", tags=OPEN)
    async def healthz() -> Health:
        """Whether every worker is alive and moving."""
        if trouble := state.heartbeats.trouble():
            raise Refusal("unhealthy", trouble)
        return Health()

    @app.get("/readyz", tags=OPEN)
    async def readyz() -> Health:
        """Whether to send traffic here."""
        if state.draining():
            raise Refusal("draining", "the service is shutting down")
        if not state.heartbeats.all_started():
            raise Refusal("starting", "a worker is still loading the model")
        return await healthz()

    @app.get("/model")
    async def model() -> ModelInfo:
        """The model, its device, its defaults and this server's limits."""
        return ModelInfo(
            **state.model.manifest.model_dump(exclude_none=True),
            device=state.model.device.kind,
            limits=state.settings.model_dump(include=_LIMITS),
            thesauri=[
                ThesaurusInfo(
                    name=name, concepts=len(each), languages=each.languages, records=each.records
                )
                for name, each in state.model.thesauri.items()
            ],
        )

    @app.get(
        "/metrics",
        tags=OPEN,
        response_class=Response,
        responses={200: {"content": {"text/plain": {}}}},
    )
    def scrape() -> Response:  # not async: it reads every worker's files, so it gets a thread
        """Prometheus metrics, summed over the workers."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)
