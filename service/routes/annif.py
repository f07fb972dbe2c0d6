"""Annif's REST API, in which each loaded thesaurus is a project."""

import base64
import re
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from fastapi import FastAPI
from pydantic import BaseModel, Field
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from adagm.options import MAX_PHRASES, Options
from adagm.results import Document, Result, Subject
from service.bodies import JSON, media_type, validated
from service.dialect import Dialect
from service.problems import Problem, Refusal, problem_of
from service.state import State
from service.tagging import batch_items, tag_many

_FORM = "application/x-www-form-urlencoded"
_MOST_FORM_FIELDS = 64
_STRETCH = re.compile(rb".{1,65536}[^%]*", re.DOTALL)
"""Ends before an escape. Unquoting megabytes at once takes 80 times their size."""


class Annif(Dialect):
    name = "annif"
    key_advice = "put the key in the URL, as in http://annif:KEY@host/v1/, or send a bearer token"

    def key(self, headers: Headers) -> str:
        """Annif has no keys, but its clients send the password in a URL."""
        scheme, _, encoded = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "basic":
            with suppress(ValueError):
                return base64.b64decode(encoded).decode("latin-1").partition(":")[2]
        return super().key(headers)

    def refuse(self, problem: Problem) -> Response:
        if problem.status == 422:
            problem = problem.model_copy(update={"status": 400, "title": "Bad Request"})
        return problem.response()


class _Choice(BaseModel):
    limit: int = Field(default=10, ge=0)
    threshold: float = Field(default=0, ge=0, le=1)


class _Document(BaseModel):
    text: str
    document_id: str | None = None


def add_routes(app: FastAPI, state: State) -> None:
    route: dict[str, Any] = {"tags": [Annif.name], "include_in_schema": False}

    @app.get("/v1/", **route)
    async def info() -> Response:
        return JSONResponse({"title": "adagm, with Annif's REST API", "version": app.version})

    @app.get("/v1/projects", **route)
    async def projects() -> Response:
        return JSONResponse({"projects": [_project(state, name) for name in state.model.thesauri]})

    @app.get("/v1/projects/{name}", **route)
    async def project(name: str) -> Response:
        return JSONResponse(_project(state, _known(state, name)))

    @app.post("/v1/projects/{name}/suggest", **route)
    async def suggest(name: str, request: Request) -> Response:
        media_type(request, _FORM)
        form = await state.bodies.parse(_form_fields, await state.bodies.read(request))
        [results] = await _suggest(state, request, name, [_document(form)], form)
        return JSONResponse({"results": results})

    @app.post("/v1/projects/{name}/suggest-batch", **route)
    async def suggest_batch(name: str, request: Request) -> Response:
        media_type(request, JSON)
        given = await state.bodies.json(request)
        documents = list(map(_document, batch_items(state, given.get("documents"), "documents")))
        lists = await _suggest(state, request, name, documents, dict(request.query_params))
        return JSONResponse(
            [
                {"document_id": document.document_id, "results": results}
                for document, results in zip(documents, lists, strict=True)
            ]
        )


def _known(state: State, name: str) -> str:
    if name not in state.model.thesauri:
        raise Refusal("not_found", "no such project; /v1/projects lists the loaded thesauri")
    return name


def _project(state: State, name: str) -> dict[str, Any]:
    thesaurus = state.model.thesauri[name]
    languages = list(thesaurus.languages)
    language = languages[0] if languages else "und"
    return {
        "project_id": name,
        "name": name,
        "language": language,
        "backend": {"backend_id": "adagm"},
        "vocab": {"vocab_id": name, "languages": languages, "size": len(thesaurus), "loaded": True},
        "vocab_language": language,
        "is_trained": True,  # clients read it as "ready to suggest"
        "modification_time": None,
    }


def _form_fields(body: bytes) -> dict[str, str]:
    if body.count(b"&") >= _MOST_FORM_FIELDS:
        raise Refusal("invalid_request", f"the form has over {_MOST_FORM_FIELDS} fields")
    fields = (field.partition(b"=") for field in body.replace(b"+", b" ").split(b"&"))
    try:
        return {_unquoted(name): _unquoted(value) for name, _, value in fields}
    except UnicodeError:
        raise Refusal("unreadable_body", "the form is not in UTF-8") from None


def _unquoted(quoted: bytes) -> str:
    return b"".join(map(unquote_to_bytes, _STRETCH.findall(quoted))).decode()


def _document(fields: object) -> _Document:
    return validated(_Document, fields, "invalid_request")


async def _suggest(
    state: State, request: Request, name: str, documents: list[_Document], given: dict[str, str]
) -> list[list[dict[str, Any]]]:
    choice = validated(_Choice, given, "invalid_request", strict=False)
    options = Options(
        thesaurus=_known(state, name),
        top_k=min(max(choice.limit, 1), MAX_PHRASES),
        min_score=choice.threshold or None,
    )
    outcomes = await tag_many(state, request, [Document(each.text) for each in documents], options)
    lists = []
    for index, (document, outcome) in enumerate(zip(documents, outcomes, strict=True)):
        if isinstance(outcome, Result):
            lists.append([_suggestion(name, each) for each in outcome.subjects[: choice.limit]])
        elif not document.text.strip():
            lists.append([])
        else:  # the protocol has no place for the error of one document
            problem = problem_of(outcome)
            raise Refusal(problem.code, f"document {index}: {problem.detail}")
    return lists


def _suggestion(name: str, subject: Subject) -> dict[str, Any]:
    return {
        "uri": subject.uri or f"urn:adagm:{quote(name)}:{quote(subject.label, safe='')}",
        "label": subject.label,
        "notation": subject.notation,
        "score": subject.score,
    }
