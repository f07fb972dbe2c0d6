"""Merging the windows' phrases into one list, and cutting it."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from adagm.ranking.phrases import Phrase, as_phrase, locate, merge_windows
from adagm.ranking.ranker import Candidates
from adagm.results import Keyphrase
from adagm.text.v1.english import STOP_WORDS
from adagm.text.v1.words import porter

_LONGEST_DEFAULT_LIST = 40
_STOP_STEMS = frozenset(map(porter, STOP_WORDS)) - {"us", "a", "i"}  # "use", vitamin A, type I
_JOINERS = re.compile(r"[\s\-/–']")


class Selection(NamedTuple):
    limit: int
    cuts: tuple[float, float]
    """The least score of an absent phrase, and of a present one."""
    own_cuts: bool
    """The bundle's cuts are in force, so the list's length is ours to choose."""
    kinds: tuple[bool, ...]
    """The values of `present` that are wanted."""
    excluded: frozenset[str]


def select(windows: Sequence[Candidates], wanted: Selection) -> list[Keyphrase]:
    phrases, limit = merge_windows(windows), wanted.limit
    several, whole = len(windows) > 1, [each.window for each in windows]
    allowed = [phrase for phrase in phrases if phrase.key not in wanted.excluded]
    shortlist = [phrase for phrase in allowed if phrase.score >= wanted.cuts[phrase.copied]]
    if wanted.own_cuts and several:
        shortlist = _drafted(shortlist, windows)
        limit = min(round(4 + 5 * math.sqrt(len(windows))), _LONGEST_DEFAULT_LIST)
    if wanted.own_cuts and not any(phrase.copied for phrase in shortlist):
        shortlist += islice((phrase for phrase in allowed if phrase.copied), 1)
    if True not in wanted.kinds or not several:  # else a guess may yet turn up in another window
        shortlist = [phrase for phrase in shortlist if phrase.copied in wanted.kinds]

    answer = []
    for phrase in shortlist[: 3 * limit + 20]:
        found, is_term = locate(phrase, whole)
        # A guess that does turn up has to meet the standards of a present phrase.
        if not found.present or (is_term and (phrase.copied or phrase.score >= wanted.cuts[True])):
            answer.append(found)
    answer = _distinct(answer)
    if wanted.own_cuts:
        answer = _trimmed(answer, phrases, wanted.cuts[True])
    answer = [phrase for phrase in answer if phrase.present in wanted.kinds][:limit]
    return sorted(answer, key=lambda phrase: -phrase.score)


def in_own_order(window: Candidates, wanted: Selection) -> list[Keyphrase]:
    """Nothing is merged or judged: only what is not wanted is left out."""
    return [
        locate(phrase, [window.window])[0]
        for phrase in map(as_phrase, window.phrases, window.scores)
        if phrase.score >= wanted.cuts[phrase.copied]
        and phrase.copied in wanted.kinds
        and phrase.key not in wanted.excluded
    ][: wanted.limit]


def _drafted(eligible: Iterable[Phrase], windows: Sequence[Candidates]) -> list[Phrase]:
    """In rounds, each window adds its best phrase not yet taken, so no topic is crowded out."""
    left, rounds = {phrase.key: phrase for phrase in eligible}, []
    lists = [iter([phrase.key for phrase in merge_windows([window])]) for window in windows]
    while left:
        picks = (next(filter(left.__contains__, keys), None) for keys in lists)
        rounds += sorted([left.pop(key) for key in picks if key], key=lambda phrase: -phrase.score)
    return rounds


def _trimmed(answer: list[Keyphrase], phrases: Sequence[Phrase], cut: float) -> list[Keyphrase]:
    """A default answer has no fragments, and no more weak guesses than the text has terms."""
    copied = [phrase.score for phrase in phrases if phrase.copied]
    terms = sum([score >= cut for score in copied]) or len(copied[:1])
    guesses = [phrase.key for phrase in answer if not phrase.present and phrase.score < cut][terms:]
    return [p for p in answer if p.key not in guesses and not _is_fragment(p, answer)]


def _distinct(phrases: Sequence[Keyphrase]) -> list[Keyphrase]:
    """Drop respellings ("e-mail", "email") and absent reshuffles. Present phrases win."""
    taken: set[object] = set()
    kept = set()
    for phrase in sorted(phrases, key=lambda phrase: not phrase.present):
        letters, words = _squashed(phrase.text), frozenset(phrase.key.split()) - _STOP_STEMS
        if letters not in taken and (phrase.present or words not in taken):
            taken |= {letters, words}
            if "." in phrase.text:
                taken.add(_squashed(phrase.text.partition(".")[0]))  # "Web 2" of "Web 2.0"
            kept.add(phrase.key)
    return [phrase for phrase in phrases if phrase.key in kept]


def _is_fragment(phrase: Keyphrase, others: Sequence[Keyphrase]) -> bool:
    """Whether it only ever stands inside a phrase that scores higher."""
    return any(
        f" {phrase.key} " in f" {other.key} "
        for other in others
        if other.occurrences == phrase.occurrences > 0 and other.score > phrase.score
    )


def _squashed(text: str) -> str:
    """Alike for spellings that differ in joiners, a plural, or the side of the Atlantic."""
    letters = _JOINERS.sub("", text.lower()).removesuffix("s")
    return letters.replace("z", "s").replace("our", "or").replace("ll", "l")
