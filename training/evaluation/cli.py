"""`adagm evaluate`."""

import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import click

from adagm.cli.flags import (
    PATH,
    device_flag,
    layout_flags,
    model_flag,
    needing,
    request_flags,
    skip_bad_flag,
)
from adagm.errors import InputError, OptionError
from adagm.formats.reading import read_labelled
from adagm.formats.records import Layout
from adagm.options import Options
from adagm.pipeline.model import Model, by_own_name
from adagm.pipeline.plan import Plan
from adagm.runtime.devices import DeviceChoice
from adagm.thesaurus.records import read_examples

_BASELINE_PHRASES = 10


@click.command()
@click.argument("files", nargs=-1, required=True, type=PATH)
@click.option(
    "--compare",
    multiple=True,
    metavar="OPTION=A,B",
    help="A column for each value, as in decoder=adaptive,bsdar or alpha=0,0.01. Repeats combine.",
)
@click.option("--tfidf", "baseline", is_flag=True, help="Add TF-IDF's best 10, or --top-k.")
@click.option("--all-measures", is_flag=True, help="Add recall, ROUGE-L and diversity.")
@click.option("--intervals", is_flag=True, help="Add 95% bootstrap intervals.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a column.")
@click.option("--plot", type=PATH, metavar="PNG", help="Plot the table.")
@click.option("--reliability", type=PATH, metavar="PNG", help="Plot scores against hits.")
@model_flag
@device_flag
@skip_bad_flag
@request_flags
@layout_flags
def evaluate(
    files: tuple[Path, ...],
    compare: tuple[str, ...],
    baseline: bool,
    all_measures: bool,
    intervals: bool,
    as_json: bool,
    plot: Path | None,
    reliability: Path | None,
    model: Path | None,
    device: DeviceChoice,
    skip_bad: bool,
    options: Options,
    layout: Layout,
) -> None:
    """Score a model's answers against the keyphrases in labelled files.

    F1@5 counts a list of fewer than five as padded with misses, so read it with --top-k 50.
    With --thesaurus it scores subjects instead, and --top-k 5 gives Annif's F1@5.
    """
    with needing("evaluate", "adagm evaluate"):
        from training.evaluation import report
        from training.evaluation.assessment import Assessment
        from training.evaluation.measures import ALL, USUAL
        from training.evaluation.subjects import assess_subjects
        from training.evaluation.tfidf import tfidf

    settings = _settings(options, compare)
    thesauri = {n: p for o in settings.values() for n, p in by_own_name(o.thesaurus).items()}
    if thesauri and (baseline or all_measures):
        raise OptionError("--tfidf and --all-measures are for keyphrases, not for --thesaurus")
    loaded = Model.load(model, device, thesauri=thesauri)
    for each in settings.values():  # so that a bad one fails before the others have run
        Plan.make(each, loaded.manifest, thesauri)
    measures, columns = ALL if all_measures else USUAL, {}

    def of_keyphrases(file: Path) -> dict[str, Assessment]:
        records = list(read_labelled([file], layout, skip_bad))
        if not records:
            raise InputError(f"{file} holds no document")
        found = {name: Assessment.of(loaded, records, o, measures) for name, o in settings.items()}
        if baseline:
            lists = tfidf(records, options.top_k or _BASELINE_PHRASES)
            found["tfidf"] = Assessment.of_lists(records, lists, measures)
        return found

    def of_subjects(file: Path) -> dict[str, Assessment]:
        examples = {
            name: read_examples([file], layout, thesaurus.index.concepts)
            for name, thesaurus in loaded.thesauri.items()
        }
        return {
            name: assess_subjects(loaded, examples[str(o.thesaurus)], o)
            for name, o in settings.items()
        }

    for file in files:
        found = of_subjects(file) if thesauri else of_keyphrases(file)
        for name, assessment in found.items():
            place = "" if name and len(files) == 1 else "/".join(file.parts[-2:])
            columns[f"{place} {name}".strip()] = assessment
            if as_json:
                heading = {"file": str(file), "setting": name}
                click.echo(json.dumps(heading | assessment.figures(intervals)))
    if not as_json:
        report.print_table(columns, intervals)
    if plot:
        report.plot_comparison(columns, plot)
    if reliability:
        report.plot_reliability(columns, reliability)


def _settings(options: Options, compare: Sequence[str]) -> dict[str, Options]:
    """Every combination of the compared values, by a name for its column."""
    axes = []
    for comparison in compare:
        name, _, values = comparison.partition("=")
        if not values:
            raise OptionError(f"--compare takes OPTION=A,B and was given '{comparison}'")
        axes.append([(name.replace("-", "_"), value.strip()) for value in values.split(",")])
    return {
        " ".join(map("=".join, changes)): Options.parse(options.model_dump() | dict(changes))
        for changes in product(*axes)
    }
