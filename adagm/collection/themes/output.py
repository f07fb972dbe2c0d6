"""The three files of a run."""

from pathlib import Path

from adagm.collection.themes.report import report
from adagm.collection.themes.results import FILES, Themes
from adagm.collection.themes.table import table
from adagm.collection.themes.vosviewer import vosviewer


def write(themes: Themes, folder: Path) -> Path:
    """An earlier run's files stay as they were until all three are whole."""
    contents = dict(zip(FILES, (report(themes), table(themes), vosviewer(themes)), strict=True))
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in contents.items():
        (folder / f"{name}.partial").write_bytes(content.encode(errors="replace"))
    for name in contents:
        (folder / f"{name}.partial").replace(folder / name)
    return folder / FILES[0]
