"""Label, train and export. Run again after an interruption, it goes on where it stopped."""

from pathlib import Path

import click

from adagm import KeyphraseGenerator
from adagm.cli.flags import PATH
from training.shipped.corpus import development_files, training_files
from training.start import Request, start

_VALIDATED_SHARE = 0.2


@click.command()
@click.argument("data", type=PATH)
@click.argument("scholar", type=PATH)
@click.argument("work", type=PATH)
def main(data: Path, scholar: Path, work: Path) -> None:
    """SCHOLAR is the bundle to start from and to teach with. Prints the files to calibrate on."""
    teacher, corpus = KeyphraseGenerator(scholar), work / "corpus"
    train = list(training_files(data, corpus, teacher))
    valid = list(development_files(data, corpus, _VALIDATED_SHARE))
    start(Request("multilingual", train, valid, weights=scholar), work / "run", True, "auto", None)
