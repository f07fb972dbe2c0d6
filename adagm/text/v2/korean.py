"""Korean joins its particles to the noun, and Snowball has no stemmer for it.

As in Japanese, an ending is a token of its own, and a stop word.
"""

import re

_FINALS, _DOUBLE_S = 28, 20
"""Unicode lists each syllable with no final consonant, and then with each of the 27."""
_SYLLABLES = "".join(map(chr, range(0xAC00, 0xD7A4)))
_OPEN, _PAST = _SYLLABLES[::_FINALS], _SYLLABLES[_DOUBLE_S::_FINALS]
_ENDING = rf"""들?(?:                                   # the plural
      (?:에서|에게|에|으로|부터|까지|보다)[는도의]? | [은는을를]
    | (?<![주회])의                                      # not that of "-ism" or "meeting"
    | (?<=[{_OPEN}a-zA-Z\d])(?:가|와|(?<!도)로)          # after a vowel
    | (?<![{_OPEN}])[이과]                               # after a consonant
    | [하되](?:[는고여며면어기지]|[었였]다)              # those that make a verb of a noun
    | [한된]다[고는]? | [했됐이]다 | [합됩입]니다
)"""
NOUN = rf"[^\W_]{{2,24}}?(?={_ENDING}\b)"
"""Before its ending. One syllable alone could as well be the start of a longer word."""
_STOP = re.compile(rf"{_ENDING} | [가와로] | \w*[{_PAST}니]다", re.VERBOSE)


def is_ending_or_verb(token: str) -> bool:
    return bool(_STOP.fullmatch(token))
