"""`adagm export`."""

from pathlib import Path

import click

from adagm.bundle.manifest import bundle_path
from adagm.cli.flags import PATH, ListingCommand, layout_flags, needing, skip_bad_flag
from adagm.errors import InputError
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout


@click.command(cls=ListingCommand)
@click.argument("source", type=PATH)
@click.option("--out", type=PATH, required=True, metavar="BUNDLE", help="The bundle's folder.")
@click.option(
    "--calibrate",
    type=PATH,
    multiple=True,
    help="Labelled files. Default: the run's validation files.",
)
@click.option("--name", help="What answers call the model.")
@skip_bad_flag
@layout_flags
def export(
    source: Path,
    out: Path,
    calibrate: tuple[Path, ...],
    name: str | None,
    skip_bad: bool,
    layout: Layout,
) -> None:
    """Make a bundle from a training run, and fit its scores and cuts.

    SOURCE may also be a bundle ('default' is the shipped one), to recalibrate it.
    """
    with needing("train", "adagm export"):
        from model_export.export import export
        from training.run import Run
        from training.trained import is_bundle

    source = bundle_path(source)
    if not (calibrate or is_bundle(source)):
        info = Run(source).info()
        calibrate, skip_bad = tuple(info.valid), skip_bad or info.skip_bad
        layout = info.layout if layout == Layout() else layout
    records = list(read_labelled(calibrate, layout, skip_bad))
    if calibrate and not records:
        raise InputError("the files to calibrate on hold no labelled document")
    manifest = export(source, out, records, name)
    click.echo(
        f"Wrote {manifest.name} {manifest.version}. Its graphs agree with torch, and its cuts are "
        f"{manifest.cuts.present} (present) and {manifest.cuts.absent} (absent).\n"
        f"Next: adagm serve --model {out}",
        err=True,
    )
