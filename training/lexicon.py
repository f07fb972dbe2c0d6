"""Build the vocabulary and the phrasebook from a corpus."""

from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from adagm.bundle.phrasebook import MIN_LISTED, Phrasebook
from adagm.bundle.vocabulary import Vocabulary
from adagm.text.features import ngram_hashes, phrase_hash
from adagm.text.source import SPECIALS
from training.corpus import MAX_LABEL_TOKENS, Corpus, CorpusBuilder
from training.recipe import DataRecipe
from training.spelling import Speller

_MIN_NEW_COUNT = 2
_MOST_NEW_GENERATED, _MOST_NEW_UNITS = 4_000, 10_000


def build_vocabulary(
    builder: CorpusBuilder, speller: Speller, recipe: DataRecipe, base: Vocabulary | None
) -> Vocabulary:
    """The labels' commonest units can be generated; the commonest others only have embeddings.

    A `base` keeps all its units, and the corpus adds those that it repeats.
    """
    in_text, in_labels = builder.unit_counts(english_only=recipe.pieces > 0)
    everywhere = in_text if recipe.pieces else in_text + in_labels
    if base is None:
        whole = recipe.generated_size == recipe.vocabulary_size
        generated = _extend(
            list(SPECIALS), everywhere if whole else in_labels, recipe.generated_size
        )
        units = _extend(generated, everywhere, recipe.vocabulary_size)
        known = {}
    else:
        kept = list(base.units[: base.generated])
        generated = _extend(kept, _repeated(in_labels), len(kept) + _MOST_NEW_GENERATED)
        units = list(dict.fromkeys([*generated, *base.units]))
        units = _extend(units, _repeated(everywhere), len(units) + _MOST_NEW_UNITS)
        known = dict(zip(base.units, base.spellings, strict=False))
    usual = speller.units() | known
    spellings = [usual.get(unit, unit) for unit in generated]
    return Vocabulary(recipe.units, units, len(generated), spellings)


def _repeated(counts: Counter[str]) -> Counter[str]:
    return Counter({unit: count for unit, count in counts.items() if count >= _MIN_NEW_COUNT})


def _extend(units: list[str], counts: Counter[str], size: int) -> list[str]:
    return list(dict.fromkeys([*units, *(unit for unit, _ in counts.most_common())]))[:size]


def build_phrasebook(
    builder: CorpusBuilder, speller: Speller, corpus: Corpus, base: Phrasebook | None
) -> Phrasebook:
    """Count the corpus's labels; a `base` keeps its entries and has the new counts added."""
    labels = {
        label_hash: (language, written)
        for (language, label_hash), written in builder.spellings.items()
        if written.total() >= MIN_LISTED
    }
    known = dict(zip(base.hashes.tolist(), base.spellings, strict=True)) if base else {0: ""}
    hashes = sorted(labels.keys() | known.keys())
    book = Phrasebook(np.array(hashes, np.uint64), np.zeros((len(hashes), 3), np.uint16), ())
    counts = _count(book, corpus, speller)
    if base is not None:
        counts[book.find(base.hashes)] += base.counts
    book.counts[1:] = np.minimum(counts[1:], np.iinfo(np.uint16).max)
    spellings = [
        known[h] if h in known else speller.phrase(i, *labels[h]) for i, h in enumerate(hashes)
    ]
    lists = [book.find(label_hashes(corpus, document)) for document in range(len(corpus))]
    pairs = (base or book).pairs.with_lists([book.hashes[row[row > 0]] for row in lists])
    return replace(book, spellings=spellings, pairs=pairs)


def _count(book: Phrasebook, corpus: Corpus, speller: Speller) -> NDArray[np.int64]:
    counts = np.zeros(book.counts.shape, np.int64)
    for document in range(len(corpus)):
        span = corpus.span(document)
        ngrams = ngram_hashes(corpus.type_codes[corpus.tokens[span], 0], MAX_LABEL_TOKENS)
        entries = book.find(ngrams + corpus.shelves[document])
        speller.observe(span, entries)
        contained, listed = entries[entries > 0], book.find(label_hashes(corpus, document))
        # Indexed += counts a repeated entry once, which is once a document.
        counts[listed, 0] += 1
        counts[contained, 1] += 1
        counts[listed[(listed[:, None] == contained).any(axis=1)], 2] += 1
    return counts


def label_hashes(corpus: Corpus, document: int) -> NDArray[np.uint64]:
    shelf, labels = int(corpus.shelves[document]), corpus.labels(document)
    hashes = [phrase_hash(corpus.type_codes[label, 0].tolist(), shelf) for label in labels]
    return np.array(hashes, np.uint64)
