"""`adagm themes`."""

import sys
import tempfile
from pathlib import Path

import click

from adagm.cli.flags import PATH, device_flag, layout_flags, model_flag, request_flags
from adagm.cli.predict import input_files
from adagm.collection.themes.analysis import LARGEST_MAP, MAP_SIZE, MIN_ABSENT_SCORE, Analysis
from adagm.collection.themes.results import FILES, Themes
from adagm.errors import InputError
from adagm.formats.records import Layout
from adagm.options import Options
from adagm.runtime.devices import DeviceChoice

_SHOWN = 10


@click.command()
@click.argument("files", nargs=-1, type=PATH, required=True)
@click.option(
    "-o",
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    required=True,
    help=f"A folder for {', '.join(FILES)}.",
)
@click.option(
    "--merge",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Your synonyms: lines such as 'heat pump; ASHP', or a VOSviewer thesaurus file.",
)
@click.option(
    "--map-size",
    type=click.IntRange(2, LARGEST_MAP),
    default=MAP_SIZE,
    show_default=True,
    help="The most themes on the map.",
)
@click.option(
    "--min-absent-score",
    type=click.FloatRange(0, 1),
    default=MIN_ABSENT_SCORE,
    show_default=True,
    help="A phrase that is not in its document is a mention from this score up.",
)
@click.option(
    "--workers", type=click.IntRange(1), help="Processes. Default: one a core, or one on CUDA."
)
@model_flag
@device_flag
@request_flags
@layout_flags
def themes(
    files: tuple[Path, ...],
    out: Path,
    merge: Path | None,
    map_size: int,
    min_absent_score: float,
    workers: int | None,
    model: Path | None,
    device: DeviceChoice,
    options: Options,
    layout: Layout,
) -> None:
    """Find what a collection is about, and write a report.

    Takes whatever `adagm predict` reads or writes; '-' is standard input. A bad record is
    reported, the rest go on, and the exit status is 1.
    """
    analysis = Analysis(options, merge, map_size, min_absent_score, model, device)
    outputs = {(out / name).resolve() for name in FILES}
    named = [*files, merge] if merge else files
    if overwritten := [path for path in named if path.resolve() in outputs]:
        raise InputError(f"{overwritten[0]} is also an output: write somewhere else")
    ours = outputs | {merge.resolve()} if merge else outputs  # a folder of documents may hold them
    with tempfile.TemporaryDirectory() as scratch:
        inputs = input_files(files, layout, None, Path(scratch))
        out.mkdir(parents=True, exist_ok=True)  # now, not to fail after the tagging
        documents = [file for file in inputs if file.path.resolve() not in ours]
        found = analysis.run(documents, [], workers, progress=sys.stderr.isatty())
    click.echo(_summary(found, found.save(out)).encode(sys.stdout.encoding, "replace"))
    if found.problems:
        total = len(found.problems) + len(found.documents)
        raise InputError(f"{len(found.problems)} of {total} records were left out")


def _summary(found: Themes, report: Path) -> str:
    leading = [f"{len(theme.documents):>7,}  {theme.name}" for theme in found.themes[:_SHOWN]]
    counts = f"Themes: {len(found.themes):,}. Documents: {len(found.documents):,}"
    return "\n".join([*leading, f"{counts}. Open {report}"])
