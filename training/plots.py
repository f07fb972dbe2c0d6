"""The pictures that training and evaluation leave."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from training.evaluation.reliability import Bin

if TYPE_CHECKING:
    from training.run import Point


def plot_losses(history: Sequence["Point"], path: Path) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    steps = [point.step for point in history]
    axes.plot(steps, [point.train_loss for point in history], ".-", label="training")
    axes.plot(steps, [point.valid_loss for point in history], ".-", label="validation")
    axes.set(xlabel="updates", ylabel="loss a word (nats)")
    axes.legend()
    figure.savefig(path, dpi=110)


def plot_reliability(curves: dict[str, Sequence[Bin]], path: Path) -> None:
    figure = Figure(figsize=(5, 5), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 1], [0, 1], ":", color="grey", label="perfect")
    for name, bins in curves.items():
        axes.plot([b.mean_score for b in bins], [b.share_listed for b in bins], "o-", label=name)
    axes.set(xlabel="score", ylabel="share of phrases that the authors listed")
    axes.legend()
    figure.savefig(path, dpi=100)
