"""The request bodies in the OpenAPI schema. The routes read theirs by hand, so FastAPI cannot."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic.json_schema import models_json_schema

from service.bodies import HTML, JSON, TEXT
from service.problems import MEDIA_TYPE, STATUSES, Problem
from service.routes import OPEN
from service.schemas import EXAMPLE, BatchRequest, KeyphraseRequest

_REFERENCE = "#/components/schemas/{model}"
_POST_ERRORS = (400, 408, 413, 415, 422, 429, 500, 504)
_ERRORS = {
    "/keyphrases": _POST_ERRORS,
    "/keyphrases/batch": _POST_ERRORS,
    "/healthz": (503,),
    "/readyz": (503,),
}


def describe(app: FastAPI) -> dict[str, Any]:
    schema = get_openapi(
        title=app.title, version=app.version, summary=app.summary, routes=app.routes
    )
    models = (KeyphraseRequest, BatchRequest, Problem)
    shapes = models_json_schema(
        [(model, "validation") for model in models], ref_template=_REFERENCE
    )[1]["$defs"]
    schema["components"]["schemas"] |= shapes
    schema["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}

    single, batch = (schema["paths"][path]["post"] for path in ("/keyphrases", "/keyphrases/batch"))
    text = {"schema": {"type": "string"}, "example": EXAMPLE["text"]}
    page = text | {"example": "<h1>{title}</h1><p>{text}</p>".format_map(EXAMPLE)}
    single["requestBody"] = {
        "required": True,
        "content": {JSON: _shaped("KeyphraseRequest"), TEXT: text, HTML: page},
    }
    batch["requestBody"] = {"required": True, "content": {JSON: _shaped("BatchRequest")}}
    single["parameters"] = [
        {
            "name": name,
            "in": "query",
            "description": "Not with a JSON body.",
            "schema": {"type": "string"} if name == "metadata" else _without_default(shape),
        }
        for name, shape in shapes["KeyphraseRequest"]["properties"].items()
        if name != "text"
    ]
    for path, methods in schema["paths"].items():
        [operation], statuses = methods.values(), list(_ERRORS.get(path, ()))
        if operation.pop("tags", None) != OPEN:
            operation["security"] = [{}, {"key": []}]
            statuses.append(401)
        for status in statuses:
            codes = ", ".join(code for code in STATUSES if STATUSES[code] == status)
            operation["responses"][str(status)] = {
                "description": codes,
                "content": {MEDIA_TYPE: _shaped("Problem")},
            }
        if 400 in statuses:  # uvicorn's own answer to what is not HTTP, such as an endless URL
            operation["responses"]["400"]["content"][TEXT] = {"schema": {"type": "string"}}
    return schema


def _shaped(model: str) -> dict[str, Any]:
    return {"schema": {"$ref": _REFERENCE.format(model=model)}}


def _without_default(shape: dict[str, Any]) -> dict[str, Any]:
    """Or the form at /docs would send each default in the query, also beside a JSON body."""
    return {key: value for key, value in shape.get("anyOf", [shape])[0].items() if key != "default"}
