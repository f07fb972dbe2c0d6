"""The sampled softmax (Jean et al. 2015), for an output vocabulary too large to sum over."""

from typing import NamedTuple

import torch
from torch import Tensor


class WordSample(NamedTuple):
    words: Tensor
    """Ascending ids."""
    log_chances: Tensor
    """Of being drawn. Taken off the logits, they make the softmax's sum an unbiased estimate."""

    @classmethod
    def draw(cls, targets: Tensor, vocabulary_size: int, size: int) -> "WordSample":
        """All `targets`, and at most about `size` others by Zipf's law: ids go by frequency."""
        zipf = 1 / torch.arange(1, vocabulary_size + 1, device=targets.device)
        chances = (size * zipf / zipf.sum()).clamp(max=1).index_fill(0, targets, 1)
        words = chances.bernoulli().nonzero()[:, 0]
        return cls(words, chances[words].log())
