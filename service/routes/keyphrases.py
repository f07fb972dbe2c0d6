"""The two POST routes. One document and many take the same path."""

import asyncio
from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI
from pydantic import TypeAdapter
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from adagm.errors import AdagmError
from adagm.options import Options
from adagm.pipeline.plan import Plan
from adagm.pipeline.scheduler import Outcome
from adagm.results import Document, Result
from service import metrics
from service.bodies import JSON, TEXT, BodyReader, json_fields, media_type, text_fields, validated
from service.logs import fields, log
from service.problems import Refusal, problem_of
from service.schemas import BatchDocument, BatchError, BatchResponse, BatchResult, KeyphraseRequest
from service.state import State

_RESULT = TypeAdapter(Result)


def add_routes(app: FastAPI, state: State) -> None:
    tagging = Tagging(state)
    app.post("/keyphrases", response_model=Result)(tagging.keyphrases)
    app.post("/keyphrases/batch", response_model=BatchResponse)(tagging.batch)


class Tagging:
    def __init__(self, state: State) -> None:
        self._state, self._settings = state, state.settings
        self._bodies = BodyReader(state.settings)

    async def keyphrases(self, request: Request) -> Response:
        """Tag one document: JSON, or plain text with the title and options in the query."""
        is_json = media_type(request, JSON, TEXT) == JSON
        given = (json_fields if is_json else text_fields)(request, await self._bodies.read(request))
        asked = validated(KeyphraseRequest, given, "invalid_request", strict=is_json)
        [outcome] = await self._run(request, [self._within_limit(asked.document())], asked)
        if isinstance(outcome, Exception):
            return problem_of(outcome).response()
        return Response(_RESULT.dump_json(outcome), media_type=JSON)

    async def batch(self, request: Request) -> Response:
        """Tag several documents with the same options. Results come in order."""
        media_type(request, JSON)
        given = json_fields(request, await self._bodies.read(request))
        items, limit = given.pop("documents", None), self._settings.max_batch_documents
        if not isinstance(items, list):
            raise Refusal("invalid_request", "documents: should be a list")
        if len(items) > limit:
            raise Refusal("too_many_documents", f"{len(items)} documents, and the limit is {limit}")
        options = validated(Options, given, "invalid_request")
        entries = [self._entry(item) for item in items]
        outcomes = iter(
            await self._run(request, [e for e in entries if isinstance(e, Document)], options)
        )
        results = [
            _batch_result(item, next(outcomes) if isinstance(entry, Document) else entry)
            for item, entry in zip(items, entries, strict=True)
        ]
        return Response(BatchResponse(results=results).model_dump_json(), media_type=JSON)

    def _entry(self, item: object) -> Document | Refusal:
        try:
            return self._within_limit(validated(BatchDocument, item, "invalid_document").document())
        except Refusal as refusal:
            return refusal

    def _within_limit(self, document: Document) -> Document:
        size, limit = len(document.title) + len(document.text), self._settings.max_document_chars
        if size > limit:
            raise Refusal("document_too_long", f"{size} characters, and the limit is {limit}")
        return document

    async def _run(
        self, request: Request, documents: Sequence[Document], options: Options
    ) -> list[Outcome]:
        model = self._state.model
        answer = self._state.admission.submit(
            documents, Plan.make(options, model.manifest, model.thesauri)
        )
        # After the body, only a disconnect can come.
        hang_up: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
        seconds = self._settings.deadline_seconds
        try:
            done, _ = await asyncio.wait(
                [answer, hang_up], timeout=seconds, return_when=asyncio.FIRST_COMPLETED
            )
        finally:
            answer.cancel()
            hang_up.cancel()
        if answer.cancelled() and done:
            raise ClientDisconnect
        if answer.cancelled():
            raise Refusal("deadline_exceeded", f"no answer within {seconds:g} s")
        for outcome in answer.result():
            if isinstance(outcome, Result):
                metrics.observe_result(outcome)
            elif not isinstance(outcome, AdagmError):
                metrics.FAILURES.inc()
                log.error(
                    "a document failed",
                    exc_info=outcome,
                    extra=fields(request_id=request.scope["request_id"]),
                )
        return answer.result()


def _batch_result(item: object, outcome: Outcome) -> BatchResult | BatchError:
    given = item.get("id") if isinstance(item, dict) else None
    identifier = given if type(given) in (str, int) else None
    if isinstance(outcome, Exception):
        return BatchError(id=identifier, error=problem_of(outcome))
    return BatchResult(
        id=identifier,
        keyphrases=outcome.keyphrases,
        metrics=outcome.metrics,
        warnings=outcome.warnings,
        model=outcome.model,
        language=outcome.language,
        subjects=outcome.subjects,
    )
