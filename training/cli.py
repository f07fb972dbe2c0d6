"""`adagm train`."""

from pathlib import Path

import click

from adagm.bundle.manifest import bundle_path
from adagm.cli.flags import (
    PATH,
    ListingCommand,
    device_flag,
    layout_flags,
    needing,
    skip_bad_flag,
)
from adagm.formats.records import Layout


@click.command(cls=ListingCommand)
@click.option(
    "--recipe",
    metavar="NAME|FILE",
    help="A built-in recipe or a TOML file. Default: compact; finetune with --init; "
    "compact-long with --weights.",
)
@click.option(
    "--train",
    "train_files",
    type=PATH,
    multiple=True,
    help="Labelled files or folders to learn from. One that is given twice weighs double.",
)
@click.option(
    "--valid",
    "valid_files",
    type=PATH,
    multiple=True,
    help="Others, to choose a checkpoint and calibrate.",
)
@click.option("--out", type=PATH, required=True, help="The run's folder.")
@click.option("--resume", is_flag=True, help="Go on with the run in --out, if there is one.")
@click.option(
    "--init",
    type=PATH,
    metavar="BUNDLE",
    help="Fine-tune this bundle; 'default' is the shipped one.",
)
@click.option(
    "--weights",
    type=PATH,
    metavar="BUNDLE",
    help="Start from this bundle's weights alone, to train it further on the same documents.",
)
@click.option(
    "--minutes",
    type=click.FloatRange(0, min_open=True),
    help="A time budget for the updates, across resumes.",
)
@click.option("--seed", type=click.IntRange(0), help="Default: the recipe's.")
@click.option("--processes", type=click.IntRange(1), help="Default: one a GPU, or else one a core.")
@device_flag
@skip_bad_flag
@layout_flags
def train(
    recipe: str | None,
    train_files: tuple[Path, ...],
    valid_files: tuple[Path, ...],
    out: Path,
    resume: bool,
    init: Path | None,
    weights: Path | None,
    minutes: float | None,
    seed: int | None,
    processes: int | None,
    device: str,
    skip_bad: bool,
    layout: Layout,
) -> None:
    """Train a model on documents with keyphrases."""
    with needing("train", "adagm train"):
        from training.start import Request, start

    request = Request(
        recipe,
        train_files,
        valid_files,
        init and bundle_path(init),
        weights and bundle_path(weights),
        minutes,
        seed,
        layout,
        skip_bad,
    )
    start(request, out, resume, device, processes)
