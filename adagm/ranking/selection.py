"""Merging the windows' phrases into one list, and cutting it."""

import math
import re
from collections.abc import Sequence
from itertools import islice

from adagm.options import MAX_PHRASES
from adagm.plan import Plan
from adagm.ranking.candidates import Candidate
from adagm.ranking.findings import Finding
from adagm.ranking.occurrences import Stems
from adagm.results import Keyphrase
from adagm.text.english import STOP_WORDS
from adagm.text.lexicon import Lexicon
from adagm.text.tokens import phrase_key

_LONGEST_DEFAULT_LIST = 40
_STOP_STEMS = frozenset(map(phrase_key, STOP_WORDS)) - {"us", "a", "i"}  # "use", vitamin A, type I
_JOINERS = re.compile(r"[\s\-/–']")


class Tally:
    """The phrases of a document so far."""

    def __init__(self, plan: Plan, lexicon: Lexicon) -> None:
        self._plan, self._lexicon = plan, lexicon
        self._findings: dict[Stems | int, Finding] = {}
        self._windows: list[list[Finding]] = []

    def add(self, candidates: Sequence[Candidate]) -> None:
        """Take in one window's scored candidates."""
        raw, window = self._plan.options.raw, []
        if not raw:
            candidates = sorted(candidates, key=lambda candidate: -candidate.score)
        for rank, candidate in enumerate(candidates):
            name = rank if raw else candidate.stems  # raw lists keep their duplicates
            if name not in self._findings:
                usual = self._lexicon.phrasebook.spellings[candidate.entry]
                usual = usual or " ".join([word.form for word in candidate.words])
                self._findings[name] = Finding(candidate.stems, usual, candidate.entry > 0)
            self._findings[name].add(candidate)
            window.append(self._findings[name])
        self._windows.append(window)

    def shortlist(self) -> list[Finding]:
        """The findings worth locating, in the order in which they claim a place."""
        plan, options, several = self._plan, self._plan.options, len(self._windows) > 1
        ranked = [f for f in self._findings.values() if not plan.excludes(f.stems)]
        if not options.raw:
            ranked.sort(key=lambda finding: -finding.score)
        findings = [finding for finding in ranked if self._passes(finding, finding.copied)]
        if plan.own_cuts and several:
            findings = self._drafted(set(findings))
        if plan.own_cuts and not any(finding.copied for finding in findings):
            findings += islice((finding for finding in ranked if finding.copied), 1)
        # What is absent from its own window may yet be found in another.
        if options.include == "absent" or (options.include == "present" and not several):
            findings = [f for f in findings if f.copied == (options.include == "present")]
        return findings[: 3 * self._limit() + 20]

    def select(self, located: Sequence[Finding]) -> list[Keyphrase]:
        """The answer, once the shortlist has been looked for in every window."""
        plan, options = self._plan, self._plan.options
        if options.raw:
            phrases = [finding.keyphrase() for finding in located]
        else:
            phrases = _distinct(
                [finding.keyphrase() for finding in located if self._holds(finding)]
            )
        if plan.own_cuts:
            phrases = self._trimmed(phrases)
        if options.include != "all":
            phrases = [p for p in phrases if p.present == (options.include == "present")]
        phrases = phrases[: self._limit()]
        return phrases if options.raw else sorted(phrases, key=lambda phrase: -phrase.score)

    def _trimmed(self, phrases: list[Keyphrase]) -> list[Keyphrase]:
        """A default answer has no fragments, and no more weak guesses than the text has terms."""
        copied = [finding for finding in self._findings.values() if finding.copied]
        terms = sum(self._passes(finding, True) for finding in copied) or len(copied[:1])
        guesses = [p.key for p in phrases if not p.present and p.score < self._plan.cuts.present]
        return [p for p in phrases if p.key not in guesses[terms:] and not _is_fragment(p, phrases)]

    def _passes(self, finding: Finding, present: bool) -> bool:
        return finding.score >= (self._plan.cuts.present if present else self._plan.cuts.absent)

    def _holds(self, finding: Finding) -> bool:
        """A guess that turns up in another window has to meet the standards of a present phrase."""
        if not finding.spans:
            return True
        is_term = bool(finding.spellings) and not finding.is_only_a_modifier()
        return is_term and (finding.copied or self._passes(finding, True))

    def _drafted(self, eligible: set[Finding]) -> list[Finding]:
        """In rounds, each window adds its best phrase not yet taken, so no topic is crowded out."""
        rounds: dict[Finding, int] = {}
        windows = [filter(eligible.__contains__, window) for window in self._windows]
        for number in range(max(map(len, self._windows))):
            for window in windows:
                if pick := next((finding for finding in window if finding not in rounds), None):
                    rounds[pick] = number
        return sorted(rounds, key=lambda finding: (rounds[finding], -finding.score))

    def _limit(self) -> int:
        if self._plan.own_cuts and len(self._windows) > 1:
            return min(round(4 + 5 * math.sqrt(len(self._windows))), _LONGEST_DEFAULT_LIST)
        return self._plan.options.top_k or MAX_PHRASES


def _distinct(phrases: Sequence[Keyphrase]) -> list[Keyphrase]:
    """Drop respellings ("e-mail", "email") and absent reshuffles. Present phrases win."""
    taken: set[object] = set()
    kept = set()
    for phrase in sorted(phrases, key=lambda phrase: not phrase.present):
        letters, words = _squashed(phrase.text), frozenset(phrase.key.split()) - _STOP_STEMS
        if letters not in taken and (phrase.present or words not in taken):
            taken |= {letters, words, _squashed(phrase.text.partition(".")[0])}  # "Web 2" of 2.0
            kept.add(phrase.key)
    return [phrase for phrase in phrases if phrase.key in kept]


def _is_fragment(phrase: Keyphrase, others: Sequence[Keyphrase]) -> bool:
    """Whether it only ever stands inside a phrase that scores higher."""
    return any(
        other.occurrences == phrase.occurrences > 0
        and other.score > phrase.score
        and f" {phrase.key} " in f" {other.key} "
        for other in others
    )


def _squashed(text: str) -> str:
    """Alike for spellings that differ in joiners, a plural, or the side of the Atlantic."""
    letters = _JOINERS.sub("", text.lower()).removesuffix("s")
    return letters.replace("z", "s").replace("our", "or").replace("ll", "l")
