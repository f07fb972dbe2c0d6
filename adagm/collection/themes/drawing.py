"""What the report's figures share: their look, and the way to SVG."""

import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate

import matplotlib.style
from matplotlib.figure import Figure

from adagm.collection.themes.results import Cluster

WIDTH = 9
"""In inches."""
INK, FAINT, RULE, GREY = "#1c2430", "#566173", "#e3e7ec", "#a9b1bc"
_CLUSTER_COLOURS = (  # the first six are Okabe and Ito's, which suit the colour-blind
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"),
    *("#332288", "#999933", "#882255", "#8c6d4f", "#44aa99", "#aa4499"),
    *("#117733", "#ddcc77", "#ee6677", "#444444"),
)
_NARROW_SCRIPTS = re.compile("[\u0590-\u109f\u1780-\u17ff]")  # Hebrew to Myanmar, and Khmer
_STYLE = {
    "svg.fonttype": "none",  # text stays text, which the reader's fonts draw in any script
    "svg.hashsalt": "adagm",  # the same input gives the same file
    "text.parse_math": False,
    "font.sans-serif": ["Arial", "Helvetica", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": FAINT,
    "axes.axisbelow": True,
    "axes.grid": True,
    "axes.grid.axis": "x",
    "grid.color": RULE,
    "xtick.color": FAINT,
    "ytick.color": INK,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "ytick.major.pad": 6,
    "legend.frameon": False,
} | {f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")}


@contextmanager
def style() -> Iterator[None]:
    """Around the making of a figure, whatever the caller's own settings are."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def as_svg(figure: Figure) -> str:
    """An `svg` element, for a page or a file of its own."""
    text = io.StringIO()
    metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
    figure.savefig(text, format="svg", metadata=metadata, bbox_inches="tight", pad_inches=0.15)
    return text.getvalue()[text.getvalue().index("<svg") :]


def colour(cluster: Cluster | None) -> str:
    """Grey off the map, and for the smallest clusters when colours run out."""
    if cluster and cluster.number <= len(_CLUSTER_COLOURS):
        return _CLUSTER_COLOURS[cluster.number - 1]
    return GREY


def measurable(text: str) -> str:
    """A stand-in of about its width. Matplotlib takes each letter that it lacks for a wide box."""
    return _NARROW_SCRIPTS.sub(lambda sign: "n" * (unicodedata.category(sign[0]) != "Mn"), text)


def shortened(text: str, width: int = 40) -> str:
    """To about the room of `width` Latin letters."""
    ends = accumulate(1 + (unicodedata.east_asian_width(letter) in "WF") for letter in text)
    fitting = sum(end <= width for end in ends)
    return text if fitting == len(text) else text[: fitting - 1].rstrip() + "…"
