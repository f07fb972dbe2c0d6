"""The check that the exported graphs compute what the torch model does."""

import numpy as np

from adagm.bundle.pieces import PIECES_PER_WORD
from adagm.errors import BundleError
from adagm.runtime.network import Network
from adagm.runtime.step import Step, best_moves, lay_out
from adagm.text.source import BEGIN, END, SPECIALS, UNKNOWN, Source, copy_slots, pad_sources
from adagm.text.v1.words import SUBWORD_BUCKETS, SUBWORDS_PER_WORD
from training.model import AdaGM
from training.model.stepper import TorchStepper

TOLERANCE = 1e-4
_LENGTHS = (37, 1, 90, 12)
_ROWS = 16


def check_parity(model: AdaGM, network: Network) -> float:
    """Step both through a padded batch with beams that fork and die. Returns the largest gap."""
    random = np.random.default_rng(0)
    sources = [_random_source(model, length, random) for length in _LENGTHS]
    source_slots = pad_sources(sources).slots
    eager, exported = TorchStepper(model, sources), network.encode(sources)
    picking = network.encode(sources)
    owners = parents = np.arange(len(sources))
    previous, gaps = np.full_like(owners, BEGIN), []
    for step in range(5):
        probs, attention = (t.cpu().numpy() for t in eager.distribution(owners, parents, previous))
        (top_slots, *top), attended = exported.attend(owners, parents, previous, 5)
        got = (*top, attended.attention, attended.probs)
        at_source = np.take_along_axis(probs, source_slots[owners], 1)
        wanted = (-np.sort(-probs)[:, :5], probs[:, END], attention, at_source)
        gaps += [np.abs(a - b).max() for a, b in zip(got, wanted, strict=True)]
        gaps.append(np.abs(np.take_along_axis(probs, top_slots, 1) - wanted[0]).max())
        weights = random.random((len(owners), 2), np.float32)
        grid, given = lay_out(owners, len(sources))[0], (owners, parents, previous, weights)
        moves = best_moves(Step(top_slots, *top), weights, grid, 3)
        gaps.append(np.abs(picking.extend(*given, 5 - len(SPECIALS), 3).probs - moves.probs).max())
        parents = np.sort(random.integers(len(owners), size=_ROWS))
        owners = owners[parents]
        # Most rows copy their document's opening words, which is what exercises the copy trail.
        copied = source_slots[owners, np.minimum(step, np.take(_LENGTHS, owners) - 1)]
        previous = np.where(random.random(_ROWS) < 0.7, copied, top_slots[parents, 0])
        previous[step] = END  # which a model without the reset goes on from
    gap = float(np.max(gaps))
    if not gap <= TOLERANCE:  # also true of NaN
        raise BundleError(
            f"the exported graphs differ from torch by {gap:.2g} in a probability, "
            f"and {TOLERANCE} is allowed"
        )
    return gap


def _random_source(model: AdaGM, length: int, random: np.random.Generator) -> Source:
    """Words that repeat, of all three kinds: generated, only embedded, and unknown."""
    size = len(model.embedding.weight)
    common, rare = (random.integers(len(SPECIALS), limit, 8) for limit in (model.generated, size))
    ids = random.choice([UNKNOWN, *common, *rare], length)
    _, first, inverse = np.unique(ids, return_index=True, return_inverse=True)
    details, subwords = (
        model.encoder.details,
        random.integers(SUBWORD_BUCKETS, size=(length, SUBWORDS_PER_WORD)),
    )
    if details and details.pieces:
        pieces = random.integers(len(details.pieces.table), size=(length, PIECES_PER_WORD))
        used = np.arange(PIECES_PER_WORD) < random.integers(PIECES_PER_WORD, size=(length, 1))
        subwords = np.concatenate([subwords, pieces * used], axis=1)
    return Source(
        ids,
        copy_slots(ids, first[inverse], model.generated),
        subwords,
        random.random((length, details.features.in_features if details else 0), np.float32),
    )
