"""Latency and throughput beside YAKE and KeyBERT, from one run on the same documents.

The contestants take turns in short rounds, so that a noisy machine slows them all alike.
"""

import asyncio
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack
from itertools import cycle
from pathlib import Path
from statistics import fmean, median, quantiles

import click
import torch
from matplotlib.figure import Figure

from adagm import Document
from adagm.bundle.manifest import Bundle
from adagm.cli.flags import PATH, device_flag, model_flag
from adagm.options import Options
from adagm.pipeline.model import Model
from adagm.pipeline.scheduler import tag
from adagm.runtime.devices import DeviceChoice
from benchmarks import overhead, rivals, stages
from benchmarks.load import Tally, closed_loop, request_bytes
from benchmarks.server import Server, serving
from training.trained import Trained

ROUNDS = 6
CLIENTS = 32
_SLOW_SHARE = 8
"""torch and KeyBERT get one document in this many."""


@click.command()
@click.argument("file", type=PATH)
@click.option(
    "--documents",
    "count",
    default=480,
    show_default=True,
    type=click.IntRange(60),
    help="How many to time one by one.",
)
@click.option("--plot", type=PATH, metavar="PNG", help="Also plot latency against load.")
@overhead.against_flag
@model_flag
@device_flag
def main(
    file: Path,
    count: int,
    plot: Path | None,
    against: Path | None,
    model: Path | None,
    device: DeviceChoice,
) -> None:
    documents = rivals.read_documents(file)
    sample = [document for document, _ in zip(cycle(documents), range(count))]
    loaded = Model.load(model, device)
    weights = Trained.from_bundle(Bundle.open(model)).model.to(loaded.device.kind)
    eager, yake = stages.in_eager_torch(loaded, weights), rivals.yake()
    flags = ["--device", loaded.device.kind, *(["--model", model] if model else [])]
    flags += ["--max-wait-seconds", "10"]  # or the slowest server would refuse 64 clients
    print(f"{loaded.name} on {loaded.device.kind}; {len(documents)} documents of {file.name}")

    with (
        serving(*flags) as one,
        serving(*flags, "--workers", 2) as two,
        serving(*flags, "--batch-tokens", 1) as unbatched,
        ExitStack() as stack,
    ):
        alone, servers = (
            {"service, 1 client": one},
            {
                "service, 2 workers": two,
                "service, 1 worker": one,
                "service, 1 worker, batching off": unbatched,
            },
        )
        rival = {}
        if against:
            alone[f"{against.name}, 1 client"] = stack.enter_context(_serving_from(against, 1))
            rival[f"{against.name}, 2 workers"] = stack.enter_context(_serving_from(against, 2))
        taggers = {
            "YAKE": yake,
            "library": _alone(loaded),
            "eager torch": _alone(eager),
            "KeyBERT": rivals.keybert(),
        }
        _report_latency(taggers, alone, sample)
        models = {"library": loaded, "eager torch": eager}
        _report_throughput(yake, models, rival | servers, documents)
        print(
            f"\nA worker: {one.memory_mb():.0f} MB resident after load; "
            f"ready {one.start_seconds:.1f} s after start"
        )
        if plot:
            _plot_load(servers, documents, plot)
    _report_length(loaded, sample)
    _report_decoders(loaded, sample[::_SLOW_SHARE])
    _report_floor(eager, sample)
    overhead.report(sample, model, against)


def _serving_from(checkout: Path, workers: int) -> AbstractContextManager[Server]:
    command = sys.executable, "-c", "from service.cli import serve; serve()"
    return serving("--workers", workers, command=command, cwd=checkout)


def _alone(model: Model, **given: object) -> Callable[[Document], object]:
    options = Options.parse(given)
    return lambda document: next(tag(model, [document], options))


def _timed(tagger: Callable[[Document], object], documents: Sequence[Document]) -> list[float]:
    times = []
    for document in documents:
        started = time.perf_counter()
        tagger(document)
        times.append(time.perf_counter() - started)
    return times


def _load(server: Server, requests: Iterator[bytes], clients: int, seconds: float) -> Tally:
    tally = asyncio.run(closed_loop(server.port, requests, clients, seconds))
    if set(tally.statuses) != {200}:
        raise click.ClickException(f"the service answered {dict(tally.statuses)}")
    return tally


