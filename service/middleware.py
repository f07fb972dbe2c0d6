"""What every request gets: an id, the key check, one form of error, a count and a log line."""

import hmac
import logging
import os
import re
import time
from collections.abc import Collection

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service import metrics
from service.logs import fields, log
from service.problems import Refusal, problem_of

_HUNG_UP = 499  # nginx's status for it; it is counted and never sent
_SAFE_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)
_POLLED = ("/healthz", "/readyz", "/metrics")


class RequestMiddleware:
    """Plain ASGI: Starlette's own middleware base adds a task and two streams to each request."""

    def __init__(
        self, app: ASGIApp, routes: Collection[str], keyed: Collection[str], key: str | None
    ) -> None:
        self._app, self._routes, self._keyed, self._key = app, routes, keyed, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status, headers = time.perf_counter(), _HUNG_UP, Headers(scope=scope)
        route = scope["path"] if scope["path"] in self._routes else "other"  # labels stay bounded
        given = headers.get("x-request-id", "")
        request_id = scope["request_id"] = (
            given if _SAFE_ID.fullmatch(given) else os.urandom(8).hex()
        )

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        try:
            if route in self._keyed:
                self._check_key(headers)
            await self._app(scope, receive, send_with_id)
        except ClientDisconnect:
            pass
        except Exception as error:
            problem = problem_of(error)
            if problem.status == 500:
                log.exception("a request failed", extra=fields(request_id=request_id))
            await problem.response()(scope, receive, send_with_id)
        seconds = time.perf_counter() - started
        metrics.observe_request(route, status, seconds)
        log.log(
            logging.DEBUG if route in _POLLED and status == 200 else logging.INFO,
            "request",
            extra=fields(
                request_id=request_id, route=route, status=status, ms=round(seconds * 1000, 2)
            ),
        )

    def _check_key(self, headers: Headers) -> None:
        if self._key is not None:
            scheme, _, token = headers.get("authorization", "").partition(" ")
            matches = hmac.compare_digest(token.strip().encode("latin-1"), self._key.encode())
            if not (matches and scheme.lower() == "bearer"):
                raise Refusal("unauthorized", "send the key as 'Authorization: Bearer KEY'")
