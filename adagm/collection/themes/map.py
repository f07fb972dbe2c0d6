"""The figure of which themes go together."""

import math
from collections.abc import Mapping, Sequence
from typing import cast

import numpy as np
import textalloc
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from adagm.collection.themes.drawing import GREY, INK, WIDTH, colour, measurable, shortened
from adagm.collection.themes.results import Cluster, Link, Network, Theme

_LINKS_PER_THEME = 4
_ROOMY = 60
"""The themes that fill a figure of the usual size. With more, it grows."""


def theme_map(network: Network, ids: Mapping[Theme, int]) -> Figure:
    """A disc for each theme, by its documents and cluster, and a line for each strong link."""
    themes = list(network.positions)
    scale = math.sqrt(len(themes) / _ROOMY)
    figure = Figure((WIDTH * max(scale, 1), 0.8 * WIDTH * max(scale, 0.45)))
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    x, y = np.array(list(network.positions.values())).T
    axes.set(xlim=_around(x, 0.08), ylim=_around(y, 0.05))
    _draw_links(axes, network)
    counts = np.array([len(theme.documents) for theme in themes])
    weights = counts / counts.max()
    colours = [colour(network.cluster_of(theme)) for theme in themes]
    discs = axes.scatter(x, y, 30 + 400 * weights, colours, edgecolors="white", zorder=2)
    names = [shortened(theme.name, 36) for theme in themes]
    *_, labels, _ = textalloc.allocate(
        axes,
        x,
        y,
        list(map(measurable, names)),
        textsize=list(7.5 + 3.5 * np.sqrt(weights)),
        textcolor=INK,
        scatter_plot=discs,
        margin=0.002,
        min_distance=0.002,
        max_distance=0.12,
        linecolor=INK,
        linewidth=0.5,
        bbox={"boxstyle": "round,pad=0.05", "color": "white", "alpha": 0.7, "linewidth": 0},
        nbr_candidates=400,
    )
    for theme, name, label in zip(themes, names, cast("list[Text]", labels), strict=True):
        label.set_gid(f"map-theme-{ids[theme]}")
        if label.get_text() != name:
            label.set(text=name, bbox=None)
    _draw_legend(axes, network.clusters)
    return figure


def _around(values: np.ndarray, margin: float) -> tuple[float, float]:
    room = margin * max(np.ptp(values), 1)
    return values.min() - room, values.max() + room


def _draw_links(axes: Axes, network: Network) -> None:
    def cosine(link: Link) -> float:
        return link.documents / math.sqrt(len(link.source.documents) * len(link.target.documents))

    def tint(link: Link) -> tuple[float, float, float, float]:
        cluster = network.cluster_of(link.source)
        within = cluster is network.cluster_of(link.target)
        return to_rgba(colour(cluster), 0.35) if within else to_rgba(GREY, 0.25)

    links = sorted(network.links, key=cosine)[-_LINKS_PER_THEME * len(network.positions) :]
    most = max(link.documents for link in links)
    lines = LineCollection(
        [(network.positions[link.source], network.positions[link.target]) for link in links],
        colors=list(map(tint, links)),
        linewidths=[0.4 + 3 * link.documents / max(most, 3) for link in links],
        zorder=0,
    )
    axes.add_collection(lines, autolim=False)


def _draw_legend(axes: Axes, clusters: Sequence[Cluster]) -> None:
    axes.legend(
        [Line2D([], [], linestyle="", marker="o", color=colour(c)) for c in clusters],
        [f"{cluster.number}  {shortened(cluster.name, 68)}" for cluster in clusters],
        loc="upper center",
        bbox_to_anchor=(0.5, -0.02),
        ncols=2,
        fontsize=9,
        handletextpad=0.2,
    )
