"""What a list of phrases has to be like."""

from collections.abc import Sequence
from typing import NamedTuple

from adagm.results import Keyphrase
from adagm.text.tokens import Word


class Wanted(NamedTuple):
    limit: int
    cuts: tuple[float, float]
    """The least score of an absent phrase, and of a present one."""
    own_cuts: bool
    """The bundle's cuts are in force, so the list's length is ours to choose."""
    kinds: tuple[bool, ...] = (False, True)
    """The values of `present` that are wanted."""
    excluded: frozenset[str] = frozenset()
    """Keys of whole phrases."""
    stop_words: frozenset[str] = frozenset()
    """Keys that no part of a phrase may have."""
    min_words: int = 1
    nested: bool = True

    def allows(self, key: str, words: Sequence[Word]) -> bool:
        if key in self.excluded or len(words) < self.min_words:
            return False
        return not self.stop_words or self.stop_words.isdisjoint(parts_of(words))


class Found(NamedTuple):
    keyphrase: Keyphrase
    words: Sequence[Word]

    def nests_with(self, other: "Found") -> bool:
        keys = self.keyphrase.key, other.keyphrase.key
        return keys[0] in parts_of(other.words) or keys[1] in parts_of(self.words)


def key_of(words: Sequence[Word]) -> str:
    return "".join([word.key for word in words]).rstrip()


def parts_of(words: Sequence[Word]) -> set[str]:
    """The key of every run of these words."""
    size = len(words)
    return {key_of(words[start:end]) for start in range(size) for end in range(start + 1, size + 1)}
