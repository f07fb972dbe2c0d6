"""The service in a burst, at five times its capacity, and beside a million characters."""

import asyncio
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

import click
import httpx

from adagm import Document
from adagm.cli.flags import PATH, device_flag
from benchmarks.load import closed_loop, open_loop, request_bytes
from benchmarks.rivals import read_documents
from benchmarks.server import Server, serving

_BURST = 1500


@click.command()
@click.argument("file", type=PATH)
@click.option("--seconds", default=60, show_default=True)
@device_flag
def main(file: Path, seconds: int, device: str) -> None:
    documents = read_documents(file)
    requests = [request_bytes(document) for document in documents]
    with serving("--device", device) as server:
        asyncio.run(_beside_a_book(server, documents, requests))
        asyncio.run(_burst(server, requests))
        asyncio.run(_flood(server, requests, seconds))


async def _beside_a_book(server: Server, documents: list[Document], requests: list[bytes]) -> None:
    text = "\n\n".join(document.text for document, _ in zip(cycle(documents), range(2000)))
    usual = await closed_loop(server.port, cycle(requests), 1, 3)
    book = asyncio.create_task(
        closed_loop(server.port, iter([request_bytes(Document(text[:1_000_000]))]), 1, 60)
    )
    meanwhile = (request for request, _ in zip(cycle(requests), iter(book.done, True)))
    beside = await closed_loop(server.port, meanwhile, 1, 60)
    print(f"A million characters: {dict(book.result().statuses)} in {book.result().seconds:.1f} s")
    for name, measure in (("median", median), ("p95", lambda times: quantiles(times, n=20)[-1])):
        alone, crowded = measure(usual.latencies), measure(beside.latencies)
        print(
            f"Short requests, {name}: {1000 * alone:.1f} ms alone, "
            f"{1000 * crowded:.1f} beside it ({crowded / alone:.1f} times)"
        )


async def _burst(server: Server, requests: list[bytes]) -> None:
    tally = await closed_loop(server.port, islice(cycle(requests), _BURST), _BURST, 60)
    print(f"{_BURST} at once: {dict(tally.statuses)}, the slowest in {max(tally.latencies):.1f} s")


async def _flood(server: Server, requests: list[bytes], seconds: int) -> None:
    capacity = (await closed_loop(server.port, cycle(requests), 32, 5)).per_second
    flood = asyncio.create_task(open_loop(server.port, requests, 5 * capacity, seconds))
    memory, checks = [], []
    async with httpx.AsyncClient(base_url=server.url, trust_env=False) as client:
        while not flood.done():
            checks.append(await client.get("/healthz"))
            memory.append(round(server.memory_mb()))
            await asyncio.sleep(1)
    tally = flood.result()
    print(
        f"Capacity {capacity:.0f} a second; "
        f"{tally.statuses.total() / seconds:.0f} sent a second for {seconds} s"
    )
    print(
        f"Statuses {dict(tally.statuses)}; "
        f"{tally.per_second:.0f} answered a second, median {median(tally.latencies):.1f} s, "
        f"the slowest in {max(tally.latencies):.1f} s"
    )
    again = (await closed_loop(server.port, cycle(requests), 32, 5)).per_second
    print(f"That is {2 * tally.per_second / (capacity + again):.2f} of capacity before and after")
    print(f"Memory, MB every 10 s: {memory[::10]}")
    slowest = max(check.elapsed.total_seconds() for check in checks)
    print(
        f"Health checks: {sum(c.is_success for c in checks)} of {len(checks)} passed, "
        f"the slowest in {1000 * slowest:.0f} ms"
    )


if __name__ == "__main__":
    main()
