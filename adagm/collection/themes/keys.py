"""Keys for the phrases that come without one: aliases, synonyms, and those in a table."""

from collections.abc import Callable
from functools import lru_cache

from adagm.text import analyser_for

KeyOf = Callable[[str, str | None], str]
"""From a phrase and its language, if that is known, to its `Keyphrase.key`."""


def keys_for(text_version: int) -> KeyOf:
    """The keys that a bundle of this text version gives."""
    analyser = analyser_for(text_version)
    return lru_cache(1 << 14)(lambda phrase, language: analyser.key(phrase))
