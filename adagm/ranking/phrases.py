"""The windows' candidates as one list for the document."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from adagm.ranking.candidates import Candidate
from adagm.ranking.mentions import Mention, spans_of
from adagm.ranking.ranker import Candidates
from adagm.results import Keyphrase
from adagm.text.windows import Window

_WINDOWS_COUNTED = 12
_LONGEST_DEFAULT_LIST = 40


class Phrase(NamedTuple):
    stems: str
    score: float
    best_prob: float
    copied: bool
    """It stands in a window that proposed it."""
    first: Candidate
    key: str = ""
    """Once it is settled which of the document's words the stems stand for."""

    @classmethod
    def of(cls, candidate: Candidate, score: float) -> "Phrase":
        return cls(candidate.stems, score, candidate.best_prob, bool(candidate.starts), candidate)

    @property
    def usual(self) -> str:
        """Its spelling outside this document."""
        return self.first.usual or " ".join([word.form for word in self.first.words])

    def mentions(self, windows: Sequence[Window]) -> list[Mention]:
        """Of its stems."""
        size = len(self.first.words)
        return [
            Mention(window, start, start + size)
            for window in windows
            for start in (window.find(self.stems) if len(windows) > 1 else self.first.starts)
            if window.holds(start, start + size)
        ]

    def keyphrase(
        self, text: str, key: str, mentions: Sequence[Mention], aliases: tuple[str, ...] = ()
    ) -> Keyphrase:
        score, log_prob = round(self.score, 6), round(math.log(self.best_prob), 6)
        count, spans = len(mentions), spans_of(mentions)
        return Keyphrase(text, key, score, log_prob, count > 0, count, spans, aliases)


def merge_windows(windows: Iterable[Candidates]) -> list[Phrase]:
    """Best first."""
    phrases: dict[str, Phrase] = {}
    repeated: dict[str, list[float]] = {}
    for window in windows:
        for new in map(Phrase.of, window.phrases, window.scores):
            old = phrases.setdefault(new.stems, new)
            if old is not new:
                repeated.setdefault(new.stems, [old.score]).append(new.score)
                best_prob = max(old.best_prob, new.best_prob)
                phrases[new.stems] = old._replace(
                    best_prob=best_prob, copied=old.copied or new.copied
                )
    for stems, scores in repeated.items():
        # Windows of one document are far from independent, so each further one counts less.
        best = enumerate(sorted(scores, reverse=True)[:_WINDOWS_COUNTED], 1)
        misses = [1 - score / place**1.5 for place, score in best]
        phrases[stems] = phrases[stems]._replace(score=1 - math.prod(misses))
    return sorted(phrases.values(), key=lambda phrase: -phrase.score)


def drafted(eligible: Iterable[Phrase], windows: Sequence[Candidates]) -> list[Phrase]:
    """In rounds, each window adds its best phrase not yet taken, so no topic is crowded out."""
    left, rounds = {phrase.stems: phrase for phrase in eligible}, []
    lists = [iter([phrase.stems for phrase in merge_windows([window])]) for window in windows]
    while left:
        picks = (next(filter(left.__contains__, each), None) for each in lists)
        rounds += sorted([left.pop(pick) for pick in picks if pick], key=lambda p: -p.score)
    return rounds


def default_length(windows: int) -> int:
    return min(round(4 + 5 * math.sqrt(windows)), _LONGEST_DEFAULT_LIST)
