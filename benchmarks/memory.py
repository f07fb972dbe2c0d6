"""How much a worker grows, and how slow its health checks get, under the costliest bodies."""

import asyncio
import json
from collections.abc import Iterator
from itertools import repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.load import Connection, Tally, closed_loop, post_bytes
from benchmarks.server import Server, serving

_FULL = 8_300_000
_HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
_COMPREHEND = "application/x-amz-json-1.1\r\nX-Amz-Target: Comprehend_20171127.DetectKeyPhrases"


def _full(unit: str, size: int = _FULL) -> str:
    return unit * (size // len(unit.encode()))


def costly_requests() -> Iterator[tuple[str, bytes]]:
    def batch(*documents: str) -> bytes:
        return post_bytes("/keyphrases/batch", f'{{"documents":[{",".join(documents)}]}}')

    good, objects = json.dumps({"text": _full("Heat pumps. ", 20_000)}), f"[{_full('{},')}1]"
    yield "empty objects", batch(good, f'{{"text":{objects}}}')
    yield "as many as are allowed", batch(good, f'{{"text":[{_full("{},", 190_000)}1]}}')
    yield "short strings", batch(good, '{"text":[' + _full('"ab",') + "1]}")
    yield "one wide string", batch(good, f'{{"text":"😀{_full("a")}"}}')
    yield "metadata", batch(*[f'{{"text":"x","metadata":{{"a":"😀{"b" * 15_000}"}}}}'] * 256)
    yield "punctuation", post_bytes("/keyphrases", _full("a,b;", 10**6), "text/plain")
    yield "Comprehend", post_bytes("/", f'{{"Text":{objects}}}', _COMPREHEND)
    yield "Azure", post_bytes("/language/:analyze-text", f'{{"analysisInput":{objects}}}')
    form = "application/x-www-form-urlencoded"
    yield "Annif's form", post_bytes("/v1/projects/a/suggest", f"text={_full('%41b')}", form)
    for name, page in {
        "paragraphs": _full("<p>ab"),
        "nesting": _full("<div>"),
        "attributes": f"<a {_full('ab ')}>",
        "words": _full("ab "),
        "entities": _full("&lt;ab"),
    }.items():
        yield f"HTML: {name}", post_bytes("/keyphrases", page, "text/html")
    rows = "text,note\n" + f"Heat pumps,{'😀' * 1000}\n" * 2000
    yield "an opened file", post_bytes("/page/read?name=a.csv", rows, "application/octet-stream")


async def strain(server: Server, request: bytes, callers: int) -> tuple[Tally, float, float]:
    """The answers, the worker's peak MB, and the slowest health check in seconds."""
    peak = server.memory_mb()
    load = asyncio.create_task(closed_loop(server.port, repeat(request, callers), callers, 120))
    probe, checks = await Connection.open(server.port), Tally()
    while not load.done():
        await probe.send(_HEALTH, checks)
        peak = max(peak, server.memory_mb())
        await asyncio.sleep(0.01)
    probe.writer.close()
    return load.result(), peak, max(checks.latencies)


@click.command()
@click.option("--callers", default=12, show_default=True)
def main(callers: int) -> None:
    """One worker gets them all, so its growth is since it started."""
    print("| Body | Statuses | Growth, MB | Slowest health check, ms |")
    with TemporaryDirectory() as folder:
        (terms := Path(folder, "terms.txt")).write_text("Heat pump\n")
        with serving("--device", "cpu", "--thesaurus", f"a={terms}") as server:
            start = server.memory_mb()
            for name, request in costly_requests():
                tally, peak, slowest = asyncio.run(strain(server, request, callers))
                figures = f"{peak - start:.0f} | {1000 * slowest:.0f}"
                print(f"| {name} | {dict(tally.statuses)} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
