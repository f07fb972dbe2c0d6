"""`adagm predict` on a large file, beside what one YAKE process would take."""

import json
import subprocess
import tempfile
import time
from contextlib import suppress
from dataclasses import asdict
from itertools import cycle, islice
from pathlib import Path

import click
import psutil

from adagm.cli.flags import PATH
from benchmarks import rivals
from benchmarks.server import ADAGM

_YAKE_SAMPLE = 300


@click.command()
@click.argument("file", type=PATH)
@click.option("--documents", "count", default=50_000, show_default=True)
def main(file: Path, count: int) -> None:
    documents, yake = list(islice(cycle(rivals.read_documents(file)), count)), rivals.yake()

    def yake_seconds(offset: int) -> float:
        sample, started = documents[offset :: max(count // _YAKE_SAMPLE, 1)], time.perf_counter()
        for document in sample:
            yake(document)
        return (time.perf_counter() - started) * count / len(sample)

    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
        source.write_text("".join(json.dumps(asdict(document)) + "\n" for document in documents))
        before, started, memory = yake_seconds(0), time.perf_counter(), []
        job = psutil.Popen([ADAGM, "predict", source, "-o", out])
        while job.poll() is None:
            with suppress(psutil.Error):
                memory.append(round(sum(p.memory_info().rss for p in [job, *job.children()]) / 1e6))
            time.sleep(0.25)
        seconds, rival = time.perf_counter() - started, (before + yake_seconds(1)) / 2
        if job.returncode:
            raise subprocess.CalledProcessError(job.returncode, "adagm predict")
    print(
        f"{count} documents in {seconds:.0f} s; "
        f"YAKE, from samples before and after: {rival:.0f} s ({rival / seconds:.1f} times)"
    )
    print(f"Memory of all processes, MB every 10 s: {memory[::40]}")


if __name__ == "__main__":
    main()
