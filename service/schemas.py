"""The shapes of requests and answers."""

from dataclasses import dataclass, fields, replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from adagm.options import LanguageTag, Metadata, Options
from adagm.results import Document, Keyphrase, Metrics, Notice, Result, Subject
from service.problems import Problem

EXAMPLE = {
    "title": "Heat pumps in cold climates",
    "text": "We compare air-source heat pumps with gas boilers over three winters.",
}


class _Fields(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    title: str | None = None
    text: str | None = None
    metadata: Metadata | None = Field(default=None, description="Comes back with the result.")

    def document(self) -> Document:
        return Document(self.text or "", self.title or "", metadata=self.metadata)


class KeyphraseRequest(Options, _Fields):
    model_config = ConfigDict(json_schema_extra={"examples": [dict(EXAMPLE)]})


class BatchDocument(_Fields):
    id: str | int | None = None
    language: LanguageTag | None = None

    def document(self) -> Document:
        return replace(super().document(), language=self.language)


class BatchRequest(Options):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"documents": [{"id": "a", **EXAMPLE}], "top_k": 5}]}
    )

    documents: list[BatchDocument] = Field(description="A faulty one gets an error in its place.")


@dataclass(frozen=True)
class Extracted:
    title: str
    text: str


@dataclass(frozen=True, kw_only=True)
class PageResult(Result):
    document: Extracted
    """What was read from the HTML. Spans count in this."""


def fields_of(result: Result) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(result)}


class BatchResult(BaseModel):
    id: str | int | None
    keyphrases: tuple[Keyphrase, ...]
    metrics: Metrics
    warnings: tuple[Notice, ...]
    model: str
    language: str
    subjects: tuple[Subject, ...]
    metadata: dict[str, Any] | None


class BatchError(BaseModel):
    id: str | int | None
    error: Problem
    metadata: dict[str, Any] | None


class BatchResponse(BaseModel):
    results: list[BatchResult | BatchError]


class Health(BaseModel):
    status: Literal["ok"] = "ok"


class ThesaurusInfo(BaseModel):
    name: str
    concepts: int
    languages: list[str] = Field(description="Of its labels, the commonest first.")
    records: int = Field(description="How many it has learnt from; 0 if it is untrained.")


class ModelInfo(BaseModel):
    name: str
    version: str
    device: Literal["cpu", "cuda"]
    format_version: int
    text_version: int
    languages: list[str]
    measured_languages: list[str] = Field(description="Those of them with figures for quality.")
    decoders: dict[str, dict[str, float | int]]
    cuts: dict[str, float]
    limits: dict[str, float | int]
    thesauri: list[ThesaurusInfo]
