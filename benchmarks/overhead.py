"""The time that a document spends outside ONNX Runtime, which no GPU can shorten.

Each contestant is a process that runs `benchmarks/timing.py` on one checkout, with one thread. They
take turns in short rounds.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from statistics import median

import click

from adagm import Document
from adagm.cli.flags import PATH, model_flag
from benchmarks.rivals import read_documents

_HERE = Path(__file__).parent
_ROUND = 96
against_flag = click.option(
    "--against", type=PATH, metavar="CHECKOUT", help="Also time this checkout and its own bundle."
)


def report(documents: Sequence[Document], model: Path | None, against: Path | None) -> None:
    ours = _HERE.parent, str(model or "default")
    contestants = {"this checkout": (*ours, "free"), "bound as on CUDA": (*ours, "bound")}
    if against:
        contestants[f"{against.name}"] = (against, "default", "free")
    rounds: dict[str, list[list[float]]] = {name: [] for name in contestants}
    with ExitStack() as stack:
        timers = {name: stack.enter_context(_timer(*how)) for name, how in contestants.items()}
        for start in range(0, len(documents), _ROUND):
            some = [{"title": d.title, "text": d.text} for d in documents[start : start + _ROUND]]
            for name, timer in timers.items():
                assert timer.stdin
                assert timer.stdout
                print(json.dumps(some), file=timer.stdin, flush=True)
                rounds[name].append(json.loads(timer.stdout.readline()))
    columns = "alone, in", "outside", "batch, in", "outside", "GPU bound/s"
    print(f"\n{'ms by ONNX Runtime':24}" + "".join(f"{column:>12}" for column in columns))
    for name, times in rounds.items():
        ms = [1000 * median(column) for column in zip(*times, strict=True)]
        print(f"{name:24}" + "".join(f"{each:12.2f}" for each in ms) + f"{1000 / ms[-1]:12.0f}")


def _timer(checkout: Path, *arguments: str) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-P", _HERE / "timing.py", *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": str(checkout.resolve())},
        text=True,
    )


@click.command()
@click.argument("file", type=PATH)
@against_flag
@model_flag
def main(file: Path, against: Path | None, model: Path | None) -> None:
    report(read_documents(file)[: 12 * _ROUND], model, against)


if __name__ == "__main__":
    main()
