"""A long run of mixed languages, subjects, bad input and killed workers."""

import asyncio
import json
import random
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click
import psutil

from adagm import Document
from adagm.cli.flags import PATH
from benchmarks.load import Connection, Tally, post_bytes
from benchmarks.memory import costly_requests
from benchmarks.rivals import read_documents
from benchmarks.server import Server, serving

_CLIENTS = 8
_OPTIONS: list[dict[str, object]] = [
    {},
    {"thesaurus": "a"},
    {"style": "tags"},
    {"top_k": 20},
    {"decoder": "bsdar"},
]
_BAD = [
    post_bytes("/keyphrases", '{"text": '),
    post_bytes("/keyphrases", '{"text": " "}'),
    post_bytes("/keyphrases", '{"text": "a", "thesaurus": "unknown"}'),
    post_bytes("/keyphrases", "a", "image/png"),
    post_bytes("/nowhere", "{}"),
]


class Soak:
    def __init__(self, server: Server, files: Sequence[list[Document]], seconds: float) -> None:
        self._server, self._files, self._end = server, files, time.monotonic() + seconds
        self._random, self._costly = random.Random(0), [each for _, each in costly_requests()]
        self.tallies = {kind: Tally() for kind in ("one", "batch", "bad", "costly")}
        self.cut: Counter[str] = Counter()
        self.memory: list[int] = []
        self.kills = 0

    async def run(self, kill_every: int) -> None:
        await asyncio.gather(self._watch(kill_every), *(self._call() for _ in range(_CLIENTS)))

    def _request(self, kind: str) -> bytes:
        pick = self._random.choice
        if kind in ("bad", "costly"):
            return pick(_BAD if kind == "bad" else self._costly)
        documents = [pick(pick(self._files)) for _ in range(16)]
        fields = [{"title": each.title, "text": each.text} for each in documents]
        [options] = self._random.choices(_OPTIONS, [10, 6, 2, 1, 0.2])
        if kind == "one":
            return post_bytes("/keyphrases", json.dumps(fields[0] | options))
        return post_bytes("/keyphrases/batch", json.dumps({"documents": fields} | options))

    async def _call(self) -> None:
        connection = await Connection.open(self._server.port)
        while time.monotonic() < self._end:
            [kind] = self._random.choices(list(self.tallies), [90, 2, 8, 0.05])
            try:
                await connection.send(self._request(kind), self.tallies[kind])
            except (ConnectionError, asyncio.IncompleteReadError):
                self.cut[kind] += 1
                connection.writer.close()
                connection = await Connection.open(self._server.port)
        connection.writer.close()

    async def _watch(self, kill_every: int) -> None:
        while time.monotonic() < self._end:
            await asyncio.sleep(1)
            with suppress(psutil.Error, ValueError):  # a worker is being replaced
                self.memory.append(round(self._server.memory_mb()))
                if len(self.memory) % kill_every == 0:
                    # The younger, so that a leak in the other would show.
                    max(self._server.workers(), key=lambda worker: worker.pid).kill()
                    self.kills += 1


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--thesaurus", required=True, type=PATH)
@click.option("--minutes", default=30.0, show_default=True)
@click.option("--kill-every", default=180, show_default=True, help="Seconds.")
def main(files: tuple[Path, ...], thesaurus: Path, minutes: float, kill_every: int) -> None:
    documents = list(map(read_documents, files))
    with serving("--workers", 2, "--thesaurus", f"a={thesaurus}") as server:
        soak = Soak(server, documents, 60 * minutes)
        asyncio.run(soak.run(kill_every))
        errors = Counter(each["message"] for each in server.entries() if each["level"] != "info")
    for kind, tally in soak.tallies.items():
        print(f"{kind}: {dict(tally.statuses)}, and {soak.cut[kind]} connections cut")
    print(f"{soak.kills} workers killed; logged: {dict(errors)}")
    fifth = len(soak.memory) // 5
    for part in (soak.memory[start : start + fifth] for start in range(0, 5 * fifth, fifth)):
        print(f"The larger worker, MB, in a fifth of the run: {min(part)} to {max(part)}")


if __name__ == "__main__":
    main()
