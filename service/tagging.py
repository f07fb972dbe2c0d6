"""The one way from any route to the model: limits, admission, the deadline and metrics."""

import asyncio
from collections.abc import Sequence
from typing import Any

from starlette.requests import ClientDisconnect, Request

from adagm.errors import AdagmError
from adagm.options import Options
from adagm.pipeline.plan import Plan
from adagm.pipeline.scheduler import Outcome
from adagm.results import Document, Result
from adagm.text import language_of
from service import metrics
from service.logs import fields, log
from service.problems import Refusal
from service.state import State

Entry = Document | Refusal
"""A document, or why it could not be made into one."""


async def tag_one(state: State, request: Request, document: Document, options: Options) -> Outcome:
    if isinstance(entry := _within_limit(state, document), Refusal):
        return entry
    [outcome] = await _run(state, request, [entry], options)
    return outcome


async def tag_many(
    state: State, request: Request, entries: Sequence[Entry], options: Options
) -> list[Outcome]:
    """In order. A fault of one document stands in its place; a fault of the request is raised."""
    entries = [_within_limit(state, entry) for entry in entries]
    documents = [entry for entry in entries if isinstance(entry, Document)]
    outcomes = iter(await _run(state, request, documents, options))
    return [next(outcomes) if isinstance(entry, Document) else entry for entry in entries]


def batch_items(state: State, items: object, name: str) -> list[object]:
    """The list of documents that a body holds under `name`, before any of them is looked at."""
    limit = state.settings.max_batch_documents
    if not isinstance(items, list):
        raise Refusal("invalid_request", f"{name}: should be a list")
    if len(items) > limit:
        raise Refusal("too_many_documents", f"{len(items)} documents, and the limit is {limit}")
    return items


def language_fault(state: State, tag: str) -> str | None:
    """For protocols that refuse a language where ours would warn."""
    manifest = state.model.manifest
    if language_of(manifest.text_version, tag, "", "") in manifest.languages:
        return None
    return f"the model does not read {tag}, only {', '.join(manifest.languages)}"


def _within_limit(state: State, entry: Entry) -> Entry:
    limit = state.settings.max_document_chars
    if isinstance(entry, Document) and (size := len(entry.title) + len(entry.text)) > limit:
        return Refusal("document_too_long", f"{size} characters, and the limit is {limit}")
    return entry


async def _run(
    state: State, request: Request, documents: Sequence[Document], options: Options
) -> list[Outcome]:
    plan = Plan.make(options, state.model.manifest, state.model.thesauri)
    answer = state.admission.submit(documents, plan)
    # After the body, only a disconnect can come.
    hang_up: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    seconds = state.settings.deadline_seconds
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
