"""The FastAPI application."""

from functools import cache, partial
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException

from service import openapi
from service.middleware import RequestMiddleware
from service.problems import Refusal, problem_of
from service.routes import annif, azure, comprehend, docs, keyphrases, operations, page
from service.state import State


def create_app(state: State) -> FastAPI:
    app = FastAPI(
        title="adagm",
        summary="Scored keyphrases for a document: those in the text and those it only implies.",
        version=version("adagm"),
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        exception_handlers={HTTPException: _no_such_route},
    )
    for protocol in (keyphrases, operations, page, docs, comprehend, azure, annif):
        protocol.add_routes(app, state)
    app.openapi = cache(partial(openapi.describe, app))  # type: ignore[method-assign]
    vendors = comprehend.Comprehend(), azure.Azure(), annif.Annif()
    app.add_middleware(RequestMiddleware, app.routes, vendors, state)
    return app


async def _no_such_route(request: Request, error: HTTPException) -> Response:
    if error.status_code == 405:
        refusal = Refusal("method_not_allowed", "see the Allow header for this route's methods")
    else:
        refusal = Refusal("not_found", "no such route; /docs lists them")
    response = problem_of(refusal).response()
    response.headers.update(error.headers or {})
    return response
