"""`make model`: label, train and export the shipped bundle."""

from pathlib import Path

import click

from adagm import KeyphraseGenerator
from adagm.bundle.manifest import DEFAULT_BUNDLE, MANIFEST
from adagm.cli.flags import PATH
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout
from model_export.export import export
from training.shipped import sources
from training.start import Request, start

_MINUTES = 60


@click.command()
@click.argument("data", type=PATH)
@click.argument("scholar", type=PATH)
@click.argument("work", type=PATH)
def main(data: Path, scholar: Path, work: Path) -> None:
    """SCHOLAR is the bundle that training starts from, and that the teacher asks."""
    teacher, corpus, run = KeyphraseGenerator(scholar), work / "corpus", work / "run"
    train = list(sources.training_files(data, corpus, teacher))
    valid = list(sources.validation_files(data, corpus))
    start(Request("multilingual", train, valid, None, scholar, _MINUTES), run, True, "auto", 1)
    records = list(read_labelled(sources.calibration_files(data, corpus, teacher), Layout()))
    manifest = export(run, DEFAULT_BUNDLE, records)
    tested = {file.name[:2] for file in data.glob("languages/test/*")}
    manifest.measured_languages = sorted(tested.union(manifest.measured_languages))
    (DEFAULT_BUNDLE / MANIFEST).write_bytes(f"{manifest.model_dump_json(indent=2)}\n".encode())


if __name__ == "__main__":
    main()
