"""YAKE and KeyBERT under the measures of `adagm evaluate`."""

import json
from pathlib import Path

import click

from adagm import Document
from adagm.cli.flags import PATH
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout
from benchmarks import rivals
from training.evaluation.assessment import Assessment
from training.evaluation.measures import USUAL

_RIVALS = {"yake": rivals.yake, "keybert": rivals.keybert}


@click.command()
@click.argument("rival", type=click.Choice(list(_RIVALS)))
@click.argument("files", nargs=-1, required=True, type=PATH)
def main(rival: str, files: tuple[Path, ...]) -> None:
    tagger = _RIVALS[rival]()
    for file in files:
        records = list(read_labelled([file], Layout()))
        lists = [tagger(Document(record.text, record.title)) for record in records]
        figures = Assessment.of_lists(records, lists, USUAL).figures()
        click.echo(json.dumps({"file": str(file)} | figures))


if __name__ == "__main__":
    main()
