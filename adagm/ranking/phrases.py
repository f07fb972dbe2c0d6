"""A phrase over a whole document: its score, its places and its spelling."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from adagm.ranking.candidates import Candidate
from adagm.ranking.ranker import Candidates
from adagm.results import Keyphrase, Span
from adagm.text.tokens import POSSESSIVE
from adagm.text.windows import Window

MAX_SPANS = 100
_WINDOWS_COUNTED = 12
_MODIFIER = re.compile(r"(?:al|ed|ous|ly|ive|able)$")
_PARTICIPLE = re.compile(r"[a-z]{3}[^e\W]ed$")
_PLURAL = re.compile(r"(?:ies|es|[sye])\b")


class Phrase(NamedTuple):
    key: str
    score: float
    best_prob: float
    copied: bool
    """It stands in a window that proposed it."""
    first: Candidate


def merge_windows(windows: Iterable[Candidates]) -> list[Phrase]:
    """Best first."""
    phrases: dict[str, Phrase] = {}
    repeated: dict[str, list[float]] = {}
    for window in windows:
        for new in map(as_phrase, window.phrases, window.scores):
            old = phrases.setdefault(new.key, new)
            if old is not new:
                repeated.setdefault(new.key, [old.score]).append(new.score)
                best_prob = max(old.best_prob, new.best_prob)
                phrases[new.key] = old._replace(
                    best_prob=best_prob, copied=old.copied or new.copied
                )
    for key, scores in repeated.items():
        # Windows of one document are far from independent, so each further one counts less.
        best = enumerate(sorted(scores, reverse=True)[:_WINDOWS_COUNTED], 1)
        misses = [1 - score / place**1.5 for place, score in best]
        phrases[key] = phrases[key]._replace(score=1 - math.prod(misses))
    return sorted(phrases.values(), key=lambda phrase: -phrase.score)


def as_phrase(candidate: Candidate, score: float) -> Phrase:
    return Phrase(
        candidate.stems[1:-1], score, candidate.best_prob, bool(candidate.starts), candidate
    )


def locate(phrase: Phrase, windows: Sequence[Window]) -> tuple[Keyphrase, bool]:
    """Also tells whether the document has it as a whole term, and no mere modifier."""
    occurrences, spans, votes = 0, list[Span](), dict[str, float]()
    size, listed = len(phrase.first.words), phrase.first.entry > 0
    for window in windows:
        tokens, title_length = window.tokens, window.title_length
        for start in window.find(phrase.first.stems) if len(windows) > 1 else phrase.first.starts:
            end = start + size
            if start < title_length < end:
                continue
            occurrences += 1
            if occurrences <= MAX_SPANS:
                place = tokens.starts[start], tokens.ends[end - 1]
                spans.append(Span("title" if start < title_length else "text", *place))
            elif votes:
                continue
            if window.analyser.is_term(tokens, start, end, listed):
                # Headings and the starts of sentences have capitals that are not the phrase's own.
                vote = (
                    0.001 if start < title_length else 0.03 if tokens.opens_sentence(start) else 1
                )
                spelling = tokens.spell(start, end)
                votes[spelling] = votes.get(spelling, 0) + vote
    usual = phrase.first.usual or " ".join([word.form for word in phrase.first.words])
    text = _spelling(votes, usual)
    score, log_prob = round(phrase.score, 6), round(math.log(phrase.best_prob), 6)
    found = Keyphrase(text, phrase.key, score, log_prob, bool(spans), occurrences, tuple(spans))
    return found, bool(votes) and not _is_modifier(text.lower(), usual.lower(), listed)


def _spelling(votes: dict[str, float], usual: str) -> str:
    """Of the document's spellings, those nearest the usual one, and of them the best voted.

    One stem covers "optimization", "optimizing" and "optimal"; authors list the first.
    """
    plain: dict[str, float] = {}
    for spelling, vote in votes.items():
        spelling = POSSESSIVE.sub("", spelling) if "'" in spelling else spelling
        plain[spelling] = plain.get(spelling, 0) + vote
    if len(plain) < 2:
        return next(iter(plain), usual)
    usual = _uninflected(usual)
    return max(plain, key=lambda spelling: (_uninflected(spelling) == usual, plain[spelling]))


def _is_modifier(spelling: str, usual: str, listed: bool) -> bool:
    """The text has "optimal" or "sputtered" where authors would list a noun that it lacks."""
    if not listed:
        return spelling.endswith("ed") and bool(_PARTICIPLE.search(spelling))
    same_ending = usual.endswith((spelling[-3:], f"{spelling[-3:]}s"))
    return not same_ending and bool(_MODIFIER.search(spelling))


def _uninflected(phrase: str) -> str:
    return _PLURAL.sub("", phrase.lower().replace("-", " "))
