"""Quality, speed and memory of subjects from a thesaurus, untrained and trained, beside Annif."""

import json
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import httpx
import psutil

from adagm.bundle.manifest import Bundle
from adagm.cli.flags import PATH
from adagm.formats.streams import open_bytes
from adagm.thesaurus.loading import load_thesauri
from benchmarks.server import ADAGM, serving
from benchmarks.thesaurus_annif import Example, annif_figures

Figures = Iterator[tuple[str, float]]

_REQUESTS, _ROUND = 200, 25


@click.command()
@click.argument("data", type=PATH)
@click.option("--every", default=1, show_default=True, help="Test on every n-th record.")
@click.option("--tenfold/--no-tenfold", default=True, help="Also with ten times the concepts.")
@click.option("--annif", type=PATH, help="The annif command of another environment. Default: skip.")
@click.option("--annif-folder", type=PATH, help="Keeps Annif's models for the next run.")
@click.option("--mllm-records", type=int, help="Train Annif's MLLM, which is slow, on so many.")
def main(
    data: Path,
    every: int,
    tenfold: bool,
    annif: Path | None,
    annif_folder: Path | None,
    mllm_records: int | None,
) -> None:
    """DATA holds terms as *.tsv.xz, train.jsonl.xz and test.jsonl.xz. Times are the CPU's."""
    [terms], train = data.glob("*.tsv.xz"), data / "train.jsonl.xz"
    test = _read(data / "test.jsonl.xz")[::every]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        runs = [
            _figures("untrained", folder, test, terms),
            _figures("trained", folder, test, terms, "--train", train),
        ]
        if tenfold:
            runs.append(_tenfold(folder, test, terms))
        if annif:
            place = annif_folder or folder / "annif"
            runs.append(annif_figures(annif, place, terms, _read(train), test, mllm_records))
        print(f"{len(test)} test records")
        for name, value in (figure for run in runs for figure in run):
            print(f"{name:<52}{value:>9.4g}", flush=True)


def _figures(name: str, folder: Path, test: Sequence[Example], *source: object) -> Figures:
    index, records = folder / name, folder / "test.jsonl"
    records.write_text("".join(f"{json.dumps(each)}\n" for each in test))
    yield f"{name}: build, s", _adagm("thesaurus", *source, "--out", index)[1]
    evaluate = "evaluate", records, "--thesaurus", index, "--json", "--device", "cpu"
    yield f"{name}: F1@5", json.loads(_adagm(*evaluate, "--top-k", 5)[0])["f1@5"]
    if "--train" in source:
        default = json.loads(_adagm(*evaluate)[0])
        for figure in ("f1@M", "subjects", "catalogue_subjects", "calibration_error"):
            yield f"{name}: default list, {figure}", default[figure]
    yield from _costs(name, index, test)


def _tenfold(folder: Path, test: Sequence[Example], terms: Path) -> Figures:
    """Each further term is a real one with a word of another, so the words' lists grow too."""
    with open_bytes(terms) as file:
        lines = file.read().decode().splitlines()
    labels, pick = [line.split("\t")[1] for line in lines], random.Random(0).choice
    lines += [
        f"urn:x:{n}\t{pick(pick(labels).split())} {label}" for n, label in enumerate(labels * 9)
    ]
    (source := folder / "tenfold.tsv").write_text("\n".join(lines), encoding="utf-8")
    yield "tenfold: build, s", _adagm("thesaurus", source, "--out", folder / "tenfold")[1]
    yield from _costs("tenfold", folder / "tenfold", test)


def _costs(name: str, index: Path, test: Sequence[Example]) -> Figures:
    bundle = Bundle.open()
    lexicon, started = bundle.lexicon(), time.process_time()
    load_thesauri({name: index}, bundle, lexicon)
    yield f"{name}: load, s", time.process_time() - started
    flags, seconds = ("--device", "cpu", "--threads", 1), [0.0, 0.0]
    bodies = [{"title": each["title"], "text": each["abstract"]} for each in test[:_REQUESTS]]
    with (
        serving(*flags) as plain,
        serving(*flags, "--thesaurus", f"terms={index}") as loaded,
        httpx.Client(timeout=60) as http,
    ):
        sides = [(plain, {}), (loaded, {"thesaurus": "terms"})]
        for start in range(0, len(bodies), _ROUND):  # in turns, as the machine's speed drifts
            for side, (server, options) in enumerate(sides):
                [worker] = server.workers()
                seconds[side] -= _cpu_seconds(worker)
                for body in bodies[start : start + _ROUND]:
                    http.post(f"{server.url}/keyphrases", json=body | options).raise_for_status()
                seconds[side] += _cpu_seconds(worker)
        yield f"{name}: added to a worker, MB", loaded.memory_mb() - plain.memory_mb()
    yield f"{name}: a request, ms", 1000 * seconds[1] / len(bodies)
    yield f"{name}: times that of a request without subjects", seconds[1] / seconds[0]


def _adagm(*arguments: object) -> tuple[bytes, float]:
    """Its output and CPU time."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    output = subprocess.check_output([ADAGM, *map(str, arguments)])
    return output, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def _cpu_seconds(process: psutil.Process) -> float:
    return sum(process.cpu_times()[:2])


def _read(path: Path) -> list[Example]:
    with open_bytes(path) as file:
        return list(map(json.loads, file))


if __name__ == "__main__":
    main()
