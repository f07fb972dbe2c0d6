"""All that is stored of a thesaurus, and how it is made from concepts."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np

from adagm.bundle.lexicon import Lexicon
from adagm.text import language_of
from adagm.text.tokens import Word
from adagm.thesaurus.arrays import Strings
from adagm.thesaurus.catalogue import Catalogue
from adagm.thesaurus.concepts import ANY_LANGUAGE, Concept, Concepts, Label
from adagm.thesaurus.labels import LabelTable
from adagm.thesaurus.meaning import Embedder, Meanings, packed
from adagm.thesaurus.passage import content
from adagm.thesaurus.scorer import Scorer

_SAMPLES, _LABELS_A_SAMPLE = 15, 30
_CONCEPTS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Index:
    concepts: Concepts
    languages: Strings
    """Of the labels, the commonest first."""
    tables: dict[str, LabelTable]
    """By the language of the analyser that reads them."""
    meanings: Meanings | None
    catalogue: Catalogue | None = None
    scorer: Scorer | None = None

    @classmethod
    def of(cls, concepts: Sequence[Concept], lexicon: Lexicon, embedder: Embedder | None) -> Self:
        tags = Counter([label.language for concept in concepts for label in concept.labels])
        untagged = _guess_language(concepts, lexicon) if ANY_LANGUAGE in tags else ANY_LANGUAGE
        tags[untagged] += tags.pop(ANY_LANGUAGE, 0)
        languages = [language for language, count in tags.most_common() if count]
        readers = dict.fromkeys(lexicon.analyser(language).language for language in languages)
        tables = {
            reader: LabelTable.of(labels_for(reader, concepts, lexicon), lexicon, reader)
            for reader in readers
        }
        meanings = _meanings(concepts, lexicon, embedder, untagged) if embedder else None
        return cls(Concepts.of(concepts), Strings.of(languages), tables, meanings)


def labels_for(
    reader: str, concepts: Iterable[Concept], lexicon: Lexicon
) -> Iterator[tuple[int, Label]]:
    """A label of no stated language counts in each."""
    for number, concept in enumerate(concepts):
        for label in concept.labels:
            if not label.language or lexicon.analyser(label.language).language == reader:
                yield number, label


def _guess_language(concepts: Sequence[Concept], lexicon: Lexicon) -> str:
    texts = [label.text for concept in concepts for label in concept.labels if not label.language]
    step = max(len(texts) // _LABELS_A_SAMPLE, 1)
    samples = [", ".join(texts[start::step]) for start in range(min(step, _SAMPLES))]
    votes = Counter([language_of(lexicon.text_version, None, "", sample) for sample in samples])
    return votes.most_common(1)[0][0]


def _meanings(
    concepts: Sequence[Concept], lexicon: Lexicon, embedder: Embedder, untagged: str
) -> Meanings:
    def words(concept: Concept) -> list[Word]:
        return [
            word
            for text, language, _ in concept.labels
            for word in content(lexicon.analyser(language or untagged).tokenise(text).words)
        ]

    blocks, remaining = [], iter(concepts)
    while some := list(islice(remaining, _CONCEPTS_AT_ONCE)):
        blocks.append(packed(embedder.embed(list(map(words, some)))))
    return Meanings.of(np.concatenate(blocks))
