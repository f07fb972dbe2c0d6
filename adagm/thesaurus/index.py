"""A thesaurus, ready to give a document its subjects."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from adagm.ranking.mentions import Mention, spans_of
from adagm.ranking.ranker import Candidates
from adagm.results import Subject


@dataclass(frozen=True)
class Thesaurus:
    terms: list[tuple[str | None, str]]
    languages: list[str] = field(default_factory=lambda: ["en"])
    records: int = 0

    def __len__(self) -> int:
        return len(self.terms)

    def subjects(
        self, ranked: Sequence[Candidates], language: str, top_k: int | None, least: float | None
    ) -> tuple[Subject, ...]:
        found, windows = [], [each.window for each in ranked]
        for uri, label in self.terms if windows else ():
            key = windows[0].analyser.key(label)
            if mentions := [Mention(w, *place) for w in windows for place in w.locate(key)]:
                score = len(mentions) / (len(mentions) + 1)
                found += [Subject(uri, label, None, score, spans_of(mentions))] * (
                    score >= (least or 0)
                )
        return tuple(sorted(found, key=lambda subject: -subject.score)[:top_k])
