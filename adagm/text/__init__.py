"""From a user's text to the model's inputs, by one path for training and serving."""

from functools import cache

from adagm.text.analyser import Analyser
from adagm.text.v1 import Version1

_ANALYSERS = {1: Version1}
TEXT_VERSION = max(_ANALYSERS)
"""A version pins tokens, keys and features. Any change to their values needs a new one."""


@cache
def analyser_for(text_version: int) -> Analyser:
    return _ANALYSERS[text_version]()
