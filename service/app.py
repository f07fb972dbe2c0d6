"""The FastAPI application: its routes, and the small ones themselves."""

from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST
from starlette.exceptions import HTTPException

from adagm.results import Result
from service import metrics, openapi
from service.middleware import Envelope
from service.problems import Refusal, problem_of
from service.schemas import BatchResponse, Health, ModelInfo
from service.state import State
from service.tagging import Tagging

_PAGE = Path(__file__).parent / "page"
_PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.js": ("page.js", "text/javascript"),
    "/page.css": ("page.css", "text/css"),
}
_PAGE_POLICY = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
_LIMITS = {
    "max_document_chars",
    "max_batch_documents",
    "max_body_bytes",
    "max_queue_chars",
    "deadline_seconds",
}


def create_app(state: State) -> FastAPI:
    app = FastAPI(
        title="adagm",
        summary="Scored keyphrases for a document: those in the text and those it only implies.",
        version=version("adagm"),
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={HTTPException: _no_such_route},
    )
    tagging = Tagging(state)
    app.post("/keyphrases", response_model=Result)(tagging.keyphrases)
    app.post("/keyphrases/batch", response_model=BatchResponse)(tagging.batch)

    @app.get("/healthz")
    async def healthz() -> Health:
        """Whether every worker is alive and moving."""
        if trouble := state.heartbeats.trouble():
            raise Refusal("unhealthy", trouble)
        return Health()

    @app.get("/readyz")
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
        )

    @app.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
    def scrape() -> Response:  # not async: it reads every worker's files, so it gets a thread
        """Prometheus metrics, summed over the workers."""
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    for path, (name, media_type) in _PAGE_FILES.items():
        app.get(path, include_in_schema=False)(_static((_PAGE / name).read_bytes(), media_type))
    app.openapi = cache(partial(openapi.describe, app))  # type: ignore[method-assign]
    key = state.settings.api_key
    routes = {getattr(route, "path", "") for route in app.routes}
    app.add_middleware(Envelope, routes=routes, key=key.get_secret_value() if key else None)
    return app


def _static(content: bytes, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, headers=_PAGE_POLICY, media_type=media_type)


async def _no_such_route(request: Request, error: HTTPException) -> Response:
    if error.status_code == 405:
        refusal = Refusal("method_not_allowed", "see the Allow header for this route's methods")
    else:
        refusal = Refusal("not_found", "no such route; /docs lists them")
    response = problem_of(refusal).response()
    response.headers.update(error.headers or {})
    return response
