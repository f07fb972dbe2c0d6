"""YAKE and KeyBERT under the measures of `adagm evaluate`."""

import json
from pathlib import Path

import click

from adagm import Document
from adagm.cli.flags import PATH
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout
from benchmarks import rivals
from training.evaluation.figures import figures
from training.evaluation.protocol import Judged

_RIVALS = {"yake": rivals.yake, "keybert": rivals.keybert}


@click.command()
@click.argument("rival", type=click.Choice(list(_RIVALS)))
@click.argument("files", nargs=-1, required=True, type=PATH)
def main(rival: str, files: tuple[Path, ...]) -> None:
    tagger = _RIVALS[rival]()
    for file in files:
        judged = [
            Judged.of(r, tagger(Document(r.text, r.title))) for r in read_labelled([file], Layout())
        ]
        print(
            json.dumps(
                {"file": str(file)}
                | {name: round(value, 4) for name, value in figures(judged).items()}
            ),
            flush=True,
        )


if __name__ == "__main__":
    main()
