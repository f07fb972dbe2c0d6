"""vosviewer.json: the map, as at https://app.vosviewer.com/docs/file-types/json-file-type."""

import json
from typing import Any

from adagm.collection.themes.results import Theme, Themes


def vosviewer(themes: Themes) -> str:
    """Users' text goes in labels alone, since VOSviewer reads descriptions as HTML."""
    network = themes.network
    ids = {theme: number for number, theme in enumerate(network.positions, 1)}
    dated = all(theme.years for theme in ids)  # VOSviewer wants the same scores on every item

    def item(theme: Theme, cluster: int) -> dict[str, Any]:
        x, y = network.positions[theme]
        placed = {"id": ids[theme], "label": theme.name, "x": x, "y": y, "cluster": cluster}
        scores = {"scores": {"Avg. pub. year": theme.mean_year}} if dated else {}
        return placed | {"weights": {"Documents": len(theme.documents)}} | scores

    content = {
        "network": {
            "items": [item(theme, c.number) for c in network.clusters for theme in c.themes],
            "links": [
                {"source_id": ids[source], "target_id": ids[target], "strength": documents}
                for source, target, documents in network.links
            ],
            "clusters": [{"cluster": c.number, "label": c.name} for c in network.clusters],
        },
        "config": {"terminology": {"item": "Theme", "items": "Themes"}},
    }
    return json.dumps(content, indent=1) + "\n"
