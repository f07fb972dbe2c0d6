"""One run of `adagm themes`, from the command line or from Python."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any, Unpack

from tqdm import tqdm

from adagm.bundle.manifest import Bundle
from adagm.collection.chunks import ChunkTagger
from adagm.collection.themes.documents import TaggedDocument, one_line
from adagm.collection.themes.keys import keys_for
from adagm.collection.themes.mentions import Mentions
from adagm.collection.themes.results import Reference, Themes
from adagm.collection.themes.sources import Sources
from adagm.collection.themes.synonyms import Rule, Synonyms, read_rules, rules_of
from adagm.errors import DocumentError, InputError, MissingExtraError, OptionError
from adagm.formats.fields import make_record
from adagm.formats.reading import InputFile, find_files
from adagm.formats.records import BadRecord, Layout, Record
from adagm.options import OptionArguments, Options
from adagm.pipeline.plan import Plan
from adagm.results import Document
from adagm.runtime.devices import DeviceChoice

MAP_SIZE, LARGEST_MAP = 60, 300
MIN_ABSENT_SCORE = 0.2

PathLike = str | os.PathLike[str]
Source = PathLike | Document | Mapping[str, Any]
Merge = PathLike | Mapping[str, Iterable[str]]

_LIBRARIES = ("jinja2", "matplotlib", "networkx", "scipy", "textalloc")
log = logging.getLogger("adagm")


def find_themes(
    sources: PathLike | Iterable[Source],
    *,
    merge: Merge | None = None,
    map_size: int = MAP_SIZE,
    min_absent_score: float = MIN_ABSENT_SCORE,
    layout: Mapping[str, str] | None = None,
    model: PathLike | None = None,
    device: DeviceChoice = "auto",
    workers: int | None = 1,
    progress: bool = False,
    **options: Unpack[OptionArguments],
) -> Themes:
    """What a collection is about. `Themes.save` writes the files of `adagm themes`.

    Args:
        sources: Paths of files and folders, be they documents or the output of `adagm predict`;
            or records, each a `Document` or a mapping with the columns that a file would have.
        merge: A file of synonyms, or a mapping from each theme's name to its synonyms.
        map_size: The most themes on the map.
        min_absent_score: A phrase that is not in its document is a mention from this score up.
        layout: What the flags of those names say of files, as in `{"text_column": "Body"}`.
        model: A bundle's folder. The default is the shipped one.
        device: Where the model runs.
        workers: Processes, or None for one a core. With several, a script needs the usual
            `if __name__ == "__main__"`.
        progress: Show a bar on standard error.
        options: The options of a request. `exclude` leaves out whole themes.

    A bad record is logged and listed in `Themes.problems`, and the rest go on.
    """
    try:
        described = Layout(**(layout or {}))
    except TypeError:
        raise OptionError(f"layout takes only {', '.join(asdict(Layout()))}") from None
    files, records = _divide(sources, described)
    folder = None if model is None else Path(model)
    analysis = Analysis(Options.parse(options), merge, map_size, min_absent_score, folder, device)
    return analysis.run(files, records, workers, progress)


@dataclass(frozen=True)
class Analysis:
    """Whatever, beside the documents, decides the themes."""

    options: Options
    merge: Merge | None
    map_size: int
    min_absent_score: float
    model: Path | None
    device: DeviceChoice

    def __post_init__(self) -> None:
        if not all(map(find_spec, _LIBRARIES)):
            raise MissingExtraError("finding themes", "themes")
        if not 2 <= self.map_size <= LARGEST_MAP:
            raise OptionError(f"map_size: should be from 2 to {LARGEST_MAP}")
        if not 0 <= self.min_absent_score <= 1:
            raise OptionError("min_absent_score: should be from 0 to 1")

    def run(
        self,
        files: Sequence[InputFile],
        records: Sequence[Record | BadRecord],
        workers: int | None,
        progress: bool,
    ) -> Themes:
        """Faults in the synonyms, the model or the options are raised before any tagging."""
        synonyms, bundle = self._synonyms(), Bundle.open(self.model)
        options = self.options.model_copy(update={"exclude": []})
        Plan.make(options, bundle.manifest)
        tagger = ChunkTagger(self.model and bundle.folder.resolve(), self.device, 1, options)
        key_of = keys_for(bundle.manifest.text_version)
        mentions = Mentions(key_of, self.min_absent_score)
        problems = _gather(
            Sources(files, records, tagger, workers, progress).read(key_of), mentions
        )
        del tagger  # and its model

        # Only now that the workers are gone, since these libraries take 100 MB.
        from adagm.collection.themes import grouping, network, trends

        spellings = {*mentions.documents, *mentions.meanings}
        chosen, unused = synonyms.apply(sorted(spellings), key_of, mentions.languages)
        themes = grouping.group(mentions, chosen)
        periods = trends.halves(mentions.references)
        notes = _notes(mentions.references, unused)
        for note in notes:
            log.warning(note)
        return Themes(
            tuple(themes),
            tuple(mentions.references),
            network.build_network(themes, self.map_size),
            periods,
            trends.find_trends(themes, *periods) if periods else {},
            tuple(one_line(Path(file.name).name) for file in files),
            tuple(problems),
            tuple(notes),
        )

    def _synonyms(self) -> Synonyms:
        merge = {} if self.merge is None else self.merge
        merged = rules_of(merge) if isinstance(merge, Mapping) else read_rules(Path(merge))
        return Synonyms(chain(merged, (Rule(term, "", "exclude") for term in self.options.exclude)))


def _divide(
    sources: PathLike | Iterable[Source], layout: Layout
) -> tuple[list[InputFile], list[Record | BadRecord]]:
    paths, records = [], []
    for index, source in enumerate(
        [sources] if isinstance(sources, str | os.PathLike) else sources
    ):
        if isinstance(source, str | os.PathLike):
            if not os.path.exists(source):  # noqa: PTH110 (pathlib raises on a long text)
                raise InputError(f"{source!s:.200} does not exist: give a text as a Document")
            paths.append(Path(source))
        elif isinstance(source, Document | Mapping):
            fields = asdict(source) if isinstance(source, Document) else source
            records.append(make_record(f"document {index}", fields, layout))
        else:
            raise DocumentError(f"source {index} is neither a path, a Document nor a mapping")
    return find_files(paths, layout), records


def _gather(documents: Iterable[TaggedDocument | BadRecord], mentions: Mentions) -> list[str]:
    problems = []
    for document in documents:
        if isinstance(document, BadRecord):
            problems.append(one_line(str(document)))
            with tqdm.external_write_mode():
                log.warning(problems[-1])
        else:
            mentions.add(document)
    if not mentions.references:
        raise InputError("there is no document to find themes in")
    return problems


def _notes(documents: Sequence[Reference], unused: Sequence[str]) -> list[str]:
    notes = []
    if not any(document.title for document in documents):
        notes.append("For titles and years, name the documents themselves or predict's CSV.")
    names = [(d.title.casefold(), d.year) if d.title else d.id for d in documents]
    if repeats := len(names) - len(set(names)):
        notes.append(f"Records that seem to repeat an earlier one, each counted: {repeats:,}.")
    if unused:
        listed = ", ".join(map(repr, unused[:5])) + ", …" * (len(unused) > 5)
        notes.append(
            f"Terms to merge or leave out that match no theme: {len(unused):,} ({listed})."
        )
    return notes