def _report_latency(
    taggers: dict[str, Callable[[Document], object]],
    servers: dict[str, Server],
    documents: Sequence[Document],
) -> None:
    times: dict[str, list[float]] = defaultdict(list)
    for tagger in taggers.values():
        _timed(tagger, documents[-3:])
    for some in (documents[start::ROUNDS] for start in range(ROUNDS)):
        for name, server in servers.items():
            times[name] += _load(server, map(request_bytes, some), 1, 60).latencies
        for name, tagger in taggers.items():
            times[name] += _timed(
                tagger, some if name in ("YAKE", "library") else some[::_SLOW_SHARE]
            )
    print(f"\n{'Latency':34}{'median ms':>10}{'p95 ms':>10}{'× YAKE':>10}")
    for name, each in times.items():
        ratio = median(each) / median(times["YAKE"])
        print(
            f"{name:34}{1000 * median(each):10.2f}"
            f"{1000 * quantiles(each, n=20)[-1]:10.2f}{ratio:10.2f}"
        )


def _report_throughput(
    yake: rivals.Tagger,
    models: dict[str, Model],
    servers: dict[str, Server],
    documents: Sequence[Document],
) -> None:
    rates, stream = defaultdict(list), cycle(documents)
    requests = {name: cycle(map(request_bytes, documents)) for name in servers}
    for _ in range(ROUNDS):
        some = [next(stream) for _ in range(96)]
        rates["YAKE, one process"].append(1 / fmean(_timed(yake, some)))
        for name, model in models.items():
            started = time.perf_counter()
            rates[f"{name}, batched"].append(
                len(list(tag(model, some, Options()))) / (time.perf_counter() - started)
            )
        for name, server in servers.items():
            rates[name].append(_load(server, requests[name], CLIENTS, 2).per_second)
    middle = {name: median(each) for name, each in rates.items()}
    print(f"\n{f'Throughput ({CLIENTS} clients)':34}{'a second':>10}{'× YAKE':>10}")
    for name, rate in middle.items():
        print(f"{name:34}{rate:10.0f}{rate / middle['YAKE, one process']:10.2f}")
    print(
        f"Batching on against off: "
        f"{middle['service, 1 worker'] / middle['service, 1 worker, batching off']:.2f} times"
    )


def _report_length(model: Model, documents: Sequence[Document]) -> None:
    def joined(start: int, count: int) -> Document:
        return Document(
            "\n\n".join(f"{d.title}. {d.text}" for d in documents[start : start + count])
        )

    for count in (1, 10):
        short = long = 0.0
        for start in range(0, min(len(documents), 200) - 10 * count + 1, 10 * count):
            short += fmean(
                _timed(_alone(model), [joined(start + i * count, count) for i in range(10)])
            )
            long += sum(_timed(_alone(model), [joined(start, 10 * count)]))
        if short:
            print(f"{10 * count} abstracts joined take {long / short:.1f} times as long as {count}")


def _report_decoders(model: Model, documents: Sequence[Document]) -> None:
    taggers = {
        (decoder, raw): _alone(model, decoder=decoder, raw=raw)
        for decoder in model.manifest.decoders
        for raw in (False, True)
    }
    seconds = dict.fromkeys(taggers, 0.0)
    for document in documents:
        for name, tagger in taggers.items():
            seconds[name] += sum(_timed(tagger, [document]))
    print(f"\n{'Decoder, × the default':34}{'ranked':>10}{'raw':>10}")
    for decoder in model.manifest.decoders:
        ranked, raw = (seconds[decoder, raw] / seconds["adaptive", False] for raw in (False, True))
        print(f"{decoder:34}{ranked:10.2f}{raw:10.2f}")


def _report_floor(eager: Model, documents: Sequence[Document]) -> None:
    operations, rate = stages.operations(eager, documents[:: _SLOW_SHARE * 2]), stages.matrix_rate()
    print(
        f"\nFloor: {operations / 1e6:.0f} MFLOP a document "
        f"at {rate / 1e9:.0f} GFLOP/s is {1000 * operations / rate:.2f} ms"
    )


def _plot_load(servers: dict[str, Server], documents: Sequence[Document], path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes, counts = figure.subplots(), (1, 2, 4, 8, 16, 32, 64)
    for name, server in servers.items():
        tallies = [
            _load(server, cycle(map(request_bytes, documents)), clients, 1.5) for clients in counts
        ]
        points = [(tally.per_second, 1000 * median(tally.latencies)) for tally in tallies]
        axes.plot(*zip(*points, strict=True), "o-", label=name)
        for clients, point in zip(counts, points, strict=True):
            axes.annotate(str(clients), point, (5, -3), textcoords="offset points", fontsize=7)
    axes.set(
        xlabel="documents a second (points are marked with their clients)",
        ylabel="median latency (ms)",
        yscale="log",
        xlim=0,
    )
    axes.legend()
    figure.savefig(path, dpi=100)


if __name__ == "__main__":
    with torch.inference_mode():
        main()
