"""What a collection is about: its themes, which of them go together, and how they change.

Documents go one way: `sources` -> `grouping` -> `network` and `trends` -> `output`.
"""

from adagm.collection.themes.analysis import find_themes
from adagm.collection.themes.results import Theme, Themes

__all__ = ["Theme", "Themes", "find_themes"]
