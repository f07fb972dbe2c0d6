"""Tagged documents from files and records: read where `predict` wrote them, or else tagged now."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from tqdm import tqdm

from adagm.collection.chunks import ChunkTagger, Tagged, in_chunks, read_items
from adagm.collection.pool import on_cores
from adagm.collection.themes.documents import Phrase, TaggedDocument, reference_to
from adagm.collection.themes.keys import KeyOf
from adagm.collection.themes.predictions import read_predictions
from adagm.errors import OptionError
from adagm.formats.reading import InputFile
from adagm.formats.records import BadRecord, Record


@dataclass(frozen=True)
class Sources:
    """A collection, and the means to tag the part of it that needs tagging."""

    files: Sequence[InputFile]
    records: Sequence[Record | BadRecord]
    tagger: ChunkTagger
    workers: int | None
    progress: bool

    def read(self, key_of: KeyOf) -> Iterator[TaggedDocument | BadRecord]:
        """Those that were tagged before come first."""
        untagged = []
        for file in self.files:
            if (predictions := read_predictions(file, key_of)) is None:
                untagged.append(file)
            elif options := self.tagger.options.model_dump(exclude_defaults=True):
                raise OptionError(
                    f"{file.name} is tagged already, so {', '.join(options)} cannot apply: "
                    "name the documents that it was made from"
                )
            else:
                yield from tqdm(predictions, "Reading", unit=" records", disable=not self.progress)
        if untagged or self.records:
            yield from self._tag(untagged)

    def _tag(self, files: Sequence[InputFile]) -> Iterator[TaggedDocument | BadRecord]:
        total = len(self.records) + sum(1 for _ in read_items(files)) if self.progress else None
        chunks = in_chunks(chain(read_items(files), self.records))
        tagged = chain.from_iterable(on_cores(chunks, self.tagger, self.workers))
        bar = tqdm(tagged, "Tagging", total, unit=" records", disable=not self.progress)
        return (_document(outcome, number) for number, outcome in enumerate(bar, 1))


def _document(tagged: Tagged, number: int) -> TaggedDocument | BadRecord:
    record, result, problem = tagged
    if result is None or isinstance(record, BadRecord):
        return BadRecord(record.place, str(problem))
    phrases = [Phrase(p.text, p.key, p.score, p.present, p.aliases) for p in result.keyphrases]
    text = f"{record.title}\n{record.text}"
    return TaggedDocument(reference_to(record, number), phrases, result.language, text)
