"""Runs the windows of many documents through the network together."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from adagm.decoding import DECODERS
from adagm.model import Model
from adagm.task import Job, Task

_TOKENS_PER_BEAM = 4
"""A batch holds at most one beam for this many tokens of its budget, which bounds its memory."""


@dataclass(frozen=True)
class Engine:
    model: Model
    batch_tokens: int
    """The most padded tokens in a batch. A window above it goes alone."""
    on_batch: Callable[[Sequence[Job]], None] | None = None

    def turn(self, tasks: Sequence[Task]) -> None:
        """Move each task on by one turn. A failure becomes the outcome of its own task alone."""
        self.run(job for task in tasks for job in task.jobs())
        for task in tasks:
            task.advance()

    def run(self, jobs: Iterable[Job]) -> None:
        for batch in self._batches(jobs):
            self._run_batch(batch)

    def _batches(self, jobs: Iterable[Job]) -> Iterator[list[Job]]:
        batch: list[Job] = []
        for job in sorted(jobs, key=lambda job: (job.plan.options.decoder, len(job.source.ids))):
            if batch and not self._may_join(job, batch):
                yield batch
                batch = []
            batch.append(job)
        if batch:
            yield batch

    def _may_join(self, longest: Job, batch: Sequence[Job]) -> bool:
        length = len(longest.source.ids)
        beams = max(job.plan.search.beam_size for job in (longest, *batch))
        padding = sum(length - len(job.source.ids) for job in batch)
        return (
            longest.plan.options.decoder == batch[0].plan.options.decoder
            and (len(batch) + 1) * max(length, beams * _TOKENS_PER_BEAM) <= self.batch_tokens
            and padding <= self.model.device.padding_tokens
        )

    def _run_batch(self, batch: Sequence[Job]) -> None:
        started = time.perf_counter()
        try:
            encoded = self.model.network.encode([job.source for job in batch])
            decoded = DECODERS[batch[0].plan.options.decoder](
                encoded, [job.plan.search for job in batch]
            )
        except Exception as error:
            if len(batch) == 1:
                batch[0].error = error
            else:  # find the culprit, and spare the others
                for job in batch:
                    self._run_batch([job])
            return
        seconds = time.perf_counter() - started
        for job, outcome in zip(batch, decoded, strict=True):
            job.decoded, job.batch_size, job.seconds = outcome, len(batch), seconds
        if self.on_batch:
            self.on_batch(batch)
