"""Limits on what a caller can make a connection hold, of which uvicorn has none."""

import asyncio
import time
from collections.abc import Iterable

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from service.settings import Settings

_MOST_HEAD_BYTES = 2**17
_MOST_UNSENT_BYTES = 2**26


class Connection(HttpToolsProtocol):
    quiet_since = 0.0
    """When it was opened, or last answered."""
    _head_bytes = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self.quiet_since = time.monotonic()
        super().connection_made(transport)

    def data_received(self, data: bytes) -> None:
        self._head_bytes += len(data)
        super().data_received(data)
        if self._head_bytes > _MOST_HEAD_BYTES and not self.transport.is_closing():
            self.send_400_response(f"The headers are over the limit of {_MOST_HEAD_BYTES} bytes.")

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._head_bytes = 0
        super().on_body(body)

    def on_response_complete(self) -> None:
        self.quiet_since = time.monotonic()
        super().on_response_complete()

    @property
    def awaits_caller(self) -> bool:
        return self.cycle is None or self.cycle.response_complete or self.flow.write_paused


def drop_slow_callers(connections: Iterable[object], settings: Settings) -> None:
    """Those that are late with their headers, and those that leave their answers unread."""
    now, unsent = time.monotonic(), 0
    waiting = [each for each in connections if isinstance(each, Connection) and each.awaits_caller]
    for each in sorted(waiting, key=lambda each: -each.quiet_since):  # the oldest give way
        patience = max(settings.body_seconds, each.timeout_keep_alive)
        if own := each.transport.get_write_buffer_size():
            patience = 0 if unsent > _MOST_UNSENT_BYTES else patience + settings.deadline_seconds
        unsent += own
        if now - each.quiet_since > patience:
            each.transport.abort()
