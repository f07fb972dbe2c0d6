"""From a path to a thesaurus."""

from collections.abc import Mapping
from pathlib import Path

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.manifest import Bundle
from adagm.errors import ThesaurusError
from adagm.formats.records import Layout
from adagm.formats.streams import read_lines
from adagm.thesaurus.index import Thesaurus


def load_thesauri(
    paths: Mapping[str, Path], bundle: Bundle, lexicon: Lexicon
) -> dict[str, Thesaurus]:
    return {name: _load(path) for name, path in paths.items()}


def _load(path: Path) -> Thesaurus:
    """A term a line, after its URI and a tab if it has one."""
    if not path.is_file():
        raise ThesaurusError(f"{path} does not exist")
    rows = [line.strip().rpartition("\t") for line in read_lines(path, Layout()) if line.strip()]
    return Thesaurus([(uri.strip("<>") or None, label) for uri, _, label in rows])
