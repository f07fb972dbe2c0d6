"""Merging the windows' phrases into one list, and cutting it."""

import math
import re
from collections.abc import Iterable, Sequence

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
_JOINERS = re.compile(r"[\s\-/–']")


class Tally:
    """The phrases of a document so far."""

    def __init__(self, plan: Plan, lexicon: Lexicon) -> None:
        self._plan, self._lexicon = plan, lexicon
        self._findings: dict[Stems | int, Finding] = {}
        self._windows: list[list[Finding]] = []

    def add(self, candidates: Sequence[Candidate]) -> None:
        """Take in one window's scored candidates."""
        plan = self._plan
        self._windows.append([])
        if not plan.options.raw:
            candidates = sorted(candidates, key=lambda candidate: -candidate.score)
        best_present = next((candidate for candidate in candidates if candidate.starts), None)
        for rank, candidate in enumerate(candidates):
            cut = plan.cuts.present if candidate.starts else plan.cuts.absent
            if candidate.score < cut and not (plan.own_cuts and candidate is best_present):
                continue
            name = rank if plan.options.raw else candidate.stems  # raw lists keep their duplicates
            if name not in self._findings:
                usual = self._lexicon.phrasebook.spellings[candidate.entry]
                usual = usual or " ".join([word.form for word in candidate.words])
                self._findings[name] = Finding(candidate.stems, usual)
            self._findings[name].add(candidate)
            self._windows[-1].append(self._findings[name])

    def shortlist(self) -> list[Finding]:
        """The findings worth locating, in the order in which they claim a place."""
        plan, options, several = self._plan, self._plan.options, len(self._windows) > 1
        if options.raw:
            findings = list(self._findings.values())
        elif plan.own_cuts and several:
            findings = self._drafted()
        else:
            findings = sorted(self._findings.values(), key=lambda finding: -finding.score)
        if plan.excluded:
            findings = [finding for finding in findings if finding.key not in plan.excluded]
        # What is absent from its own window may yet be found in another.
        if options.include == "absent" or (options.include == "present" and not several):
            findings = [f for f in findings if f.copied == (options.include == "present")]
        return findings[: 3 * self._limit() + 20]

    def _drafted(self) -> list[Finding]:
        """In rounds, each window adds its best phrase not yet taken, so no topic is crowded out."""
        rounds: dict[Finding, int] = {}
        windows = [iter(window) for window in self._windows]
        for number in range(max(map(len, self._windows))):
            for window in windows:
                if pick := next((finding for finding in window if finding not in rounds), None):
                    rounds[pick] = number
        return sorted(rounds, key=lambda finding: (rounds[finding], -finding.score))

    def select(self, located: Sequence[Finding]) -> list[Keyphrase]:
        plan, options = self._plan, self._plan.options
        if options.raw:
            phrases = [finding.keyphrase() for finding in located]
        else:
            phrases = _distinct([f.keyphrase() for f in located if f.spellings or not f.spans])
        if plan.own_cuts:
            phrases = self._fitting(phrases)
        if options.include != "all":
            phrases = [
                phrase for phrase in phrases if phrase.present == (options.include == "present")
            ]
        phrases = phrases[: self._limit()]
        return phrases if options.raw else sorted(phrases, key=lambda phrase: -phrase.score)

    def _fitting(self, phrases: list[Keyphrase]) -> list[Keyphrase]:
        """Text with a term gets an answer, and text with few gets no more guesses than terms."""
        present = [phrase for phrase in phrases if phrase.present]
        present = [p for p in present if p.score >= self._plan.cuts.present] or present[:1]
        absent = [phrase for phrase in phrases if not phrase.present][: len(present)]
        kept = {phrase.key for phrase in present + absent}
        return [phrase for phrase in phrases if phrase.key in kept]

    def _limit(self) -> int:
        if self._plan.own_cuts and len(self._windows) > 1:
            return min(round(4 + 5 * math.sqrt(len(self._windows))), _LONGEST_DEFAULT_LIST)
        return self._plan.options.top_k or MAX_PHRASES


def _distinct(phrases: Sequence[Keyphrase]) -> list[Keyphrase]:
    """Drop respellings ("e-mail", "email") and absent reshuffles. Present phrases win."""
    taken: set[object] = set()
    kept = set()
    for phrase in sorted(phrases, key=lambda phrase: not phrase.present):
        letters, words = _squashed(phrase.text), _content(phrase.key.split())
        if letters not in taken and (phrase.present or words not in taken):
            taken |= {letters, words}
            kept.add(phrase.key)
    return [phrase for phrase in phrases if phrase.key in kept]


def _squashed(text: str) -> str:
    return (
        _JOINERS.sub("", text.lower())
        .replace("z", "s")
        .replace("our", "or")
        .replace("ll", "l")
        .removesuffix("s")
    )


def _content(stems: Iterable[str]) -> frozenset[str]:
    return frozenset(stems) - _STOP_STEMS


_STOP_STEMS = frozenset(map(phrase_key, STOP_WORDS)) - {"us", "a", "i"}
