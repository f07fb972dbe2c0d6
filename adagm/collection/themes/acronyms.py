"""Acronyms for phrases that come without aliases: those in a table, or from an older bundle."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from adagm.collection.themes.documents import Phrase

_BRACKETED = re.compile(r"[(（](\w{2,10})[)）]")
_WORD = re.compile(r"\w+")
_LONGEST_MINOR_WORD = 3


def is_acronym(text: str) -> bool:
    """Whether it is written like one: "IoT" and "SVMs" are, "Cat" is not."""
    return " " not in text and 2 * sum(map(str.isupper, text)) > max(len(text) - 1, 2)


def with_acronyms(phrases: Sequence[Phrase], text: str) -> list[Phrase]:
    """One document's phrases, with each acronym among its long form's aliases."""
    listed = [phrase.text for phrase in phrases if is_acronym(phrase.text)]
    bracketed = [
        (match[1], text[max(match.start() - 100, 0) : match.start()].casefold().rstrip(" s"))
        for match in _BRACKETED.finditer(text)
        if is_acronym(match[1])
    ]
    if not listed and not bracketed:
        return list(phrases)

    def acronyms_of(phrase: str) -> Iterator[str]:
        for acronym, before in bracketed:
            if before.endswith(phrase.rstrip("s")) and _is_drawn_from(_letters(acronym), phrase):
                yield acronym
        yield from (acronym for acronym in listed if _letters(acronym) in _initials(phrase))

    def completed(phrase: Phrase) -> Phrase:
        acronym = None if phrase.aliases else next(acronyms_of(phrase.text.casefold()), None)
        return replace(phrase, aliases=(acronym,)) if acronym else phrase

    phrases = list(map(completed, phrases))
    aliases = {alias for phrase in phrases for alias in phrase.aliases}
    return [phrase for phrase in phrases if phrase.aliases or phrase.text not in aliases]


def _letters(acronym: str) -> str:
    return acronym.removesuffix("s").casefold()


def _initials(phrase: str) -> tuple[str, str]:
    """With and without words such as "of"."""
    words = _WORD.findall(phrase)
    main = [word for word in words if len(word) > _LONGEST_MINOR_WORD]
    return "".join(word[0] for word in words), "".join(word[0] for word in main)


def _is_drawn_from(letters: str, phrase: str) -> bool:
    """Schwartz and Hearst's test, enough for what a text defines: EEG, or VANET."""
    if len(letters) < 3:  # two letters are found in almost any word
        return letters in _initials(phrase)
    rest = iter(phrase[1:])
    return phrase[:1] == letters[0] and letters != phrase and all(c in rest for c in letters[1:])
