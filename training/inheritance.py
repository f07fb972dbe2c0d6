"""A new model's first weights from a trained one's, though its words and inputs may differ."""

from collections.abc import Sequence

import numpy as np
import torch
from torch.nn import functional

from adagm.bundle.lexicon import Lexicon
from adagm.text.source import SPECIALS, UNKNOWN
from training.corpus import Corpus
from training.model import AdaGM
from training.model.pretrained import PretrainedEmbedding
from training.trained import Trained

_OUTPUT_LAYER = ("decoder.tied_bias", "decoder.output.weight", "decoder.output.bias")
_FEATURES = "encoder.details.features.weight"
_HALF_TRUSTED_COUNT = 200
"""What a trained table holds for a word with far fewer occurrences is mostly noise."""


@torch.no_grad()
def inherit(
    model: AdaGM, lexicon: Lexicon, words: Sequence[str], corpus: Corpus, base: Trained
) -> None:
    """A new word starts as the unknown word that it was, and as unlikely as the rarest output.

    `words` spell the units. A new feature starts without effect.
    """
    old, vocabulary, weights = base.lexicon.vocabulary, lexicon.vocabulary, base.model.state_dict()
    rows = torch.tensor([old.ids.get(unit, UNKNOWN) for unit in vocabulary.units])
    table = weights.pop("embedding.weight")[rows]
    rarest = old.generated - 1
    generated = vocabulary.units[: vocabulary.generated]
    outputs = [min(old.ids.get(unit, rarest), rarest) for unit in generated]
    for name in _OUTPUT_LAYER[:1] if base.recipe.model.tied_output else _OUTPUT_LAYER[1:]:
        weights[name] = weights[name][outputs]
    if details := model.encoder.details:
        added = lexicon.features - base.lexicon.features
        weights[_FEATURES] = functional.pad(weights[_FEATURES], (0, added))
    model.load_state_dict(model.state_dict() | weights)

    counts = np.bincount(corpus.type_ids[corpus.tokens], minlength=len(vocabulary))
    if lexicon.pieces and details and details.pieces:
        pieces = torch.tensor(lexicon.pieces.of(words)).long()
        known, new = rows >= len(SPECIALS), rows == UNKNOWN
        new[UNKNOWN] = False
        if not base.lexicon.pieces:
            common = known & torch.from_numpy(counts >= np.median(counts))
            details.pieces.imitate(pieces[common], table[common] - table[UNKNOWN])
        table[new] += details.pieces(pieces[new])
    if isinstance(model.embedding, PretrainedEmbedding):
        trust = torch.from_numpy(counts / (counts + _HALF_TRUSTED_COUNT)).float()
        trust[: vocabulary.generated] = 1  # these rows are the output layer too
        model.embedding.imitate(table, trust)
    else:
        model.embedding.load_state_dict({"weight": table})
