"""Assessments side by side, as a table and as plots."""

import math
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from training.evaluation.assessment import Assessment

_PANELS_IN_A_ROW = 4


def print_table(columns: Mapping[str, Assessment], intervals: bool) -> None:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column(no_wrap=True)
    for name in columns:
        table.add_column(Text(name), justify="right", overflow="fold")
    for measure in next(iter(columns.values())).figures():
        table.add_row(measure, *(_cell(each, measure, intervals) for each in columns.values()))
    Console().print(table)


def _cell(assessment: Assessment, measure: str, intervals: bool) -> str:
    value = assessment.figures().get(measure, "")
    if intervals and (estimate := assessment.estimates.get(measure)):
        return f"{value:.4f} ±{(estimate.high - estimate.low) / 2:.3f}"
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def plot_comparison(columns: Mapping[str, Assessment], path: Path) -> None:
    """A panel for each measure, with each column's figure and its interval."""
    measures = list(next(iter(columns.values())).estimates)
    rows = math.ceil(len(measures) / _PANELS_IN_A_ROW)
    figure = Figure(figsize=(12, rows * (0.8 + 0.3 * len(columns))), layout="constrained")
    places = range(0, -len(columns), -1)
    for index, measure in enumerate(measures):
        axes = figure.add_subplot(rows, _PANELS_IN_A_ROW, index + 1, title=measure)
        values, lows, highs = zip(*(c.estimates[measure] for c in columns.values()), strict=True)
        axes.barh(places, values, color="#9ec5e8")
        axes.hlines(places, lows, highs, color="black")
        names = () if index % _PANELS_IN_A_ROW else columns
        axes.set_yticks(places[: len(names)], list(names), parse_math=False)
    figure.savefig(path, dpi=90)


def plot_reliability(columns: Mapping[str, Assessment], path: Path) -> None:
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
    for name, assessment in columns.items():
        if bins := assessment.reliability:
            points = [b.mean_score for b in bins], [b.share_listed for b in bins]
            axes.plot(*points, "o-", label=name.replace("$", r"\$"))
    axes.set(xlabel="score", ylabel="share of phrases that the authors listed")
    axes.legend()
    figure.savefig(path, dpi=100)
