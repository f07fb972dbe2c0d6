"""Our own two POST routes."""

from fastapi import FastAPI
from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import Response

from adagm.options import Options
from adagm.pipeline.scheduler import Outcome
from adagm.results import Document, Result
from service.bodies import HTML, JSON, TEXT, media_type, text_fields, validated
from service.problems import Refusal, problem_of
from service.schemas import (
    BatchDocument,
    BatchError,
    BatchResponse,
    BatchResult,
    Extracted,
    KeyphraseRequest,
    PageResult,
    fields_of,
)
from service.state import State
from service.tagging import Entry, batch_items, tag_many, tag_one

_RESULT = TypeAdapter(Result)
_PAGE_RESULT = TypeAdapter(PageResult)


def add_routes(app: FastAPI, state: State) -> None:
    @app.post("/keyphrases", response_model=Result)
    async def keyphrases(request: Request) -> Response:
        """Tag one document: JSON, or plain text or HTML with the title and options in the query.

        The answer for HTML also has `document`: the `title` and `text` that its spans count in.
        """
        kind = media_type(request, JSON, TEXT, HTML)
        if kind == JSON:
            given = await state.bodies.json_alone(request)
        else:
            given = text_fields(request, await state.bodies.read(request))
        if kind == HTML:
            title, given["text"] = await state.bodies.page(given["text"])
            given.setdefault("title", title)
        asked = validated(KeyphraseRequest, given, "invalid_request", strict=kind == JSON)
        document = asked.document()
        outcome = await tag_one(state, request, document, asked)
        if isinstance(outcome, Exception):
            return problem_of(outcome).response()
        if kind == HTML:
            read = Extracted(document.title, document.text)
            page = PageResult(**fields_of(outcome), document=read)
            return Response(_PAGE_RESULT.dump_json(page), media_type=JSON)
        return Response(_RESULT.dump_json(outcome), media_type=JSON)

    @app.post("/keyphrases/batch", response_model=BatchResponse)
    async def batch(request: Request) -> Response:
        """Tag several documents with the same options. Results come in order."""
        media_type(request, JSON)
        given = await state.bodies.json_alone(request)
        items = batch_items(state, given.pop("documents", None), "documents")
        options = validated(Options, given, "invalid_request")
        entries = list(map(_entry, items))
        outcomes = await tag_many(state, request, entries, options)
        results = list(map(_batch_result, items, entries, outcomes))
        return Response(BatchResponse(results=results).model_dump_json(), media_type=JSON)


def _entry(item: object) -> Entry:
    try:
        return validated(BatchDocument, item, "invalid_document").document()
    except Refusal as refusal:
        return refusal


def _batch_result(item: object, entry: Entry, outcome: Outcome) -> BatchResult | BatchError:
    given = item.get("id") if isinstance(item, dict) else None
    identifier = given if type(given) in (str, int) else None
    if isinstance(outcome, Exception):
        metadata = entry.metadata if isinstance(entry, Document) else None
        return BatchError(id=identifier, error=problem_of(outcome), metadata=metadata)
    return BatchResult(id=identifier, **fields_of(outcome))
