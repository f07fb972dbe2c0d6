"""`adagm evaluate`."""

import json
from pathlib import Path

import click
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from adagm.cli.flags import (
    PATH,
    device_flag,
    layout_flags,
    model_flag,
    needing,
    request_flags,
    skip_bad_flag,
)
from adagm.errors import InputError
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout
from adagm.model import Model
from adagm.options import Options
from adagm.runtime.devices import DeviceChoice


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a file, not a table.")
@click.option(
    "--reliability",
    type=PATH,
    metavar="PNG",
    help="Plot scores against the share of phrases listed.",
)
@model_flag
@device_flag
@skip_bad_flag
@request_flags
@layout_flags
def evaluate(
    files: tuple[Path, ...],
    as_json: bool,
    reliability: Path | None,
    model: Path | None,
    device: DeviceChoice,
    skip_bad: bool,
    options: Options,
    layout: Layout,
) -> None:
    """Score a model's answers against the keyphrases in labelled files.

    F1@5 counts a list of fewer than five as padded with misses, so read it with --top-k 50.
    """
    with needing("evaluate", "adagm evaluate"):
        from training.evaluation.assessment import assess
        from training.plots import plot_reliability

    loaded, assessments = Model.load(model, device), {}
    for file in files:
        records = list(read_labelled([file], layout, skip_bad))
        if not records:
            raise InputError(f"{file} holds no document")
        assessments[str(file)] = assessment = assess(loaded, records, options)
        if as_json:
            click.echo(json.dumps({"file": str(file)} | assessment.figures))
    if not as_json:
        _print_table({_short(name): each.figures for name, each in assessments.items()})
    if reliability:
        plot_reliability(
            {_short(name): each.reliability for name, each in assessments.items()}, reliability
        )


def _short(name: str) -> str:
    return "/".join(Path(name).parts[-2:])


def _print_table(columns: dict[str, dict[str, float]]) -> None:
    table = Table("", box=box.SIMPLE_HEAD)
    for name in columns:
        table.add_column(Text(name), justify="right", overflow="fold")
    for measure in next(iter(columns.values())):
        values = (figures[measure] for figures in columns.values())
        table.add_row(measure, *(f"{v:.4f}" if isinstance(v, float) else str(v) for v in values))
    Console().print(table)
