"""The picture that a run leaves."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from training.run import Point


def plot_losses(history: Sequence[Point], path: Path) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    steps = [point.step for point in history]
    axes.plot(steps, [point.train_loss for point in history], ".-", label="training")
    axes.plot(steps, [point.valid_loss for point in history], ".-", label="validation")
    axes.set(xlabel="updates", ylabel="loss a word (nats)")
    axes.legend()
    figure.savefig(path, dpi=110)
