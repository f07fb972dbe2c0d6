"""What can be told from one token alone: its folded form, stem and sub-word codes."""

import re
import struct
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray

SUBWORD_BUCKETS = 4096
SUBWORDS_PER_WORD = 3
NUMBER = "<digit>"
"""How KP20k's published files, and the paper's preprocessing, write a number."""

POSSESSIVE = re.compile(r" ?'[sS]?$")

_porter = Stemmer.Stemmer("porter", 0)
_porter_lock = threading.Lock()  # a Snowball stemmer keeps state between calls


class Word(NamedTuple):
    form: str
    """Lower case, without accents or a possessive ending."""
    stem: str
    is_word: bool
    """False for punctuation."""
    hash: int
    """Of the stem."""
    codes: bytes
    """The stem's hash and the sub-word buckets, packed so that a document's unpack at once."""


@lru_cache(maxsize=1 << 16)
def analyse(token: str) -> Word:
    is_word = any(map(str.isalnum, token))
    form = _fold(POSSESSIVE.sub("", token) if is_word else token)
    stem = _stem(form)
    shape = f"{min(len(form), 12)} {form.isalpha()} {form.isdigit()} {token.lower() != form}"
    subwords = (f"^{form[:4]}", f"{form[-3:]}$", shape)
    buckets = (_hash(subword) % SUBWORD_BUCKETS for subword in subwords)
    return Word(form, stem, is_word, _hash(stem), struct.pack("=4I", _hash(stem), *buckets))


def code_table(words: Iterable[Word]) -> NDArray[np.uint32]:
    """One row a word: the stem's hash, then the sub-word buckets."""
    packed = b"".join([word.codes for word in words])
    return np.frombuffer(packed, np.uint32).reshape(-1, 1 + SUBWORDS_PER_WORD)


def _fold(token: str) -> str:
    if token.isascii():
        return token.lower()
    letters = unicodedata.normalize("NFKD", token).casefold()
    return "".join(c for c in letters if not (unicodedata.combining(c) or c.isspace())) or token


def _stem(form: str) -> str:
    if len(form) <= 2:  # Porter would make "OS" and "O" one word
        return form
    with _porter_lock:
        return str(_porter.stemWord(form))


def _hash(text: str) -> int:
    return crc32(text.encode())
