"""Which themes go together: links, clusters, and places on a map."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

import networkx as nx

from adagm.collection.themes.results import Cluster, Link, Network, Theme

_NAMING_THEMES = 3
_PULL = 0.35
"""The part of two themes' distance that the strongest link takes away."""
_BETWEEN_CLUSTERS = 1.7
"""How much further apart two themes are put for being in different clusters."""


def build_network(themes: Sequence[Theme], size: int) -> Network:
    """Of the first `size` themes, those that recur and share a document with another."""
    leading = [theme for theme in themes[:size] if len(theme.documents) > 1]
    shared = _shared_documents(leading)
    if not shared:
        return Network({}, (), ())
    graph = nx.Graph()
    for (a, b), count in shared.items():
        # Salton's cosine, or the commonest themes would be close to everything.
        cosine = count / math.sqrt(len(leading[a].documents) * len(leading[b].documents))
        graph.add_edge(a, b, weight=cosine)
    groups = sorted(
        map(sorted, nx.community.louvain_communities(graph, seed=0)),
        key=lambda group: (-sum(len(leading[node].documents) for node in group), group),
    )
    positions = _layout(graph, groups)
    return Network(
        {leading[node]: positions[node] for node in sorted(graph)},
        tuple(Link(leading[a], leading[b], count) for (a, b), count in shared.items()),
        tuple(
            Cluster(number, _name(group, graph, leading), tuple(leading[node] for node in group))
            for number, group in enumerate(groups, 1)
        ),
    )


def _shared_documents(themes: Sequence[Theme]) -> dict[tuple[int, int], int]:
    in_document = defaultdict(list)
    for node, theme in enumerate(themes):
        for document in theme.documents:
            in_document[id(document)].append(node)  # two records may have the same id and title
    pairs = Counter(pair for nodes in in_document.values() for pair in combinations(nodes, 2))
    return dict(sorted(pairs.items()))


def _name(group: Sequence[int], graph: nx.Graph, themes: Sequence[Theme]) -> str:
    """After its leading themes, but for those that go as much with other clusters."""

    def merit(node: int) -> float:
        strengths = {other: link["weight"] for other, link in graph[node].items()}
        within = sum(strengths.get(other, 0) for other in group) / sum(strengths.values())
        return float(within * len(themes[node].documents))

    naming = sorted(group, key=merit, reverse=True)[:_NAMING_THEMES]
    return " · ".join(themes[node].name for node in sorted(naming))


def _layout(graph: nx.Graph, groups: Sequence[Sequence[int]]) -> dict[int, tuple[float, float]]:
    """Kamada and Kawai's layout, which leaves room for labels, with each cluster kept together."""
    cluster = {node: index for index, group in enumerate(groups) for node in group}
    strongest = max(weight for _, _, weight in graph.edges(data="weight"))

    def distance(a: int, b: int) -> float:
        strength = graph[a][b]["weight"] / strongest if graph.has_edge(a, b) else 0
        unlinked = 1 if cluster[a] == cluster[b] else _BETWEEN_CLUSTERS
        return unlinked * (1 - _PULL * math.sqrt(strength))

    distances = {a: {b: distance(a, b) for b in graph if b != a} for a in graph}
    start = nx.circular_layout(list(cluster))
    places = nx.kamada_kawai_layout(graph, distances, start)
    return {node: (round(float(x), 4), round(float(y), 4)) for node, (x, y) in places.items()}
