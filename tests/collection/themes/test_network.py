"""Links, clusters and places."""

import math
from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from adagm.collection.themes.network import build_network
from tests.collection.themes.tagged import HEATING, WATER, themes_of


def test_subjects_become_named_clusters_that_lie_apart():
    themes = themes_of(
        *[HEATING] * 5, *[WATER] * 4, ["heat pumps", "flood risk"], ["solo"], ["solo"]
    )
    network = build_network(themes, 60)
    assert [cluster.name for cluster in network.clusters] == [
        "heat pumps · gas boilers · insulation",
        "flood risk · rain gardens · sea walls",
    ]
    heating, water = ([network.positions[t] for t in c.themes] for c in network.clusters)
    within = [math.dist(*pair) for side in (heating, water) for pair in combinations(side, 2)]
    assert max(within) < min(math.dist(*pair) for pair in product(heating, water))
    assert [theme.name for theme in themes if not network.cluster_of(theme)] == ["solo"]


@settings(max_examples=25)
@given(
    st.lists(st.lists(st.sampled_from(HEATING + WATER), max_size=4), max_size=12), st.integers(2, 6)
)
def test_links_count_shared_documents_and_clusters_divide_the_map(documents, size):
    themes = themes_of(*documents)
    network = build_network(themes, size)
    recurring = [theme for theme in themes[:size] if len(theme.documents) > 1]
    shared = {
        (a, b): sum(a.name in document and b.name in document for document in documents)
        for a, b in combinations(recurring, 2)
    }
    assert {(a, b): n for a, b, n in network.links} == {pair: n for pair, n in shared.items() if n}
    clustered = [theme for cluster in network.clusters for theme in cluster.themes]
    assert sorted(clustered, key=themes.index) == list(network.positions)
    assert len(set(network.positions.values())) == len(clustered)
    assert build_network(themes, size) == network
