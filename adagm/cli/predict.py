"""`adagm predict`."""

import shutil
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from adagm.bundle.manifest import Bundle, checksums
from adagm.cli.flags import PATH, device_flag, layout_flags, model_flag, request_flags
from adagm.collection.chunks import ChunkTagger
from adagm.collection.cluster import on_ray
from adagm.collection.job import OUTPUT_FORMATS, run_job
from adagm.collection.pool import on_cores
from adagm.errors import InputError
from adagm.formats.reading import InputFile, find_files
from adagm.formats.records import Layout
from adagm.options import Options
from adagm.pipeline.model import by_own_name
from adagm.pipeline.plan import Plan
from adagm.runtime.devices import DeviceChoice
from adagm.thesaurus.storage import MANIFEST

_STDIN = Path("-")
_SUFFIXES = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "tsv"}


@click.command()
@click.argument("files", nargs=-1, type=PATH)
@click.option(
    "-o",
    "--out",
    type=PATH,
    help="A .jsonl, .csv or .tsv file. If the job is killed, the same command resumes it.",
)
@click.option(
    "--to",
    "form",
    type=click.Choice(OUTPUT_FORMATS),
    help="Default: by --out's suffix; a table on a terminal; else jsonl.",
)
@click.option(
    "--workers",
    type=click.IntRange(1),
    help="Processes. Default: one a core, or one on CUDA.",
)
@click.option(
    "--ray", metavar="ADDRESS", help="Run on a Ray cluster: 'auto', 'local' or host:port."
)
@model_flag
@device_flag
@request_flags
@layout_flags
def predict(
    files: tuple[Path, ...],
    out: Path | None,
    form: str | None,
    workers: int | None,
    ray: str | None,
    model: Path | None,
    device: DeviceChoice,
    options: Options,
    layout: Layout,
) -> None:
    """Tag files, folders or standard input.

    Reads documents (text, Markdown, HTML, PDF, docx), tables (CSV, TSV, spreadsheets, Parquet),
    JSON, and what reference managers and literature databases export, compressed or not. A bad
    record is reported, the rest go on, and the exit status is 1.
    """
    if not files and sys.stdin.isatty():
        raise click.UsageError("name a file or a folder, or pipe text in")
    bundle = Bundle.open(model)
    manifest = bundle.manifest
    thesauri = by_own_name(options.thesaurus)
    Plan.make(options, manifest, thesauri)  # refuses what the model cannot apply, before any work
    for path in thesauri.values():  # Ray's actors work in folders of their own
        options = options.model_copy(update={"thesaurus": str(path)})
    tagger = ChunkTagger(model and bundle.folder.resolve(), device, 1, options)
    settings = f"{manifest.checksums} {options}"
    for path in thesauri.values():
        _ = (replace(tagger, device="cpu") if ray else tagger).model  # and a bad thesaurus
        settings += str(checksums(path, [MANIFEST if path.is_dir() else ""]))
    run = partial(on_ray, address=ray) if ray else on_cores
    runner = partial(run, tagger=tagger, workers=workers)
    out = None if out == _STDIN else out
    with tempfile.TemporaryDirectory() as scratch:
        inputs = input_files(files or [_STDIN], layout, out, Path(scratch))
        counts = run_job(inputs, runner, out, form or _form(out), settings, bool(thesauri))
    if counts.failures:
        raise InputError(f"{counts.failures} of {counts.items} records could not be tagged")


def _form(out: Path | None) -> str:
    if out is None:
        return "table" if sys.stdout.isatty() else "jsonl"
    if out.suffix.lower() not in _SUFFIXES:
        raise click.UsageError(f"end --out in one of {', '.join(_SUFFIXES)}, or give --to")
    return _SUFFIXES[out.suffix.lower()]


def input_files(
    paths: Sequence[Path], layout: Layout, out: Path | None, scratch: Path
) -> list[InputFile]:
    copies = {
        path: scratch / ("stdin" if path == _STDIN else f"pipe {number}")
        for number, path in enumerate(paths, 1)
        if path == _STDIN or path.is_fifo()
    }
    for path, copy in copies.items():  # readers start over after a first look, which a pipe cannot
        with click.open_file(path, "rb") as source, copy.open("wb") as target:
            shutil.copyfileobj(source, target)
    names = {copy: "stdin" if path == _STDIN else str(path) for path, copy in copies.items()}
    found = find_files([copies.get(path, path) for path in paths], layout)
    files = [replace(file, name=names.get(file.path, file.name)) for file in found]
    if out and out.exists():
        if not out.is_file():
            raise InputError(f"{out} is no regular file: for a pipe, redirect standard output")
        if any(file.path.samefile(out) for file in files):
            raise InputError(f"{out} is also an input: write somewhere else")
    return files
