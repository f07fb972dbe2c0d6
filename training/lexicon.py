"""Build the vocabulary and the phrasebook from a corpus."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from adagm.text.phrasebook import MIN_LISTED, Phrasebook, ngram_hashes, phrase_hash
from adagm.text.vocabulary import SPECIALS, Vocabulary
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
    in_text, in_labels = builder.unit_counts()
    everywhere = in_text + in_labels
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
    usual = unit_spellings(builder, speller) | known
    spellings = [usual.get(unit, unit) for unit in generated]
    return Vocabulary(recipe.units, units, len(generated), spellings)


def unit_spellings(builder: CorpusBuilder, speller: Speller) -> dict[str, str]:
    if builder.kind == "words":
        return speller.forms()
    return {word.stem: word.form for word in builder.types} | speller.words()


def _repeated(counts: Counter[str]) -> Counter[str]:
    return Counter({unit: count for unit, count in counts.items() if count >= _MIN_NEW_COUNT})


def _extend(units: list[str], counts: Counter[str], size: int) -> list[str]:
    return list(dict.fromkeys([*units, *(unit for unit, _ in counts.most_common())]))[:size]


def build_phrasebook(
    builder: CorpusBuilder, speller: Speller, corpus: Corpus, base: Phrasebook | None
) -> Phrasebook:
    """Count the corpus's labels; a `base` keeps its entries and has the new counts added."""
    stem_hashes = {word.stem: word.hash for word in builder.types}
    spellings = {0: ""} | {
        phrase_hash([stem_hashes[stem] for stem in stems]): speller.phrase(labels)
        for stems, labels in builder.spellings.items()
        if labels.total() >= MIN_LISTED and len(stems) <= MAX_LABEL_TOKENS
    }
    if base is not None:
        spellings |= dict(zip(base.hashes.tolist(), base.spellings, strict=True))
    return _counted(spellings, corpus, base)


def _counted(spellings: Mapping[int, str], corpus: Corpus, base: Phrasebook | None) -> Phrasebook:
    hashes = np.array(sorted(spellings), np.uint64)
    book = Phrasebook(
        hashes, np.zeros((len(hashes), 3), np.uint16), [spellings[h] for h in hashes.tolist()]
    )
    counts = np.zeros(book.counts.shape, np.int64)
    if base is not None:
        counts[book.find(base.hashes)] = base.counts
    for document in range(len(corpus)):
        stems = corpus.type_codes[corpus.tokens[corpus.span(document)], 0]
        contained = book.find(np.sort(ngram_hashes(stems, MAX_LABEL_TOKENS), axis=None))
        listed = book.find(label_hashes(corpus, document))
        # Indexed += counts a repeated entry once, which is once a document.
        counts[listed, 0] += 1
        counts[contained, 1] += 1
        counts[listed[(listed[:, None] == contained).any(axis=1)], 2] += 1
    book.counts[1:] = np.minimum(counts[1:], np.iinfo(np.uint16).max)
    return book


def label_hashes(corpus: Corpus, document: int) -> NDArray[np.uint64]:
    labels = corpus.labels(document)
    return np.array(
        [phrase_hash(corpus.type_codes[label, 0].tolist()) for label in labels], np.uint64
    )
