"""Keys for the phrases that come without one: aliases, synonyms, and those in a table."""

from collections.abc import Callable
from functools import lru_cache

from adagm.text import analyser_for, language_of

KeyOf = Callable[[str, str | None], str]
"""From a phrase and its language, if that is known, to its `Keyphrase.key`."""


def keys_for(text_version: int) -> KeyOf:
    """The keys that a bundle of this text version gives."""

    @lru_cache(1 << 14)
    def key_of(phrase: str, language: str | None) -> str:
        """A phrase alone is too short to tell its language by."""
        return analyser_for(text_version, language_of(text_version, language or "en", "", "")).key(
            phrase
        )

    return key_of
