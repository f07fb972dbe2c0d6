"""The training loop. An update's randomness follows from its number, so a run resumes exactly."""

import math
import sys
import time
from collections.abc import Iterator

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel
from tqdm import tqdm

from adagm.bundle.lexicon import Lexicon
from adagm.errors import AdagmError
from training.averaging import Average
from training.batches import Noise, epoch_batches, make_batch
from training.corpus import Corpus
from training.model import AdaGM
from training.optimiser import Optimiser
from training.run import Point, Run, load_checkpoint, save_checkpoint
from training.team import Team

_WARM_UP = 0.02
_DECAY = 0.7
_SAVE_SECONDS = 300
_BAR = "{percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left{postfix}"


class Trainer:
    def __init__(self, run: Run, team: Team) -> None:
        info = run.info()
        self.run, self.team = run, team
        self.recipe, self.minutes = info.recipe.training, info.minutes
        self.lexicon = Lexicon.load(run.folder, info.text_version)
        self.train, self.valid = Corpus.load(run.corpus("train")), Corpus.load(run.corpus("valid"))
        self.steps_per_epoch = math.ceil(self.train.repeats.sum() / self.recipe.batch_size)

        tensors, self.progress = load_checkpoint(run.last)
        vectors = tensors.get("embedding.vectors")
        self.model = AdaGM(info.recipe.model, self.lexicon, vectors).to(team.device)
        self.model.load_state_dict({name: tensors[name] for name in self.model.state_dict()})
        self.average = Average(self.model, self.recipe.averaged_updates)
        self.average.restore(tensors)
        self.optimiser = Optimiser(self.model, self.recipe)
        self.optimiser.restore(tensors)
        self.replica: nn.Module = self.model
        if team.size > 1:
            self.replica = DistributedDataParallel(self.model, gradient_as_bucket_view=True)

    def fit(self) -> None:
        progress, losses = self.progress, []
        saved, clock = progress.seconds, time.monotonic()
        hidden = None if self.team.leads else True
        with tqdm(
            total=1.0, initial=self._done(), bar_format=_BAR, disable=hidden, smoothing=0
        ) as bar:
            for documents in self._batches():
                loss = self._update(documents)
                now = time.monotonic()
                loss, seconds = (v / self.team.size for v in self.team.total(loss, now - clock))
                if not math.isfinite(loss):
                    raise AdagmError(f"the loss is {loss}: lower training.learning_rate")
                clock = now
                losses.append(loss)
                progress.step += 1
                self.average.update(progress.step)
                progress.documents += len(documents)
                progress.seconds += seconds
                bar.set_postfix_str(f"loss {np.mean(losses[-50:]):.3f}", refresh=False)
                bar.update(self._done() - bar.n)
                periods = self.recipe.validate_every, self.steps_per_epoch
                if self._done() == 1 or any(progress.step % period == 0 for period in periods):
                    self._validate(float(np.mean(losses)))
                    losses = []
                elif progress.seconds - saved < _SAVE_SECONDS:
                    continue
                self._save()
                saved = progress.seconds

    def _done(self) -> float:
        """The share of the run that is over, by updates or by time, whichever is further."""
        by_steps = self.progress.step / (self.recipe.epochs * self.steps_per_epoch)
        by_time = self.progress.seconds / (60 * self.minutes) if self.minutes else 0.0
        return min(max(by_steps, by_time), 1.0)

    def _batches(self) -> Iterator[NDArray[np.int64]]:
        while True:
            epoch, start = divmod(self.progress.step, self.steps_per_epoch)
            batches = epoch_batches(self.train, self.recipe.batch_size, (self.recipe.seed, epoch))
            for documents in batches[start:]:
                if self._done() == 1 or 0 < self.recipe.patience <= self.progress.since_best():
                    return
                yield documents

    def _learning_rate(self) -> float:
        if self.recipe.schedule == "halving":
            return self.recipe.learning_rate * 0.5**self.progress.halvings
        done = self._done()
        return self.recipe.learning_rate * min(0.05 + done / _WARM_UP, 1, (1 - done) / _DECAY)

    def _update(self, documents: NDArray[np.int64]) -> float:
        team = self.team
        random = np.random.default_rng((self.recipe.seed, self.progress.step, team.rank))
        torch.manual_seed(random.integers(2**63))
        # A last batch can be smaller than the team, and every member must take part in the update.
        share = documents[team.rank % len(documents) :: team.size].tolist()
        total, weight = self._loss(self.replica, self.train, share, Noise(self.recipe, random))
        loss = total / weight
        loss.backward()
        self.optimiser.step(self._learning_rate())
        return float(loss.detach())

    def _precision(self) -> torch.autocast:
        device = self.team.device.type
        native = (
            torch.cuda.is_bf16_supported(including_emulation=False)
            if device == "cuda"
            else bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        )
        return torch.autocast(device, torch.bfloat16, self.recipe.mixed_precision and native)

    def _loss(
        self, model: nn.Module, corpus: Corpus, documents: list[int], noise: Noise | None = None
    ) -> Tensor:
        """The weighted sum over the target words, and the sum of their weights."""
        chained = self.model.recipe.reset != "all"
        batch = make_batch(corpus, documents, self.lexicon, self.team.device, noise, chained)
        weights = batch.word_weights(self.recipe.absent_weight)
        with self._precision():
            losses = model(batch)
        return torch.stack([losses @ weights, weights.sum()])

    @torch.no_grad()
    def _validate(self, train_loss: float) -> None:
        progress, team = self.progress, self.team
        sums = torch.zeros(2, device=team.device)
        model = self.average.model.eval()
        batches = epoch_batches(self.valid, self.recipe.batch_size, (0,))
        for documents in batches[team.rank :: team.size]:
            sums += self._loss(model, self.valid, documents.tolist())
        model.train()
        total, words = team.total(*sums.tolist())
        progress.history.append(
            Point(step=progress.step, train_loss=train_loss, valid_loss=total / words)
        )
        if progress.since_best():
            progress.halvings += 1
        if team.leads:
            tqdm.write(
                f"update {progress.step}, epoch {progress.step / self.steps_per_epoch:.2f}: "
                f"training loss {train_loss:.4f}, validation loss {total / words:.4f}, "
                f"{progress.documents / progress.seconds:.0f} documents a second",
                sys.stderr,
            )
            if not progress.since_best():
                save_checkpoint(self.run.best, model.plain_weights(), progress)

    def _save(self) -> None:
        if self.team.leads:
            tensors = self.model.state_dict() | dict(self.optimiser.tensors())
            save_checkpoint(self.run.last, tensors | self.average.tensors(), self.progress)
