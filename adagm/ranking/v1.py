"""The list of a bundle of text version 1, whose keys are stems. Frozen, as that version is."""

import re
from collections.abc import Sequence
from itertools import islice

from adagm.ranking.mentions import Mention, is_modifier, spellings
from adagm.ranking.phrases import Phrase, default_length, drafted, merge_windows
from adagm.ranking.selection import Search
from adagm.ranking.wanted import Found, Wanted
from adagm.results import Keyphrase
from adagm.text.v1.english import STOP_WORDS
from adagm.text.v1.words import porter

_STOP_STEMS = frozenset(map(porter, STOP_WORDS)) - {"us", "a", "i"}  # "use", vitamin A, type I
_PLURAL = re.compile(r"(?:ies|es|[sye])\b")
_JOINERS = re.compile(r"[\s\-/–']")


def select(searches: Sequence[Search], wanted: Wanted) -> list[Keyphrase]:
    [(_, windows)] = searches
    phrases, limit = merge_windows(windows), wanted.limit
    several, whole = len(windows) > 1, [each.window for each in windows]
    allowed = [p for p in phrases if wanted.allows(p.stems.strip(), p.first.words)]
    shortlist = [phrase for phrase in allowed if phrase.score >= wanted.cuts[phrase.copied]]
    if wanted.own_cuts and several:
        shortlist, limit = drafted(shortlist, windows), default_length(len(windows))
    if wanted.own_cuts and not any(phrase.copied for phrase in shortlist):
        shortlist += islice((phrase for phrase in allowed if phrase.copied), 1)
    if True not in wanted.kinds or not several:  # else a guess may yet turn up in another window
        shortlist = [phrase for phrase in shortlist if phrase.copied in wanted.kinds]

    found: list[Found] = []
    for phrase in shortlist[: 3 * limit + 20]:
        mentions, listed = phrase.mentions(whole), phrase.first.entry > 0
        text = spelling(mentions, phrase.usual, listed)
        # A guess that does turn up has to meet the standards of a present phrase.
        passes = phrase.copied or phrase.score >= wanted.cuts[True]
        if not mentions or (text and passes and not is_modifier(text, phrase.usual, listed)):
            keyphrase = phrase.keyphrase(text or phrase.usual, phrase.stems.strip(), mentions)
            new = Found(keyphrase, phrase.first.words)
            found += [new] * (wanted.nested or not any(map(new.nests_with, found)))
    answer = _distinct([each.keyphrase for each in found])
    if wanted.own_cuts:
        answer = _trimmed(answer, phrases, wanted.cuts[True])
    answer = [phrase for phrase in answer if phrase.present in wanted.kinds][:limit]
    return sorted(answer, key=lambda phrase: -phrase.score)


def spelling(mentions: Sequence[Mention], usual: str, listed: bool) -> str | None:
    """Those nearest the `usual` one, and of them the most trusted.

    One stem covers "optimization", "optimizing" and "optimal"; authors list the first.
    """
    trusts: dict[str, float] = {}
    for text, trust in spellings(mentions, listed):
        trusts[text] = trusts.get(text, 0) + trust
    if len(trusts) < 2:
        return next(iter(trusts), None)
    usual = _uninflected(usual)
    return max(trusts, key=lambda text: (_uninflected(text) == usual, trusts[text]))


def _uninflected(phrase: str) -> str:
    return _PLURAL.sub("", phrase.lower().replace("-", " "))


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
