"""The figures that list themes: the leading ones, and those that rise and fall."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from adagm.collection.themes.drawing import FAINT, GREY, WIDTH, colour, shortened
from adagm.collection.themes.results import Period, Theme, Themes

_LEADING, _MOVERS = 20, 8
_ROW_INCHES = 0.25
_RISING, _FALLING = ("#b8420b", "#e6b9a2", ">"), ("#0b62a4", "#a6c6de", "<")
"""A full colour, a pale one, and an arrow's head."""


def leading_chart(themes: Themes, ids: Mapping[Theme, int]) -> Figure:
    """A bar for each leading theme, in its cluster's colour."""
    leading = themes.themes[:_LEADING]
    figure, axes = _rows(leading, ids, "leading")
    counts = [len(theme.documents) for theme in leading]
    colours = [colour(themes.network.cluster_of(theme)) for theme in leading]
    bars = axes.barh(range(len(leading)), counts, 0.68, color=colours)
    labels = [f"{count:,}  ({count / len(themes.documents):.1%})" for count in counts]
    axes.bar_label(bars, labels, padding=5, color=FAINT, fontsize=9)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlim=(0, 1.17 * counts[0]), xlabel=f"Documents, of {len(themes.documents):,}")
    return figure


def movers(themes: Themes) -> list[Theme]:
    """The clearest rises and falls, from the greatest rise to the greatest fall."""
    change = {theme: trend.later - trend.earlier for theme, trend in themes.trends.items()}
    clearest = sorted(change, key=lambda t: (not themes.trends[t].direction, -abs(change[t])))
    rising = [theme for theme in clearest if change[theme] > 0][:_MOVERS]
    falling = [theme for theme in clearest if change[theme] < 0][:_MOVERS]
    return sorted(rising + falling, key=lambda theme: -change[theme])


def trend_chart(themes: Themes, periods: Sequence[Period], ids: Mapping[Theme, int]) -> Figure:
    """A line for each mover, from its earlier share to its later one."""
    shown = movers(themes)
    figure, axes = _rows(shown, ids, "trends")
    for row, trend in enumerate(map(themes.trends.__getitem__, shown)):
        full, pale, head = _RISING if trend.later > trend.earlier else _FALLING
        tint = full if trend.direction else pale
        axes.plot([trend.earlier, trend.later], [row, row], linewidth=2, color=tint)
        axes.plot(trend.earlier, row, "o", markerfacecolor="white", markersize=6, color=tint)
        axes.plot(trend.later, row, head, markersize=8, markeredgewidth=0, color=tint)
        axes.annotate(
            f"{trend.earlier:.1%} → {trend.later:.1%}",
            (max(trend.earlier, trend.later), row),
            (9, 0),
            textcoords="offset points",
            verticalalignment="center",
            color=FAINT,
            fontsize=9,
        )
    greatest = max(max(themes.trends[t].earlier, themes.trends[t].later) for t in shown)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    axes.set(xlim=(-0.02 * greatest, 1.22 * greatest), xlabel="Share of the period's documents")
    keys = [
        Line2D([], [], color=FAINT, linestyle="", marker="o", markerfacecolor="white"),
        Line2D([], [], color=FAINT, linestyle="", marker=">", markersize=7),
        Line2D([], [], color=GREY, linewidth=2),
    ]
    names = [f"{period} ({period.documents:,} documents)" for period in periods]
    names += ["Pale: may be chance"] * any(not themes.trends[t].direction for t in shown)
    axes.legend(
        keys[: len(names)], names, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, fontsize=9
    )
    return figure


def _rows(
    themes: Sequence[Theme], ids: Mapping[Theme, int], figure_name: str
) -> tuple[Figure, Axes]:
    figure = Figure((WIDTH, _ROW_INCHES * max(len(themes), 2)))
    axes = figure.add_axes((0.25, 0, 0.75, 1))
    axes.set_yticks(range(len(themes)), [shortened(theme.name) for theme in themes])
    axes.set_ylim(len(themes) - 0.3, -0.7)
    for theme, label in zip(themes, axes.get_yticklabels(), strict=True):
        label.set_gid(f"{figure_name}-theme-{ids[theme]}")
    return figure, axes
