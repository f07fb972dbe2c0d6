"""What every request gets: an id, the key check, errors in its dialect, a count, a log line."""

import hmac
import logging
import os
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from fastapi.routing import APIRoute
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from service import metrics
from service.dialect import Dialect
from service.logs import fields, log
from service.problems import Refusal, problem_of
from service.routes import OPEN
from service.state import State

_HUNG_UP = 499  # nginx's status for it; it is counted and never sent
_SAFE_ID = re.compile(r"[\w.:-]{1,64}", re.ASCII)
_POLLED = ("/healthz", "/readyz", "/metrics")


class _Policy(NamedTuple):
    label: str = "other"
    """For metrics and logs: one of a few, whatever the path."""
    keyed: bool = False
    dialect: Dialect = Dialect()

    @classmethod
    def of(cls, route: BaseRoute, vendors: Sequence[Dialect]) -> "_Policy":
        if not isinstance(route, APIRoute):
            return cls(getattr(route, "path", "other"))
        dialect = next((vendor for vendor in vendors if vendor.name in route.tags), Dialect())
        return cls(dialect.name or route.path, route.tags != OPEN, dialect)


class RequestMiddleware:
    """Plain ASGI: Starlette's own middleware base adds a task and two streams to each request."""

    def __init__(
        self, app: ASGIApp, routes: Sequence[BaseRoute], vendors: Sequence[Dialect], state: State
    ) -> None:
        self._app, self._state, self._in_hand = app, state, 0
        self._key = key.get_secret_value() if (key := state.settings.api_key) else None
        self._policies = [(route, _Policy.of(route, vendors)) for route in routes]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started, status, headers = time.perf_counter(), _HUNG_UP, Headers(scope=scope)
        route, keyed, dialect = self._policy(scope)
        given = headers.get("x-request-id", "")
        request_id = scope["request_id"] = (
            given if _SAFE_ID.fullmatch(given) else os.urandom(8).hex()
        )

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
                if self._state.spare_worker and self._in_hand > 1:
                    # A connection stays with its worker. The caller's next may go to the idle one.
                    self._state.spare_worker = False
                    message["headers"].append((b"connection", b"close"))
            await send(message)

        self._in_hand += 1
        try:
            if keyed:
                self._check_key(headers, dialect)
            if keyed and scope["method"] == "POST":  # before any time is spent on its body
                self._state.admission.backlog.check_wait()
            await self._app(scope, receive, send_with_id)
        except ClientDisconnect:
            pass
        except Exception as error:
            problem = problem_of(error)
            if problem.status == 500:
                log.exception("a request failed", extra=fields(request_id=request_id))
            await dialect.refuse(problem)(scope, receive, send_with_id)
        finally:
            self._in_hand -= 1
            self._state.bodies.holdings.release(scope)
        seconds = time.perf_counter() - started
        metrics.observe_request(route, status, seconds)
        log.log(
            logging.DEBUG if route in _POLLED and status == 200 else logging.INFO,
            "request",
            extra=fields(
                request_id=request_id, route=route, status=status, ms=round(seconds * 1000, 2)
            ),
        )

    def _policy(self, scope: Scope) -> _Policy:
        """That of the route which the router will take."""
        wrong_method = None
        for route, policy in self._policies:
            match, _ = route.matches(scope)
            if match is Match.FULL:
                return policy
            if match is Match.PARTIAL:
                wrong_method = wrong_method or policy
        return wrong_method or _Policy()

    def _check_key(self, headers: Headers, dialect: Dialect) -> None:
        given = dialect.key(headers).encode("latin-1")
        if self._key is not None and not hmac.compare_digest(given, self._key.encode()):
            raise Refusal("unauthorized", dialect.key_advice)
