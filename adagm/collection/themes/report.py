"""report.html: one file that needs no network."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

import jinja2

from adagm.collection.themes.charts import leading_chart, movers, trend_chart
from adagm.collection.themes.drawing import as_svg, colour, style
from adagm.collection.themes.map import theme_map
from adagm.collection.themes.results import FALSE_DISCOVERY_RATE, Theme, Themes

_PAGE = files("adagm.collection.themes") / "page"


def report(themes: Themes) -> str:
    """The page. Its policy lets no script run but its own, and lets it fetch nothing."""
    template, css, script = (
        (_PAGE / f"report.{suffix}").read_text("utf-8") for suffix in ("html", "css", "js")
    )
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["count"] = lambda n, noun: f"{n:,} {noun}{'s' * (n != 1)}"
    ids = {theme: index for index, theme in enumerate(themes.themes)}
    return environment.from_string(template).render(
        found=themes,
        years=[document.year for document in themes.documents if document.year is not None],
        ids=ids,
        colour=colour,
        false_discovery_rate=FALSE_DISCOVERY_RATE,
        figures=_figures(themes, ids),
        data=_data(themes),
        css=css,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _figures(themes: Themes, ids: dict[Theme, int]) -> dict[str, str]:
    figures = {}
    with style():
        if themes.themes:
            figures["leading"] = leading_chart(themes, ids)
        if themes.network.links:
            figures["map"] = theme_map(themes.network, ids)
        if themes.periods and movers(themes):
            figures["trends"] = trend_chart(themes, themes.periods, ids)
        return {name: as_svg(figure) for name, figure in figures.items()}


def _data(themes: Themes) -> dict[str, Any]:
    """As lists, whose fields report.js names, since there may be 100,000 of each."""
    index = {id(document): number for number, document in enumerate(themes.documents)}
    return {
        "documents": [(str(d.id), d.title, d.year, d.doi) for d in themes.documents],
        "themes": [
            (
                theme.name,
                [index[id(document)] for document in theme.documents],
                [spelling for spelling in theme.spellings if spelling != theme.name],
            )
            for theme in themes.themes
        ],
    }
