"""Rising and falling."""

import math

import pytest

from adagm.collection.themes.results import Period, Reference
from adagm.collection.themes.trends import find_trends, halves
from tests.collection.themes.tagged import themes_of


def references(years):
    return [Reference(index, year=year) for index, year in enumerate(years)]


def trends_of(documents, years):
    trends = find_trends(themes_of(*documents, years=years), *halves(references(years)))
    return {theme.name: trend for theme, trend in trends.items()}


def test_the_halves_go_by_documents_not_by_the_calendar():
    years = [1950, *[2020] * 9, *[2021] * 6, *[2022] * 5, None]
    assert halves(references(years)) == (Period(1950, 2020, 10), Period(2021, 2022, 11))


@pytest.mark.parametrize("years", [[None] * 20, [2020] * 20, [2019, *[2020] * 20]])
def test_no_halves_without_enough_years(years):
    assert halves(references(years)) is None


def test_growth_of_the_whole_collection_is_no_trend():
    documents = [["steady", "old"], ["old"]] * 10 + [["steady", "new"], ["new"]] * 50 + [["new"]]
    trends = trends_of(documents, [2010] * 20 + [2020] * 100 + [None])
    assert {name: (t.earlier, t.later, t.direction) for name, t in trends.items()} == {
        "steady": (0.5, 0.5, None),
        "old": (1, 0, "falling"),
        "new": (0, 1, "rising"),
    }


def test_a_change_that_would_pass_alone_is_chance_among_many():
    years = [2010] * 20 + [2020] * 20
    documents = [["few"] * (index < 5) for index in range(40)]
    alone = trends_of(documents, years)["few"]
    assert alone.q_value == pytest.approx(2 * math.comb(20, 5) / math.comb(40, 5))
    assert alone.direction == "falling"
    crowded = [[*phrases, "a", "b", "c"] for phrases in documents]
    assert trends_of(crowded, years)["few"].direction is None
