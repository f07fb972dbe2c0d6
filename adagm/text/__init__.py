"""From a user's text to the model's inputs, by one path for training and serving."""

from functools import cache

from adagm.text.analyser import Analyser
from adagm.text.v1 import Version1
from adagm.text.v2 import Version2
from adagm.text.v2.languages import ENGLISH, LANGUAGES, SAME_AS, UNLISTED, detect

TEXT_VERSION = 2
"""A version pins tokens, keys and features. Any change to their values needs a new one."""


def language_of(text_version: int, tag: str | None, title: str, text: str) -> str:
    """The language of a `tag` such as "pt-BR", or else of the text."""
    if not tag:
        return detect(title, text) if text_version > 1 else ENGLISH
    code = tag.replace("_", "-").partition("-")[0].lower()
    return SAME_AS.get(code, code)


def analyser_for(text_version: int, language: str = ENGLISH) -> Analyser:
    """Version 1 reads all text as English."""
    if text_version == 1:
        return _version_1()
    return _version_2(language if language in LANGUAGES else UNLISTED.code)


_version_1, _version_2 = cache(Version1), cache(Version2)
