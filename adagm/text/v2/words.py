"""A token's stem, key and marks in one language.

The stem is coarse, so that the model learns once for "optimal" and "optimization". The key folds
only inflection and spelling, and so tells a reader's words apart.
"""

import re
import struct
import threading
import unicodedata
from enum import IntFlag
from zlib import crc32

import Stemmer
from breame.spelling import get_american_spelling

from adagm.text.tokens import POSSESSIVE, Word
from adagm.text.v1.words import porter, subword_buckets
from adagm.text.v2 import korean
from adagm.text.v2.languages import ENGLISH, Language

ADDRESS = r"""(?:(?:https?|ftp)://|www\.|[\w.+-]{1,64}+@[\w-]++\.|(?:[a-z\d-]{1,40}+\.){1,4}(?:com|org|
    net|edu|gov|io)(?=/))[!#-'*-;=?-Z_a-z~]*(?<![.,;:!?'])"""
"""A URL or an e-mail address, which is one token and no word."""
_ADDRESS = re.compile(ADDRESS, re.VERBOSE)
_ACCENTS = re.compile("(?<=[a-zα-ωе])[\u0300-\u036f]+")  # in other scripts, marks make letters
_SILENT_ENDINGS = re.compile(r"(?<=\w\w[sxzo])e$|(?<=\w[cs]h)e$|(?<=\wi)e$|(?<=\w{4}s)is$")
_INITIALS = re.compile("[b-df-hj-np-tv-xz]{2,}[b-df-hj-np-rtv-xz]")
_HIRAGANA = re.compile("[\u3041-\u309f]{1,3}|[\u3041-\u309f]{6,}")
_LONGEST_ACRONYM = 4
_stemming = threading.Lock()  # a Snowball stemmer keeps state between calls


class Mark(IntFlag):
    """The last of a word's codes."""

    CAPITALISED = 1
    CAPITALS = 2
    MIXED_CASE = 4
    STOP = 8
    WORD = 16


_CASE = {True: Mark.CAPITALS.value, False: Mark.MIXED_CASE.value}


def analyse(language: "Morphology", shouted: bool, token: str) -> Word:
    """In `shouted` text, capitals tell nothing."""
    if len(token) > 6 and not token.isalnum() and _ADDRESS.fullmatch(token):
        return analyse(language, False, "§")._replace(written=token)
    is_word = token.isalnum() or any(map(str.isalnum, token))
    cased = POSSESSIVE.sub("", token) if is_word and "'" in token else token
    lower = cased.lower() if cased.isascii() else unicodedata.normalize("NFKC", cased).lower()
    case = 0 if shouted or cased.islower() else _case(cased)
    plain = lower.replace(" ", "").replace("\u200c", "").replace("i\u0307", "i")
    form, stem, key = language.fold(plain or token)
    if (
        cased[-1:] in "sS" and len(cased) > 2 and cased[:-1].isupper() and case
    ):  # LLMs is a plural, and AIDS is not
        is_acronym = cased[-1] == "S" and len(cased) <= _LONGEST_ACRONYM
        key = form if is_acronym else language.fold(form[:-1])[2] if cased[-1] == "s" else key
    is_stop = language.is_stop(lower)
    marks = case | Mark.STOP.value * is_stop | Mark.WORD.value * is_word
    stem_hash = crc32(stem.encode())
    codes = struct.pack("=5I", stem_hash, *subword_buckets(token, form), marks)
    # Keys run together, so that "Wi-Fi" is "WiFi". "1-2" is not "12".
    return Word(
        token, form, stem, key + " " * key[-1].isdigit(), is_word, is_stop, stem_hash, codes
    )


def _case(token: str) -> int:
    if token[1:] != token[1:].lower():
        return _CASE[token.isupper()]
    return Mark.CAPITALISED.value * token[:1].isupper()


class Morphology:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._stemmer = Stemmer.Stemmer(language.stemmer, 0) if language.stemmer else None

    def is_stop(self, lower: str) -> bool:
        if self._language.code == "ko" and korean.is_ending_or_verb(lower):
            return True
        return lower in self._language.stop_words or bool(_HIRAGANA.fullmatch(lower))

    def fold(self, lower: str) -> tuple[str, str, str]:
        """A word's form, stem and key."""
        form = _unaccented(lower)
        if self._language.code == ENGLISH:
            form = _american(form)
            return form, porter(form), self._singular(form)
        stem = _unaccented(self._stem(lower))
        if not self._language.inflections:
            return form, stem, stem
        return form, stem, stem + form[len(stem) :].rstrip(self._language.inflections)

    def _singular(self, form: str) -> str:
        """Alike for both numbers. The stemmer knows that "news" and "virus" are no plurals."""
        one = form.removesuffix("s")
        if form[-3:] != "sis" and (self._stem(form) == self._stem(one) or _INITIALS.fullmatch(one)):
            form = one
        return (
            f"{form[:-1]}i" if len(form) > 2 and form[-1] == "y" else _SILENT_ENDINGS.sub("", form)
        )

    def _stem(self, word: str) -> str:
        if self._stemmer is None or len(word) <= 2:
            return word
        with _stemming:
            return str(self._stemmer.stemWord(word)) or word


def _american(form: str) -> str:
    """A plural such as "analyses" or "gases" stays with its singular."""
    if form.endswith(("yses", "ases")):
        return form
    return str(get_american_spelling(form)).replace("isation", "ization")


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    letters = unicodedata.normalize("NFD", word.casefold())
    return unicodedata.normalize("NFC", _ACCENTS.sub("", letters))
