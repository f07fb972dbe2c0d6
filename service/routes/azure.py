"""Azure AI Language's key phrase extraction, and the Text Analytics v3 route before it."""

import math
import re
from typing import Any, Literal

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from adagm.options import LANGUAGE_TAG, Options
from adagm.results import Document, Result
from service.bodies import JSON, media_type, validated
from service.dialect import Dialect
from service.problems import Problem, Refusal, problem_of
from service.state import State
from service.tagging import batch_items, language_fault, tag_many

_CHARS_A_TRANSACTION = 1000
_CODES = {  # the outer code, and the inner one that the SDKs show
    "unreadable_body": ("InvalidRequest", "InvalidRequestBodyFormat"),
    "invalid_request": ("InvalidRequest", "InvalidRequestBodyFormat"),
    "too_many_documents": ("InvalidRequest", "InvalidDocumentBatch"),
    "too_much_work": ("InvalidRequest", "InvalidDocumentBatch"),
    "body_too_large": ("InvalidRequest", "InvalidDocumentBatch"),
    "invalid_document": ("InvalidArgument", "InvalidDocument"),
    "document_too_long": ("InvalidArgument", "InvalidDocument"),
    "unauthorized": ("Unauthorized", None),
    "overloaded": ("TooManyRequests", None),
    "slow_body": ("Timeout", None),
    "deadline_exceeded": ("Timeout", None),
    "internal_error": ("InternalServerError", None),
}


class Azure(Dialect):
    name = "azure"
    key_advice = "send the key in the Ocp-Apim-Subscription-Key header"

    def key(self, headers: Headers) -> str:
        return headers.get("ocp-apim-subscription-key") or super().key(headers)

    def refuse(self, problem: Problem) -> Response:
        status = 401 if problem.status == 401 else problem.plain_status()
        return JSONResponse({"error": _error_of(problem)}, status, problem.headers())


class _Task(BaseModel):
    kind: Literal["KeyPhraseExtraction"]
    input: dict[str, Any] = Field(alias="analysisInput")


class _Document(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: str = Field(min_length=1)
    text: str | None = None
    language: str | None = None

    def tag(self) -> str | None:
        return None if self.language in ("", "auto") else self.language


def add_routes(app: FastAPI, state: State) -> None:
    async def body(request: Request) -> dict[str, Any]:
        media_type(request, JSON, "text/json")
        return await state.bodies.json(request)

    async def analyze_text(request: Request) -> Response:
        task = validated(_Task, await body(request), "invalid_request")
        results = await _extract(state, request, task.input)
        return JSONResponse({"kind": "KeyPhraseExtractionResults", "results": results})

    async def key_phrases(request: Request) -> Response:
        return JSONResponse(await _extract(state, request, await body(request)))

    for path, endpoint in {
        "/language/:analyze-text": analyze_text,
        "/text/analytics/v3.0/keyPhrases": key_phrases,
        "/text/analytics/v3.1/keyPhrases": key_phrases,
    }.items():
        app.post(path, tags=[Azure.name], include_in_schema=False)(endpoint)


async def _extract(state: State, request: Request, given: dict[str, Any]) -> dict[str, Any]:
    items = batch_items(state, given.get("documents"), "documents")
    documents = [validated(_Document, item, "invalid_request", strict=False) for item in items]
    if not documents or len({document.id for document in documents}) < len(documents):
        raise Refusal("invalid_request", "documents: give one or more, each with an id of its own")
    errors = {each.id: error for each in documents if (error := _language_error(state, each))}
    readable = [document for document in documents if document.id not in errors]
    entries = [Document(each.text or "", language=each.tag()) for each in readable]
    outcomes = await tag_many(state, request, entries, Options(include="present"))
    answers = []
    for document, outcome in zip(readable, outcomes, strict=True):
        if isinstance(outcome, Result):
            phrases = [phrase.text for phrase in outcome.keyphrases]
            answers.append({"id": document.id, "keyPhrases": phrases, "warnings": []})
        else:
            errors[document.id] = _error_of(problem_of(outcome))
    results = {
        "documents": answers,
        "errors": [{"id": d.id, "error": errors[d.id]} for d in documents if d.id in errors],
        "modelVersion": state.model.name,
    }
    if request.query_params.get("showStats", "").lower() == "true":
        return _with_statistics(results, {each.id: len(each.text or "") for each in documents})
    return results


def _with_statistics(results: dict[str, Any], sizes: dict[str, int]) -> dict[str, Any]:
    counts = {name: math.ceil(size / _CHARS_A_TRANSACTION) for name, size in sizes.items()}
    answers = [
        each
        | {
            "statistics": {
                "charactersCount": sizes[each["id"]],
                "transactionsCount": counts[each["id"]],
            }
        }
        for each in results["documents"]
    ]
    statistics = {
        "documentsCount": len(sizes),
        "validDocumentsCount": len(answers),
        "erroneousDocumentsCount": len(results["errors"]),
        "transactionsCount": sum(counts[each["id"]] for each in answers),
    }
    return results | {"documents": answers, "statistics": statistics}


def _language_error(state: State, document: _Document) -> dict[str, Any] | None:
    if (tag := document.tag()) is None:
        return None
    is_tag = re.fullmatch(LANGUAGE_TAG, tag)
    fault = language_fault(state, tag) if is_tag else "language: should be a tag such as de"
    return _error("InvalidArgument", "UnsupportedLanguageCode", fault) if fault else None


def _error_of(problem: Problem) -> dict[str, Any]:
    return _error(*_CODES.get(problem.code, ("InvalidRequest", None)), problem.detail)


def _error(code: str, inner_code: str | None, message: str) -> dict[str, Any]:
    inner = {"innererror": {"code": inner_code, "message": message}} if inner_code else {}
    return {"code": code, "message": message, **inner}
