"""`adagm thesaurus`."""

import re
from pathlib import Path

import click

from adagm.bundle.manifest import Bundle
from adagm.cli.flags import PATH, ListingCommand, device_flag, layout_flags, model_flag, needing
from adagm.collection.chunks import as_document
from adagm.errors import InputError
from adagm.formats.records import Layout
from adagm.options import LANGUAGE_TAG, Options
from adagm.pipeline.model import Model
from adagm.runtime.devices import DeviceChoice
from adagm.thesaurus.index import Index
from adagm.thesaurus.meaning import Embedder
from adagm.thesaurus.reading import read_concepts
from adagm.thesaurus.records import read_examples
from adagm.thesaurus.storage import check_place, save_index
from adagm.thesaurus.subjects import Thesaurus


@click.command(cls=ListingCommand)
@click.argument("file", type=click.Path(path_type=Path, dir_okay=False))
@click.option("-o", "--out", type=PATH, required=True, metavar="DIR", help="The index's folder.")
@click.option(
    "--train",
    type=PATH,
    multiple=True,
    metavar="FILE...",
    help="Records to learn from, whose 'subjects' are URIs or labels.",
)
@click.option("--language", metavar="TAG", help="Of labels that state none. Default: detected.")
@model_flag
@device_flag
@layout_flags
def thesaurus(
    file: Path,
    out: Path,
    train: tuple[Path, ...],
    language: str | None,
    model: Path | None,
    device: DeviceChoice,
    layout: Layout,
) -> None:
    """Index a thesaurus or tag list, for serve, predict and evaluate.

    FILE is SKOS (Turtle, RDF/XML, N-Triples), Annif's TSV, a CSV or spreadsheet of terms, or one
    term a line. --encoding and --sheet apply to every file, and the other flags for files to the
    records.
    """
    if language and not re.fullmatch(LANGUAGE_TAG, language):
        raise click.UsageError("--language should be a tag such as de or pt-BR")
    check_place(out)
    bundle = Bundle.open(model)
    lexicon = bundle.lexicon()
    embedder = Embedder.of(bundle, lexicon.pieces)
    index = Index.of(read_concepts(file, layout, language), lexicon, embedder)
    made = Thesaurus(index, lexicon, embedder)
    if train:
        made = _taught(made, train, layout, Model.load(model, device))
    save_index(made.index, out, bundle.manifest)
    learnt = f", learnt from {made.records:,} records" * bool(train)
    click.echo(f"{out}: {len(made):,} concepts in {', '.join(made.languages)}{learnt}")


def _taught(made: Thesaurus, files: tuple[Path, ...], layout: Layout, model: Model) -> Thesaurus:
    with needing("thesaurus", "--train"):
        from adagm.pipeline.teaching import teach
        from adagm.thesaurus.learning import FEWEST_RECORDS

    examples = read_examples(files, layout, made.index.concepts)
    if len(examples) < FEWEST_RECORDS:
        raise InputError(
            f"{len(examples)} usable records are too few to learn from: "
            f"give at least {FEWEST_RECORDS}, or leave --train out"
        )
    options = Options()
    documents = [as_document(each.record, options) for each in examples]
    return teach(model, made, documents, [each.subjects for each in examples])
