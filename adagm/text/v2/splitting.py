"""Where words and lines end, in every script."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

from icu4py.breakers import WordBreaker

from adagm.text.v2 import korean
from adagm.text.v2.languages import Language
from adagm.text.v2.words import ADDRESS

_MARKS = "".join(c for c in map(chr, range(0x300, 0x1E00)) if unicodedata.category(c)[0] == "M")
_MARKS += "\u200c"  # the half space of Persian
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3々\u3400-\u9fff"  # Thai, Lao, Burmese, Khmer, Han
)
_KANA = "\u3041-\u309f", "\u30a1-\u30faー"
_LETTER = rf"[^\W_{_UNSPACED}{''.join(_KANA)}]"
_TITLES = "St|Ste|Mt|Ft|Dr|Mr|Mrs|Ms|Prof|Sen|Rep|Gov|Gen|Rev"
_AFTER_TITLE = "|".join(rf"(?<=\b{title})" for title in _TITLES.split("|"))
_TOKEN = rf"""(?![ ])(
      [a-zA-Z]{{1,47}}+(?=[ ][^'])                 # most words, without trying all that follows
    | (?=[!-~]{{1,64}}?[/@.]\S){ADDRESS}
    | %s                                           # the article of l'eau, or one of `_NOUNS`
    | (?:\d{{1,16}}(?:\.\d{{1,16}}){{1,8}}{_LETTER}{{0,16}}   # 2.0, 802.11n
        |{_LETTER}{{1,48}}(?:[{_MARKS}]{{1,4}}{_LETTER}{{0,16}}){{0,16}}  # vowel signs are no \w
        |(?<![^\s(])\.[A-Za-z]{{2,12}}\b           # .NET
      )(?:[+\#⁺⁻]{{1,3}}(?!{_LETTER})              # C++, C#, Na+
        |(?<=\b[A-Z])\*(?![^\W_])                  # A*
        |'(?!\d){_LETTER}{{1,24}}                  # Crohn's, couldn't
        |[ ]'s\b                                   # a possessive in tokenised corpora
        |(?<=[sS])'(?=[ ]\w)                       # students' views
      )?
    | [{_UNSPACED}]+ | [{_KANA[0]}]{{1,48}} | [{_KANA[1]}]{{1,48}}
    | <digit>
    | (?<=[a-z]{{3}})\.(?=[A-Z][a-z])              # a sentence end that lost its space
    | (?<![!-~])\.|\.(?![!-~ ])                    # one in a script without spaces
    | (?!(?<=[\w+\#{_MARKS}])[-/_&.–−・][^\W_]      # any other mark, but not those inside a term:
        |(?<=\d)[,:]\d                             # 2,4-D
        |(?<=(?<![\w°-])[A-Z])\.[ ][a-z]{{3}}      # E. coli, U.S. economy
        |(?:{_AFTER_TITLE})\.[ ][A-Z]  # St. Louis
        |(?:%s)'\w                                 # l'eau
      )\S
    )"""
_NOUNS = {"ko": korean.NOUN, "tr": rf"{_LETTER}{{2,48}}+(?='\w)"}
"""Without the ending that is written on to them, as in "İzmir'de"."""
_HAS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_FOREIGN_STOPS = re.compile("[。｡।॥۔։؟、،؛«»„「」『』]")
_PLAIN_STOPS = dict(zip("。｡।॥۔։؟、،؛«»„「」『』", '......?,,;"""""""', strict=True))
_WRAPPED_WIDTHS = range(36, 200)


class Splitter:
    def __init__(self, language: Language) -> None:
        elisions = language.elisions.split()
        after = "|".join(rf"(?<=\b(?i:{elision}))" for elision in elisions)
        article = rf"(?i:{'|'.join(elisions) or '(?!)'})(?='\w)"
        head = _NOUNS.get(language.code, article)
        self._token = re.compile(_TOKEN % (head, after or "(?!)"), re.VERBOSE)

    def split(self, text: str) -> list[str]:
        """Gap, token, gap, ..., token, gap. Punctuation comes back in its ASCII form."""
        if text.isascii():
            return self._token.split(text)
        parts = self._token.split(_FOREIGN_STOPS.sub(lambda stop: _PLAIN_STOPS[stop[0]], text))
        return list(_by_dictionary(parts)) if _HAS_UNSPACED.search(text) else parts


def _by_dictionary(parts: list[str]) -> Iterator[str]:
    """ICU finds the words of scripts that put no space between them."""
    for index, part in enumerate(parts):
        if index % 2 and len(part) > 2 and _HAS_UNSPACED.match(part):
            first, *others = list(WordBreaker(part, "und"))  # unpacking would rewind it
            yield first
            for word in others:
                yield from ("", word)
        else:
            yield part


def line_ends(text: str) -> Iterator[bool]:
    """For each line break, whether it ends a heading, list item or paragraph, or only wraps."""
    lines = [line.strip() for line in text.split("\n")]
    width = max(map(len, lines))
    for line, following in pairwise(lines):
        if not (line and following):
            yield True
        elif following[0].islower():
            yield width < _WRAPPED_WIDTHS.start and len(lines) > 2 and line[0].islower()
        else:
            is_full = len(line) + len(following.partition(" ")[0]) >= 0.85 * width
            yield not (is_full and width in _WRAPPED_WIDTHS)
