"""From paths to thesauri."""

from collections.abc import Mapping
from pathlib import Path

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.manifest import Bundle
from adagm.formats.records import Layout
from adagm.text.windows import read_windows
from adagm.thesaurus.index import Index
from adagm.thesaurus.meaning import Embedder
from adagm.thesaurus.passage import Passage, Proposal
from adagm.thesaurus.reading import read_concepts
from adagm.thesaurus.storage import load_index
from adagm.thesaurus.subjects import Thesaurus


def load_thesauri(
    paths: Mapping[str, Path], bundle: Bundle, lexicon: Lexicon
) -> dict[str, Thesaurus]:
    """Each path is an index, or a file to make one from."""
    embedder, thesauri = Embedder.of(bundle, lexicon.pieces) if paths else None, {}
    for name, path in paths.items():
        if path.is_dir():
            index = load_index(path, bundle.manifest)
        else:
            index = Index.of(read_concepts(path, Layout()), lexicon, embedder)
        thesauri[name] = thesaurus = Thesaurus(index, lexicon, embedder)
        for language in index.tables:  # or the first request would build the dictionaries
            windows = list(read_windows(lexicon.analyser(language), "", "warm"))
            thesaurus.evidence(Passage(windows, language, [Proposal(windows[0].tokens.words, 1)]))
    return thesauri
