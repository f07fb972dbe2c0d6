"""A bare HTTP/1.1 client. httpx would take a third of the two cores that it is measuring."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle
from typing import Self

from adagm import Document


def post_bytes(path: str, text: str, kind: str = "application/json") -> bytes:
    head, body = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}", text.encode()
    return f"{head}\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body


def request_bytes(document: Document) -> bytes:
    return post_bytes("/keyphrases", json.dumps({"title": document.title, "text": document.text}))


@dataclass
class Tally:
    statuses: Counter[int] = field(default_factory=Counter)
    latencies: list[float] = field(default_factory=list)
    """In seconds, of the requests that got a 200."""
    seconds: float = 0.0

    @property
    def per_second(self) -> float:
        return len(self.latencies) / self.seconds


@dataclass
class Connection:
    port: int
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    @classmethod
    async def open(cls, port: int) -> Self:
        return cls(port, *await asyncio.open_connection("127.0.0.1", port))

    async def send(self, request: bytes, tally: Tally) -> None:
        started = time.perf_counter()
        self.writer.write(request)
        head = await self.reader.readuntil(b"\r\n\r\n")
        await self.reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        status = int(head[9:12])
        tally.statuses[status] += 1
        if status == 200:
            tally.latencies.append(time.perf_counter() - started)
        if b"connection: close" in head:
            self.writer.close()
            self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)


async def closed_loop(port: int, requests: Iterator[bytes], clients: int, seconds: float) -> Tally:
    """Each client sends its next request when the last is answered."""
    tally, started = Tally(), time.perf_counter()

    async def client() -> None:
        connection = await Connection.open(port)
        while time.perf_counter() - started < seconds and (request := next(requests, None)):
            await connection.send(request, tally)
        connection.writer.close()

    await asyncio.gather(*(client() for _ in range(clients)))
    tally.seconds = time.perf_counter() - started
    return tally


async def open_loop(port: int, requests: Sequence[bytes], rate: float, seconds: float) -> Tally:
    """Requests arrive at `rate` a second, whether or not earlier ones are answered."""
    tally, started = Tally(), time.perf_counter()
    idle: list[tuple[float, Connection]] = []

    async def one(request: bytes) -> None:
        while idle and time.perf_counter() - idle[0][0] > 2:  # before the server would close them
            idle.pop(0)[1].writer.close()
        connection = idle.pop()[1] if idle else await Connection.open(port)
        await connection.send(request, tally)
        idle.append((time.perf_counter(), connection))

    async with asyncio.TaskGroup() as group:
        for number, request in zip(range(round(rate * seconds)), cycle(requests)):
            if (early := started + number / rate - time.perf_counter()) > 0 or number % 16 == 0:
                await asyncio.sleep(early)
            group.create_task(one(request))
    for _, connection in idle:
        connection.writer.close()
    tally.seconds = time.perf_counter() - started
    return tally
