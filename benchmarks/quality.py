"""adagm, YAKE and KeyBERT under the measures of `adagm evaluate`."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import click

from adagm import Document
from adagm.cli.flags import PATH, model_flag
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout, Record
from adagm.options import Options
from adagm.pipeline.model import Model
from benchmarks import rivals
from training.evaluation.assessment import Assessment
from training.evaluation.measures import USUAL

_TAGGED = ("news-", "qa-", "ru-")


@click.command()
@click.argument("tagger", type=click.Choice(["adagm", "yake", "keybert"]))
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option("--first", type=click.IntRange(1), help="Only this many documents of each file.")
@model_flag
def main(tagger: str, files: tuple[Path, ...], first: int | None, model: Path | None) -> None:
    loaded = Model.load(model, threads=1) if tagger == "adagm" else None
    for file in files:
        records = list(islice(read_labelled([file], Layout()), first))
        if loaded:
            tagged = file.name.startswith(_TAGGED) and "readers" not in file.name
            figures = _ours(loaded, records, tagged and loaded.manifest.text_version > 1)
        else:
            tag = rivals.yake(records[0].language) if tagger == "yake" else rivals.keybert()
            lists = [tag(Document(record.text, record.title)) for record in records]
            figures = Assessment.of_lists(records, lists, USUAL).figures()
        click.echo(json.dumps({"file": str(file)} | figures))


def _ours(model: Model, records: Sequence[Record], tags: bool) -> dict[str, Any]:
    """Of the default answer, but for present F1@5, which is of the ten best present phrases."""
    default, ten = (
        Assessment.of(model, records, Options.parse(given), USUAL).figures()
        for more in ({}, {"top_k": 10, "include": "present"})
        for given in [more | {"style": "tags" if tags else "keyphrases"}]
    )
    return default | {"present_f1@5": ten["present_f1@5"]}


if __name__ == "__main__":
    main()
