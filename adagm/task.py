"""One document's way to its answer, in turns of bounded work."""

import time
from collections.abc import Generator, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from adagm.decoding.beams import Decoded
from adagm.errors import DocumentError
from adagm.model import Model
from adagm.plan import Plan
from adagm.ranking.candidates import merge_terms, resolve
from adagm.ranking.occurrences import Occurrences
from adagm.ranking.ranker import gather_evidence
from adagm.ranking.selection import Tally
from adagm.results import Document, Metrics, Notice, Result
from adagm.text.english import is_content, is_english
from adagm.text.source import Source
from adagm.text.windows import Window, read_windows

_WINDOWS_LOCATED_PER_TURN = 4
_UNSUPPORTED_LANGUAGE = Notice(
    "unsupported_language", "The text does not look English, and the model knows only English."
)
_TRUNCATED = Notice("truncated", "With raw=true only the first window of the document is read.")


@dataclass(slots=True)
class Job:
    """A window on its way through the network. The engine fills in the outcome."""

    source: Source
    plan: Plan
    decoded: Decoded = field(default_factory=Decoded)
    error: Exception | None = None
    batch_size: int = 0
    seconds: float = 0.0


class Task:
    """Run its `jobs`, `advance` it, and repeat until there is an `outcome`."""

    def __init__(self, document: Document, plan: Plan, model: Model) -> None:
        self.document, self.plan, self._model = document, plan, model
        self.outcome: Result | Exception | None = None
        if not any(part and not part.isspace() for part in (document.title, document.text)):
            self.outcome = DocumentError("the document is blank: give a text or a title")
        self._created = time.perf_counter()
        self._turns = self._work()
        self._jobs: Sequence[Job] | None = None
        self._tokens = self._foreign_tokens = self._windows = 0
        self._width = self._steps = self._batch_size = 0
        self._seconds = 0.0

    def jobs(self) -> Sequence[Job]:
        if self._jobs is None:
            self.advance()
        return self._jobs or ()

    def advance(self) -> None:
        if self.outcome is not None:
            return
        self._jobs = ()
        try:
            self._jobs = next(self._turns)
        except StopIteration as finished:
            self.outcome = finished.value
        except Exception as error:  # it is this document's alone; its owner decides what follows
            self.outcome = error

    def _work(self) -> Generator[Sequence[Job], None, Result]:
        queued = time.perf_counter() - self._created
        tally, raw = Tally(self.plan, self._model.lexicon), self.plan.options.raw
        windows, found = self._read(), None
        while group := list(islice(windows, 1 if raw else self._model.device.windows_per_turn)):
            telling = [window for window in group if self._survey(window)]
            jobs = [Job(self._model.lexicon.source(window), self.plan) for window in telling]
            yield jobs
            self._seconds += max([job.seconds for job in jobs], default=0.0)
            for window, job in zip(telling, jobs, strict=True):
                found = Occurrences(window)
                self._rank(job, found, tally)
            if raw:
                break

        findings = tally.shortlist()
        # Tokenising a long document again costs less than holding all of its tokens meanwhile.
        again = [found] if found and self._windows == 1 else map(Occurrences, self._read())
        for number, occurrences in enumerate(again if findings else (), 1):
            for finding in findings:
                finding.locate(occurrences)
            if number % _WINDOWS_LOCATED_PER_TURN == 0:
                yield ()

        warnings = [_UNSUPPORTED_LANGUAGE] * (2 * self._foreign_tokens > self._tokens)
        warnings += [_TRUNCATED] * (raw and next(windows, None) is not None)
        sizes = self._tokens, self._windows, self._width, self._steps, self._batch_size
        metrics = Metrics(*sizes, round(queued * 1000, 3), round(self._seconds * 1000, 3))
        return Result(tuple(tally.select(findings)), metrics, tuple(warnings), self._model.name)

    def _read(self) -> Iterator[Window]:
        return read_windows(
            self.document.title, self.document.text, self._model.lexicon.is_compound
        )

    def _survey(self, window: Window) -> bool:
        """Count the window in, and tell whether it has anything to say."""
        words = window.tokens.words
        self._windows += 1
        self._tokens += len(words)
        if not is_english(words, self._model.lexicon.knows):
            self._foreign_tokens += len(words)
        return any(map(is_content, words))

    def _rank(self, job: Job, found: Occurrences, tally: Tally) -> None:
        if job.error:
            raise job.error
        decoded, lexicon, raw = job.decoded, self._model.lexicon, self.plan.options.raw
        self._width, self._steps = max(self._width, decoded.width), max(self._steps, decoded.steps)
        self._batch_size = max(self._batch_size, job.batch_size)
        hypotheses = decoded.hypotheses[: decoded.listed] if raw else decoded.hypotheses
        candidates = resolve(hypotheses, job.source, found, lexicon)
        if not raw:
            candidates = merge_terms(candidates, found, lexicon)
        scores = self._model.ranker.scores(gather_evidence(candidates, found, lexicon.phrasebook))
        for candidate, score in zip(candidates, scores.tolist(), strict=True):
            candidate.score = score
        tally.add(candidates)
