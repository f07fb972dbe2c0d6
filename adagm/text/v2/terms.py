"""Whether a run of tokens is a term that a person would keep."""

import re
from collections.abc import Sequence
from itertools import pairwise

from adagm.text.tokens import Tokens, Word
from adagm.text.v1 import terms
from adagm.text.v2.languages import ENGLISH, Language

_UNSPACED_FROM = "\u0e00"
_YEAR = re.compile(r"(?:19|20)\d\d[a-z]?")
_CITATION_TOKENS = 8


def is_term(language: Language, tokens: Tokens, start: int, end: int, listed: bool) -> bool:
    """Version 1's test, and more: no date, filler, numeral, label, or cited author."""
    words = tokens.words
    first, last = words[start], words[end - 1]
    if not terms.is_term(tokens, start, end, listed, _is_bound):
        # Lists of stop words have some nouns, such as the Russian for "peace".
        excused = listed and language.code != ENGLISH and (first.is_stop or last.is_stop)
        return excused and end - start > 1 and _stands_free(tokens, start, end)
    if language.code == "tr" and _is_ending(tokens, start):
        return False
    if language.code == "ko" and _is_cut_short(tokens, end):
        return False
    if last.written.lower() in language.dates and (end - start == 1 or words[end - 2].is_stop):
        return False
    if end - start == 1:
        lower = last.written.lower()
        says_little = lower in language.fillers or lower in language.numerals
        if says_little and not listed and not last.written.isupper():
            return False
        if last.written.istitle() and _is_label(tokens, start):
            return False
    return not (last.written.istitle() and _is_cited(words[end : end + _CITATION_TOKENS]))


def _is_bound(tokens: Tokens, index: int) -> bool:
    """Neither an article's apostrophe binds, nor the lack of a space in a script that has none."""
    if not 0 < index < len(tokens.gaps) or (gap := tokens.gaps[index]) in (" ", "'"):
        return False
    if (
        not gap
        and max(tokens.words[index - 1].form[-1], tokens.words[index].form) >= _UNSPACED_FROM
    ):
        return False
    return terms.is_bound(tokens, index)


def _stands_free(tokens: Tokens, start: int, end: int) -> bool:
    whole = all(word.is_word for word in tokens.words[start:end])
    return whole and not (_is_bound(tokens, start) or _is_bound(tokens, end))


def _is_ending(tokens: Tokens, index: int) -> bool:
    """As the "nin" of "Türkiye'nin"."""
    is_joined = index > 1 and not any(tokens.gaps[index - 1 : index + 1])
    return is_joined and tokens.words[index - 1].written == "'"


def _is_cut_short(tokens: Tokens, end: int) -> bool:
    """What passed for a particle belongs to the noun, since elsewhere a particle follows it."""
    if end == len(tokens) or tokens.gaps[end]:
        return False
    whole = tokens.words[end - 1].written + tokens.words[end].written
    return any(word.written == whole for word in tokens.words)


def _is_label(tokens: Tokens, index: int) -> bool:
    """As in "Methods: we", "Table 3" and "Fig. 2"."""
    first, second = [*(word.form for word in tokens.words[index + 1 : index + 3]), "", ""][:2]
    if first == ":":
        return index > 0 and tokens.opens_sentence(index)
    if first == ".":
        return len(tokens.words[index].form) <= 3 and second.isdigit()
    return first.isdigit() and len(first) == 1


def _is_cited(following: Sequence[Word]) -> bool:
    """Only further names stand before an "et al." or a year in brackets."""
    for word, after in pairwise(following):
        if (word.form, after.form) == ("et", "al") or (
            word.form == "(" and _YEAR.fullmatch(after.form)
        ):
            return True
        if not (word.written.istitle() or word.form in ("and", "&", ",")):
            break
    return False
