"""`adagm themes` beside `adagm predict`, on the same large file."""

import json
import random
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import chain, cycle, islice
from pathlib import Path

import click
import psutil

from adagm.cli.flags import PATH
from benchmarks import rivals
from benchmarks.server import ADAGM


def measure(*arguments: str | Path) -> tuple[float, float]:
    """The command's seconds, and the peak memory of all its processes together, in MB."""
    started, peak = time.perf_counter(), 0
    job = psutil.Popen([ADAGM, *arguments], stdout=subprocess.DEVNULL)
    while job.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [job, *job.children()]))
        time.sleep(0.1)
    if job.returncode:
        raise subprocess.CalledProcessError(job.returncode, f"adagm {arguments[0]}")
    return time.perf_counter() - started, peak / 1e6


@click.command()
@click.argument("files", nargs=-1, type=PATH, required=True)
@click.option("--documents", "count", default=50_000, show_default=True)
@click.option("--workers", type=int, help="Default: the commands' own.")
def main(files: tuple[Path, ...], count: int, workers: int | None) -> None:
    """The documents get random years. If they are too few they repeat, which gives fewer themes."""
    documents = islice(cycle(chain.from_iterable(map(rivals.read_documents, files))), count)
    years = random.Random(0).choices(range(2000, 2025), k=count)
    flags = ["--workers", str(workers)] if workers else []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "in.jsonl")
        with source.open("w") as file:
            for document, year in zip(documents, years, strict=True):
                record = {"title": document.title, "text": document.text, "year": year}
                print(json.dumps(record), file=file)
        predict = measure("predict", source, "-o", Path(folder, "out.jsonl"), *flags)
        themes = measure("themes", source, "-o", folder, *flags)
        report = Path(folder, "report.html").stat().st_size / 1e6
    for name, (seconds, memory) in (("predict", predict), ("themes", themes)):
        print(f"{name}: {count} documents in {seconds:.1f} s, with at most {memory:.0f} MB")
    print(f"themes takes {themes[0] / predict[0]:.2f} times as long; its report is {report:.1f} MB")


if __name__ == "__main__":
    main()
