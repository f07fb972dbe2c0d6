"""Documents of similar length, drawn in a seeded order and turned into tensors."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.phrasebook import shelf
from adagm.text.features import token_features
from adagm.text.source import END, PAD, UNKNOWN, Source, copy_slots, pad_sources
from adagm.text.v2.features import CASE
from training.corpus import Corpus
from training.lexicon import label_hashes
from training.recipe import TrainingRecipe

_BATCHES_SORTED_TOGETHER = 64
_EMPTY_SHELF = shelf("und", "keyphrases")


class Batch(NamedTuple):
    ids: Tensor
    slots: Tensor
    subwords: Tensor
    features: Tensor
    targets: Tensor
    """[phrases, steps]: slots ending in END and padded, the longest phrase first."""
    owners: Tensor
    """[phrases]: each phrase's document."""
    absent: Tensor
    """[phrases, steps]: which targets belong to an absent label."""

    def word_weights(self, absent_weight: float) -> Tensor:
        """One for each target word, in the order of the model's losses: step after step."""
        return torch.where(self.absent, absent_weight, 1.0).T[self.targets.T != PAD]


def epoch_batches(corpus: Corpus, size: int, seed: Sequence[int]) -> list[NDArray[np.int64]]:
    random = np.random.default_rng(seed)
    lengths = np.diff(corpus.token_edges)
    order = random.permutation(np.repeat(np.arange(len(corpus)), corpus.repeats))
    pool = size * _BATCHES_SORTED_TOGETHER
    batches: list[NDArray[np.int64]] = []
    for documents in np.split(order, range(pool, len(order), pool)):
        by_length = documents[np.argsort(lengths[documents], kind="stable")]
        batches += np.split(by_length, range(size, len(documents), size))
    return [batches[index] for index in random.permutation(len(batches))]


class Noise(NamedTuple):
    """Marks a training batch: documents are shown as worse copies of themselves at these rates."""

    rates: TrainingRecipe
    random: np.random.Generator


def make_batch(
    corpus: Corpus,
    documents: Sequence[int],
    lexicon: Lexicon,
    device: torch.device,
    noise: Noise | None = None,
    chained: bool = False,
) -> Batch:
    """Without the reset, a document's labels are `chained` into one, which an empty label ends."""
    sources = []
    phrases: list[tuple[list[int], list[bool], int]] = []
    for owner, document in enumerate(documents):
        source, labels = _example(corpus, document, lexicon, noise)
        sources.append(source)
        text = source.slots.tobytes()
        marks = [[np.array(label[:-1]).tobytes() not in text] * len(label) for label in labels]
        if chained:
            labels, marks = [[*chain(*labels), END]], [[*chain(*marks), False]]
        phrases += zip(labels, marks, repeat(owner))
    phrases.sort(key=lambda phrase: -len(phrase[0]))
    steps = len(phrases[0][0])
    targets = [label + [PAD] * (steps - len(label)) for label, _, _ in phrases]
    absent = [marked + [False] * (steps - len(marked)) for _, marked, _ in phrases]
    owners = [owner for _, _, owner in phrases]
    arrays = (*pad_sources(sources), *map(np.array, (targets, owners, absent)))
    return Batch(*(torch.from_numpy(array).to(device) for array in arrays))


def _example(
    corpus: Corpus, document: int, lexicon: Lexicon, noise: Noise | None
) -> tuple[Source, list[list[int]]]:
    span, generated = corpus.span(document), lexicon.vocabulary.generated
    tokens, joined = corpus.tokens[span], corpus.joined[span]
    title_length, lead_length, first_sentence = corpus.leads[document].tolist()
    if noise and first_sentence and noise.random.random() < noise.rates.no_title_rate:
        tokens, joined, lead_length = tokens[title_length:], joined[title_length:], first_sentence
    elif noise and title_length and noise.random.random() < noise.rates.title_only_rate:
        tokens, joined = tokens[:title_length], joined[:title_length]
    if noise and noise.random.random() < noise.rates.no_hyphens_rate:
        joined = np.zeros_like(joined)

    units, first, inverse = np.unique(
        corpus.type_units[tokens], return_index=True, return_inverse=True
    )
    ids, codes = corpus.type_ids[tokens], corpus.type_codes[tokens]
    slots = copy_slots(ids, first[inverse], generated)
    if noise:
        ids[(noise.random.random(len(units)) < noise.rates.unknown_rate)[inverse]] = UNKNOWN
    own_labels, foreign = (
        label_hashes(corpus, document) if noise else None,
        corpus.foreign[document],
    )
    place, subwords = int(corpus.shelves[document]), codes[:, 1:].astype(np.int64)
    if noise and lexicon.text_version > 1:
        if noise.random.random() < noise.rates.lower_case_rate:
            subwords[:, -1] &= ~CASE.value
        # It is chiefly other languages that stand in for the unseen ones.
        if noise.random.random() < noise.rates.stranger_rate * (3 if foreign else 1):
            place, foreign = _EMPTY_SHELF, True
    describe = partial(lexicon.phrasebook.describe, shelf=place, own_labels=own_labels)
    features, _ = token_features(codes[:, 0], joined, lead_length, describe)
    source = lexicon.marked(
        Source(ids, slots, subwords, features),
        bool(corpus.tags[document]),
        bool(foreign),
        lambda positions, cased: corpus.type_pieces[tokens[positions], cased.astype(int)],
    )

    in_source = dict(zip(units.tolist(), slots[first].tolist(), strict=True))
    labels = []
    for label in corpus.labels(document):
        pairs = zip(corpus.type_units[label].tolist(), corpus.type_ids[label].tolist(), strict=True)
        labels.append([in_source.get(u, i if i < generated else UNKNOWN) for u, i in pairs] + [END])
    return source, labels
