"""themes.csv: every theme, a row each."""

import csv
import io

from adagm.collection.themes.results import Theme, Themes
from adagm.formats.writing import inert_cell

_COLUMNS = (
    *("theme", "documents", "share", "cluster", "cluster_name"),
    *("first_year", "mean_year", "last_year", "earlier_share", "later_share", "trend", "spellings"),
)


def table(themes: Themes) -> str:
    """With the mark that Excel needs to read UTF-8, and no cell that it would run."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(_COLUMNS)
    writer.writerows(map(inert_cell, _row(theme, themes)) for theme in themes.themes)
    return "\ufeff" + text.getvalue()


def _row(theme: Theme, themes: Themes) -> list[object]:
    cluster, trend, years = themes.network.cluster_of(theme), themes.trends.get(theme), theme.years
    return [
        theme.name,
        str(len(theme.documents)),
        _share(len(theme.documents) / len(themes.documents)),
        *((cluster.number, cluster.name) if cluster else [None] * 2),
        *((min(years), theme.mean_year, max(years)) if years else [None] * 3),
        *((_share(trend.earlier), _share(trend.later), trend.direction) if trend else [None] * 3),
        list(theme.spellings),
    ]


def _share(share: float) -> str:
    return f"{share:.5f}"
