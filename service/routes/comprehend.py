"""Amazon Comprehend's DetectKeyPhrases and BatchDetectKeyPhrases, in AWS's JSON 1.1 protocol."""

import re
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, Field
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from adagm.options import LanguageTag, Options
from adagm.results import Document, Result
from service.bodies import media_type, validated
from service.dialect import Dialect
from service.problems import Problem, Refusal, problem_of
from service.state import State
from service.tagging import batch_items, language_fault, tag_many, tag_one

_MEDIA_TYPE = "application/x-amz-json-1.1"
_ONE, _BATCH = "Comprehend_20171127.DetectKeyPhrases", "Comprehend_20171127.BatchDetectKeyPhrases"
_ACCESS_KEY_ID = re.compile(r"AWS4-\S+ Credential=(.*?)/\d{8}/")
_EXCEPTIONS = {
    "unauthorized": "UnrecognizedClientException",
    "not_found": "UnknownOperationException",
    "unreadable_body": "SerializationException",
    "slow_body": "RequestTimeoutException",
    "body_too_large": "TextSizeLimitExceededException",
    "document_too_long": "TextSizeLimitExceededException",
    "too_much_work": "TextSizeLimitExceededException",
    "too_many_documents": "BatchSizeLimitExceededException",
    "overloaded": "TooManyRequestsException",
    "internal_error": "InternalServerException",
    "deadline_exceeded": "InternalServerException",
}
_ITEM_ERRORS = {
    "document_too_long": "TEXT_SIZE_LIMIT_EXCEEDED",
    "internal_error": "INTERNAL_SERVER_ERROR",
}


class Comprehend(Dialect):
    name = "comprehend"
    key_advice = "give the key as the access key id; the secret key may be anything"

    def key(self, headers: Headers) -> str:
        found = _ACCESS_KEY_ID.match(headers.get("authorization", ""))
        return found[1] if found else super().key(headers)

    def refuse(self, problem: Problem) -> Response:
        exception = _EXCEPTIONS.get(problem.code, "InvalidRequestException")
        return _error(exception, problem.detail, problem.plain_status(), problem.headers())


class _Request(BaseModel):
    language: LanguageTag = Field(alias="LanguageCode")


class _One(_Request):
    text: str = Field(alias="Text")


class _Batch(_Request):
    texts: list[str] = Field(alias="TextList", min_length=1)


def add_routes(app: FastAPI, state: State) -> None:
    @app.post("/", tags=[Comprehend.name], include_in_schema=False)
    async def detect(request: Request) -> Response:
        target = request.headers.get("x-amz-target")
        if target not in (_ONE, _BATCH):
            raise Refusal(
                "not_found",
                f"X-Amz-Target should be {_ONE} or {_BATCH}. Our own API is at /keyphrases",
            )
        media_type(request, _MEDIA_TYPE)
        given = await state.bodies.json_alone(request)
        if target == _BATCH:
            batch_items(state, given.get("TextList"), "TextList")
        asked = validated(_One if target == _ONE else _Batch, given, "invalid_request")
        if fault := language_fault(state, asked.language):
            return _error("UnsupportedLanguageException", fault, 400)
        options = Options(include="present", language=asked.language)
        if isinstance(asked, _Batch):
            return _answer(await _detect_batch(state, request, asked.texts, options))
        assert isinstance(asked, _One)
        outcome = await tag_one(state, request, Document(asked.text), options)
        if isinstance(outcome, Exception):
            return Comprehend().refuse(problem_of(outcome))
        return _answer({"KeyPhrases": _places(asked.text, outcome)})


async def _detect_batch(
    state: State, request: Request, texts: list[str], options: Options
) -> dict[str, Any]:
    outcomes = await tag_many(state, request, list(map(Document, texts)), options)
    results, errors = [], []
    for index, outcome in enumerate(outcomes):
        if isinstance(outcome, Result):
            results.append({"Index": index, "KeyPhrases": _places(texts[index], outcome)})
        else:
            problem = problem_of(outcome)
            code = _ITEM_ERRORS.get(problem.code, "INVALID_REQUEST")
            errors.append({"Index": index, "ErrorCode": code, "ErrorMessage": problem.detail})
    return {"ResultList": results, "ErrorList": errors}


def _places(text: str, result: Result) -> list[dict[str, Any]]:
    """One entry an occurrence, in the text's order. Of two that overlap, the better one stays."""
    taken, places = bytearray(len(text)), []
    for phrase in result.keyphrases:
        for start, end in ((span.start, span.end) for span in phrase.spans):
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                places.append((start, end, phrase.score))
    return [
        {"Score": score, "Text": text[start:end], "BeginOffset": start, "EndOffset": end}
        for start, end, score in sorted(places)
    ]


def _answer(content: dict[str, Any]) -> Response:
    return JSONResponse(content, media_type=_MEDIA_TYPE)


def _error(
    exception: str, message: str, status: int, headers: dict[str, str] | None = None
) -> Response:
    return JSONResponse({"__type": exception, "Message": message}, status, headers, _MEDIA_TYPE)
