"""What is rising and falling: each theme's share of the earlier and the later documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
from scipy.stats import false_discovery_control, hypergeom

from adagm.collection.themes.results import Period, Reference, Theme, Trend

_LEAST_DOCUMENTS = 5


def halves(documents: Iterable[Reference]) -> tuple[Period, Period] | None:
    """The years, cut where the documents divide most evenly."""
    counts = Counter(document.year for document in documents if document.year is not None)
    if len(counts) < 2:
        return None
    years, total = sorted(counts), counts.total()
    up_to = list(accumulate(counts[year] for year in years))
    cut = min(range(len(years) - 1), key=lambda index: abs(2 * up_to[index] - total))
    earlier = Period(years[0], years[cut], up_to[cut])
    later = Period(years[cut + 1], years[-1], total - up_to[cut])
    return (earlier, later) if min(earlier.documents, later.documents) >= _LEAST_DOCUMENTS else None


def find_trends(themes: Sequence[Theme], earlier: Period, later: Period) -> dict[Theme, Trend]:
    """Shares, not counts, so that a growing collection does not make every theme rise."""
    tested = [theme for theme in themes if len(theme.years) >= _LEAST_DOCUMENTS]
    if not tested:
        return {}
    totals = np.array([len(theme.years) for theme in tested])
    before = np.array([sum(year <= earlier.last for year in theme.years) for theme in tested])
    # The test is slow, and most themes have the same few small counts.
    (drawn, early), case = np.unique([totals, before], axis=1, return_inverse=True)
    by_chance = hypergeom(earlier.documents + later.documents, earlier.documents, drawn)
    tail = np.minimum(by_chance.cdf(early), by_chance.sf(early - 1))[case.ravel()]
    q_values = false_discovery_control(np.minimum(2 * tail, 1))
    columns = before / earlier.documents, (totals - before) / later.documents, q_values
    return {theme: Trend(*map(float, row)) for theme, *row in zip(tested, *columns, strict=True)}
