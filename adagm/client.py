"""A client for a running service, with the generator's methods and result types."""

import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any, Self

import httpx
from pydantic import TypeAdapter
from tenacity import RetryCallState, Retrying, retry_if_result, stop_after_attempt, wait_exponential

from adagm.errors import DocumentError, OptionError, ServiceError
from adagm.options import Options
from adagm.pipeline.tagger import Tagger
from adagm.results import Document, Result

_RESULT = TypeAdapter(Result)
_BATCH_DOCUMENTS, _BATCH_CHARS = 128, 250_000
_SURROGATE = re.compile("[\ud800-\udfff]")
_BUSY = (429, 503)
_BACKOFF, _LONGEST_WAIT = wait_exponential(0.1), 20.0


class Client(Tagger):
    """Tags documents through the service at `url`, in as many requests as its limits call for.

    It waits and tries again, up to `retries` times, while the service is overloaded or starting,
    and raises `ServiceError` if it is refused or gets no answer within `timeout_seconds`.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        *,
        api_key: str | None = None,
        timeout_seconds: float = 60,
        retries: int = 8,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        headers = {"Content-Type": "application/json"}
        if api_key:
            headers["Authorization"] = f"Bearer {api_key}"
        self._http = httpx.Client(
            base_url=url, headers=headers, timeout=timeout_seconds, transport=transport
        )
        self._retrying = Retrying(
            retry=retry_if_result(lambda response: response.status_code in _BUSY),
            stop=stop_after_attempt(retries + 1),
            wait=_wait,
            retry_error_callback=_answer,
        )

    def close(self) -> None:
        """Close the connections, as leaving a `with` block does."""
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _tag(self, documents: Iterable[Document], options: Options) -> Iterator[Result | Exception]:
        for batch in _batches(documents):
            for item in self._send(batch, options.model_dump(exclude_unset=True)):
                yield _error(item["error"]) if "error" in item else _RESULT.validate_python(item)

    def _send(self, documents: Sequence[Document], options: dict[str, Any]) -> list[dict[str, Any]]:
        response = self._post(_encoded({"documents": list(map(_fields, documents))} | options))
        if response.status_code == 413 and len(documents) > 1:  # this server's limits are lower
            half = len(documents) // 2
            return self._send(documents[:half], options) + self._send(documents[half:], options)
        is_json = "json" in response.headers.get("content-type", "")
        body = response.json() if is_json else {}
        if response.status_code == 413:
            return [{"error": {"status": 413, "detail": response.reason_phrase} | body}]
        if not (response.is_success and "results" in body):
            raise _error({"status": response.status_code, "detail": response.reason_phrase} | body)
        return list(body["results"])

    def _post(self, body: str) -> httpx.Response:
        try:
            return self._retrying(self._http.post, "keyphrases/batch", content=body)
        except httpx.HTTPError as error:
            raise ServiceError(f"no answer from {self._http.base_url}: {error}") from error


def _answer(state: RetryCallState) -> httpx.Response:
    assert state.outcome is not None
    response: httpx.Response = state.outcome.result()
    return response


def _wait(state: RetryCallState) -> float:
    asked = _answer(state).headers.get("retry-after", "")
    wait = max(_BACKOFF(state), float(asked) if asked.isdecimal() else 0)
    return min(wait, _LONGEST_WAIT) * random.uniform(1, 1.5)  # clients spread out


def _fields(document: Document) -> dict[str, Any]:
    return {name: value for name, value in asdict(document).items() if value is not None}


def _encoded(request: dict[str, Any]) -> str:
    """A lone surrogate, which the service refuses, becomes the space that the generator reads."""
    return _SURROGATE.sub(" ", json.dumps(request, ensure_ascii=False))


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch: list[Document] = []
    chars = 0
    for document in documents:
        size = len(document.title) + len(document.text)
        if batch and (len(batch) == _BATCH_DOCUMENTS or chars + size > _BATCH_CHARS):
            yield batch
            batch, chars = [], 0
        batch.append(document)
        chars += size
    if batch:
        yield batch


def _error(problem: dict[str, Any]) -> Exception:
    """The error that the generator would raise, where there is one."""
    code, detail = problem.get("code"), str(problem["detail"])
    if code in ("invalid_document", "document_too_long"):
        return DocumentError(detail)
    if code == "invalid_request":
        return OptionError(detail)
    return ServiceError(f"{problem['status']}: {detail}", problem["status"], code)
