"""What is known of one phrase over a whole document: its score, its places and its spelling."""

import math
import re
from bisect import insort
from dataclasses import dataclass, field
from operator import neg

from adagm.ranking.candidates import Candidate
from adagm.ranking.occurrences import Occurrences, Stems
from adagm.results import Keyphrase, Span
from adagm.text.tokens import SENTENCE_ENDS
from adagm.text.words import POSSESSIVE

MAX_SPANS = 100
_WINDOWS_COUNTED = 12
_MODIFIER = re.compile(r"(?:al|ed|ous|ly|ive|able)$")
_PARTICIPLE = re.compile(r"[a-z]{3}[^e\W]ed$")
_PLURAL = re.compile(r"(?:ies|es|[sye])\b")


@dataclass(slots=True, eq=False)
class Finding:
    stems: Stems
    usual: str
    """Its spelling outside this document."""
    listed: bool
    """The phrasebook has it."""
    score: float = 0.0
    window_scores: list[float] = field(default_factory=list)
    best_prob: float = 0.0
    copied: bool = False
    """It stands in a window that proposed it."""
    occurrences: int = 0
    spans: list[Span] = field(default_factory=list)
    spellings: dict[str, float] = field(default_factory=dict)
    """Votes, from the places where it is a whole term."""

    def add(self, candidate: Candidate) -> None:
        insort(self.window_scores, candidate.score, key=neg)
        del self.window_scores[_WINDOWS_COUNTED:]
        # Windows of one document are far from independent, so each further one counts less.
        chances = [1 - score / place**1.5 for place, score in enumerate(self.window_scores, 1)]
        self.score = round(1 - math.prod(chances), 6)
        self.best_prob = max(self.best_prob, candidate.best_prob)
        self.copied |= bool(candidate.starts)

    @property
    def key(self) -> str:
        return " ".join(self.stems)

    def locate(self, found: Occurrences) -> None:
        """Note the occurrences in one window. Windows come in order."""
        tokens, title_length, size = found.tokens, found.window.title_length, len(self.stems)
        for start in found.find(self.stems):
            end = start + size
            if start < title_length < end:
                continue
            self.occurrences += 1
            if len(self.spans) < MAX_SPANS:
                self.spans.append(
                    Span(
                        "title" if start < title_length else "text",
                        tokens.starts[start],
                        tokens.ends[end - 1],
                    )
                )
            elif self.spellings:
                continue
            if found.is_term(start, end, self.listed):
                # Headings and the starts of sentences have capitals that are not the phrase's own.
                opens = start == 0 or tokens.written[start - 1] in SENTENCE_ENDS
                vote = (
                    0.001
                    if start < found.window.lead_length and title_length
                    else 0.03
                    if opens
                    else 1
                )
                spelling = POSSESSIVE.sub("", tokens.spell(start, end))
                self.spellings[spelling] = self.spellings.get(spelling, 0) + vote

    def keyphrase(self) -> Keyphrase:
        return Keyphrase(
            text=self._spelling(),
            key=self.key,
            score=self.score,
            log_prob=round(math.log(self.best_prob), 6),
            present=bool(self.spans),
            occurrences=self.occurrences,
            spans=tuple(self.spans),
        )

    def is_only_a_modifier(self) -> bool:
        """The text has "optimal" or "sputtered" where authors would list a noun that it lacks."""
        spelling, usual = self._spelling().lower(), self.usual.lower()
        if self.listed:
            return bool(_MODIFIER.search(spelling)) and not _same_ending(spelling, usual)
        return bool(_PARTICIPLE.search(spelling))

    def _spelling(self) -> str:
        """Of the document's spellings, those nearest the usual one, and of them the best voted.

        One key covers "optimization", "optimizing" and "optimal"; authors list the first.
        """
        usual = _uninflected(self.usual)

        def merit(spelling: str) -> tuple[bool, float]:
            return _uninflected(spelling) == usual, self.spellings[spelling]

        return max(self.spellings, key=merit, default=self.usual)


def _same_ending(spelling: str, usual: str) -> bool:
    return usual.endswith((spelling[-3:], f"{spelling[-3:]}s"))


def _uninflected(phrase: str) -> str:
    return _PLURAL.sub("", phrase.lower().replace("-", " "))
