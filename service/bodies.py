"""Reading a request's body within limits of size, time and memory."""

import asyncio
import codecs
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from email.message import Message
from functools import partial
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json
from starlette.requests import Request

from adagm.errors import InputError
from adagm.options import Options, explain
from service import markup
from service.isolation import run_alone
from service.memory import Arrival, Arrivals, Holdings
from service.problems import Refusal
from service.settings import Settings

Schema = TypeVar("Schema", bound=BaseModel)
Body = TypeVar("Body", str, bytes)
Parsed = TypeVar("Parsed")

JSON, TEXT, HTML = "application/json", "text/plain", "text/html"
_PARSED_AT_ONCE, _MOST_PARSING = 2**16, 256
_PAGE_IN_PROCESS = 2**18
_BYTES_A_VALUE, _LEAST_VALUES = 64, 2**17
_MEMORY_A_BYTE = 5
"""The byte itself, and four for its character if one emoji widens the whole string."""
_MEMORY_A_VALUE = 400
"""As parsed, and again in the checked copy of metadata."""
_LIST_OPTIONS = [name for name, field in Options.model_fields.items() if field.default == []]
_MOST_FIELDS = 64
_MOST_ITEMS = 2000
# Not every codec that Python knows: some, such as punycode, take quadratic time.
_CHARSETS = tuple("utf-8 utf-16 utf-32 ascii iso8859- cp125 koi8- shift_jis euc_ gb big5".split())
_META_CHARSET = re.compile(rb"""<meta[^<>]+charset\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
_AS_BROWSERS_READ = {"iso8859-1": "cp1252", "ascii": "cp1252", "gb2312": "gb18030"}


class BodyReader:
    def __init__(self, settings: Settings) -> None:
        self._limit, self._seconds = settings.max_body_bytes, settings.body_seconds
        self._arrivals, self.holdings = Arrivals(self._limit), Holdings(self._limit)
        self._most_values = max(self._limit // _BYTES_A_VALUE, _LEAST_VALUES)
        self._deadline, self._parsing = settings.deadline_seconds, 0
        self._quick, self._slow = ThreadPoolExecutor(1, "parser"), ThreadPoolExecutor(2, "reader")

    async def read(self, request: Request) -> bytes:
        if request.headers.get("content-encoding", "identity") != "identity":
            raise Refusal("unsupported_media_type", "compressed bodies are not read")
        self._check_size(int(request.headers.get("content-length", 0)))
        body, arrival = bytearray(), Arrival(asyncio.timeout(self._seconds))
        try:
            async with arrival.timeout:
                with self._arrivals.watch(arrival):
                    async for chunk in request.stream():
                        body += chunk
                        self._check_size(len(body))
                        self._arrivals.grow(arrival, len(chunk))
            self.holdings.hold(request.scope, _MEMORY_A_BYTE * len(body))
            return bytes(body)
        except TimeoutError:
            if arrival.displaced:
                raise Refusal("overloaded", "too many large bodies are arriving at once") from None
            raise Refusal(
                "slow_body", f"the body did not arrive within {self._seconds:g} s"
            ) from None
        finally:
            body.clear()  # a traceback would keep it until the next collection

    async def json(self, request: Request) -> dict[str, Any]:
        body = await self.read(request)
        small = len(body) <= _PARSED_AT_ONCE
        values = _marks(body) if small else await self.parse(self._count_values, body)
        self.holdings.hold(request.scope, _MEMORY_A_VALUE * values)
        return _json_object(body) if small else await self.parse(_json_object, body)

    async def json_alone(self, request: Request) -> dict[str, Any]:
        fields = await self.json(request)
        if request.scope["query_string"]:
            cause = "with a JSON body, options go in the body, not the query"
            raise Refusal("invalid_request", cause)
        return fields

    async def page(self, html: str) -> tuple[str, str]:
        """Its title and text."""
        if len(html) <= _PAGE_IN_PROCESS:
            return await self.parse(markup.title_and_text, html)
        reader = partial(run_alone, markup.__name__, seconds=self._deadline, remedy="send its text")
        title, _, text = (await self.parse(reader, html.encode(), slow=True)).partition(b"\n")
        return title.decode(), text.decode()

    async def parse(
        self, parser: Callable[[Body], Parsed], body: Body, slow: bool = False
    ) -> Parsed:
        """For what would stall the event loop. `slow` parsers only hold up one another."""
        if self._parsing >= _MOST_PARSING:
            raise Refusal("overloaded", "too many large bodies are waiting to be read")
        self._parsing += 1
        try:
            return await asyncio.wrap_future(
                (self._slow if slow else self._quick).submit(parser, body)
            )
        except InputError as error:
            raise Refusal("invalid_document", str(error)) from None
        finally:
            self._parsing -= 1

    def _count_values(self, body: bytes) -> int:
        """Without making them: an empty object is 3 bytes in JSON, and 70 in memory."""
        most = self._most_values
        parts = body.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"', 4 * most)
        if (values := max(_marks(b"".join(parts[::2])), len(parts) // 4)) >= most:
            raise Refusal("body_too_large", f"the JSON is over the limit of {most} values")
        return values

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            raise Refusal("body_too_large", f"the body is over the limit of {self._limit} bytes")


def media_type(request: Request, *accepted: str) -> str:
    given = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if given not in accepted:
        raise Refusal("unsupported_media_type", f"set Content-Type to {' or '.join(accepted)}")
    return given


def _marks(json: bytes) -> int:
    """One for each value, and for any such character in a string."""
    return json.count(b",") + json.count(b"[") + json.count(b"{")


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        fields = from_json(
            body.removeprefix(codecs.BOM_UTF8), allow_inf_nan=False, cache_strings="keys"
        )
    except ValueError as error:
        raise Refusal("unreadable_body", f"the body is not JSON in UTF-8: {error}") from None
    if not isinstance(fields, dict):
        raise Refusal("invalid_request", "the body should be a JSON object")
    return fields


def text_fields(request: Request, body: bytes) -> dict[str, Any]:
    query, charset = request.query_params, _charset(request, body)
    if "text" in query:
        raise Refusal("invalid_request", "text: the body is the text, so leave it out of the query")
    fields: dict[str, Any] = {**query, **{name: query.getlist(name) for name in _LIST_OPTIONS}}
    with suppress(KeyError, ValueError):  # what is no JSON is refused along with the other fields
        fields["metadata"] = from_json(query["metadata"])
    try:
        return fields | {"text": body.decode(charset)}
    except UnicodeDecodeError as error:
        raise Refusal(
            "unreadable_body", f"byte {error.start} of the body is not {charset}"
        ) from None


def _charset(request: Request, body: bytes) -> str:
    header = Message()
    header["content-type"] = request.headers["content-type"]
    is_page = header.get_content_type() == HTML
    named = header.get_content_charset() or (_own_charset(body) if is_page else "utf-8")
    try:
        charset = codecs.lookup(named).name
    except (LookupError, ValueError):
        charset = ""
    if not charset.startswith(_CHARSETS):
        raise Refusal("unsupported_media_type", "the charset is not one that is read: send UTF-8")
    return _AS_BROWSERS_READ.get(charset, charset) if is_page else charset


def _own_charset(page: bytes) -> str:
    """A page that was saved again as Unicode often keeps a meta tag that says otherwise."""
    if page.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    try:
        page.decode()
    except UnicodeDecodeError:
        if declared := _META_CHARSET.search(page[:4096]):
            return declared[1].decode()
    return "utf-8"


def validated(schema: type[Schema], fields: object, code: str, strict: bool = True) -> Schema:
    # pydantic describes every fault, which for a million of them would stall the event loop.
    if isinstance(fields, Mapping):
        if len(fields) > _MOST_FIELDS:
            raise Refusal(code, f"{len(fields)} fields, most of them unknown")
        for name, value in fields.items():
            if isinstance(value, list) and len(value) > _MOST_ITEMS:
                raise Refusal(code, f"{name[:80]}: a list of {len(value)} items is too long")
    try:
        return schema.model_validate(fields, strict=strict)
    except ValidationError as error:
        raise Refusal(code, explain(error)) from None
