"""A token's folded form, stem and sub-word codes."""

import struct
import threading
import unicodedata
from zlib import crc32

import Stemmer

from adagm.text.tokens import POSSESSIVE, Word
from adagm.text.v1.english import STOP_WORDS

SUBWORD_BUCKETS = 4096
SUBWORDS_PER_WORD = 3

_porter = Stemmer.Stemmer("porter", 0)
_porter_lock = threading.Lock()  # a Snowball stemmer keeps state between calls


def analyse(token: str) -> Word:
    is_word = token.isalnum() or any(map(str.isalnum, token))
    form = fold(POSSESSIVE.sub("", token) if is_word and "'" in token else token)
    stem = porter(form)
    stem_hash = crc32(stem.encode())
    codes = struct.pack("=4I", stem_hash, *subword_buckets(token, form))
    return Word(token, form, stem, f"{stem} ", is_word, form in STOP_WORDS, stem_hash, codes)


def subword_buckets(token: str, form: str) -> list[int]:
    shape = f"{min(len(form), 12)} {form.isalpha()} {form.isdigit()} {token.lower() != form}"
    return [crc32(s.encode()) % SUBWORD_BUCKETS for s in (f"^{form[:4]}", f"{form[-3:]}$", shape)]


def fold(token: str) -> str:
    if token.isascii():
        return token.lower()
    letters = unicodedata.normalize("NFKD", token).casefold()
    return "".join(c for c in letters if not (unicodedata.combining(c) or c.isspace())) or token


def porter(form: str) -> str:
    if len(form) <= 2:  # Porter would make "OS" and "O" one word
        return form
    with _porter_lock:
        return str(_porter.stemWord(form))
