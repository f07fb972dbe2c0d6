"""The acronyms that a document has beside their long forms."""

from collections.abc import Iterable, Iterator, Sequence

from adagm.ranking.wanted import key_of
from adagm.text.tokens import Word
from adagm.text.windows import Window

_LONGEST = 10
_LEAST_UNDEFINED = 3
"""Two initials are too often a coincidence."""


def other_names(windows: Sequence[Window], phrases: Iterable[Sequence[Word]]) -> dict[str, str]:
    """By key, both ways: those that brackets define, and the initials of these `phrases`."""
    pairs = [pair for window in windows for pair in _defined(window)]
    for words in phrases:
        if len(words) >= _LEAST_UNDEFINED:
            initials = "".join([word.form[0] for word in words if not word.is_stop])
            for window in windows if len(initials) >= _LEAST_UNDEFINED else ():
                found = (window.tokens.words[start] for start in window.find(f" {initials} "))
                pairs += [([word], words) for word in found if _is_acronym([word])][:1]
    names: dict[str, str] = {}
    for short, long in pairs:
        if (keys := (key_of(short), key_of(long)))[0] not in names and keys[1] not in names:
            names.update((keys, keys[::-1]))
    return names


def _defined(window: Window) -> Iterator[tuple[Sequence[Word], Sequence[Word]]]:
    words = window.tokens.words
    for bracket in window.find(" ( "):
        inside = _leading_words(words[bracket + 1 : bracket + _LONGEST])
        after = words[bracket + 1 + len(inside) :][:1]
        if not (inside and after and after[0].form in (")", ",", ";")):
            continue
        before = _leading_words(words[max(bracket - _LONGEST, 0) : bracket][::-1])[::-1]
        if len(inside) < 3 and _is_acronym(inside):
            if long := _long_form(inside, before):
                yield inside, long
        elif before and _is_acronym(before[-1:]) and _long_form(before[-1:], inside) == inside:
            yield before[-1:], inside


def _leading_words(tokens: Sequence[Word]) -> Sequence[Word]:
    return tokens[: next((i for i, token in enumerate(tokens) if not token.is_word), len(tokens))]


def _is_acronym(words: Sequence[Word]) -> bool:
    written = "".join([word.written for word in words])
    return len(written) <= _LONGEST and sum(map(str.isupper, written)) >= max(len(written) / 2, 2)


def _long_form(short: Sequence[Word], before: Sequence[Word]) -> Sequence[Word]:
    """The fewest last words that have its letters in order, and begin on its first.

    This is the rule of Schwartz and Hearst (2003).
    """
    letters = "".join([word.written for word in short]).removesuffix("s").lower()
    for start in range(len(before) - 1, max(len(before) - len(letters) - 4, -1), -1):
        text = " ".join([word.written for word in before[start:]]).lower()
        rest = iter(text)
        fits = text[0] == letters[0] and not before[start].is_stop and len(text) > len(letters) + 2
        if fits and all(letter in rest for letter in letters):
            return before[start:]
    return ()
