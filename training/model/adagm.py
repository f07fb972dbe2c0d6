"""The whole model, and its loss under the reset-state mechanism."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from adagm.bundle.lexicon import Lexicon
from adagm.text.source import BEGIN, END, PAD
from training.batches import Batch
from training.model.correlation import Past
from training.model.decoder import Decoder, Reading, Trail
from training.model.encoder import Encoder, Memory
from training.model.pretrained import PretrainedEmbedding
from training.model.sampling import WordSample
from training.recipe import ModelRecipe


class AdaGM(nn.Module):
    def __init__(
        self, recipe: ModelRecipe, lexicon: Lexicon, vectors: Tensor | None = None
    ) -> None:
        """While it trains, its embeddings may rest on pretrained `vectors`, one for each unit."""
        super().__init__()
        vocabulary = lexicon.vocabulary
        self.recipe, self.generated = recipe, vocabulary.generated
        self.embedding: nn.Embedding | PretrainedEmbedding
        if vectors is None:
            self.embedding = nn.Embedding(len(vocabulary), recipe.embedding_size)
        else:
            self.embedding = PretrainedEmbedding(vectors, recipe.embedding_size)
        self.encoder = Encoder(recipe, lexicon)
        self.decoder = Decoder(recipe, vocabulary.generated)
        if vectors is None:
            nn.init.uniform_(self.embedding.weight, -0.1, 0.1)

    @torch.no_grad()
    def plain_weights(self) -> dict[str, Tensor]:
        """The state of a model without `vectors` that computes the same."""
        weights = {k: v for k, v in self.state_dict().items() if not k.startswith("embedding.")}
        return {"embedding.weight": self.embedding.weight} | weights

    def forward(self, batch: Batch) -> Tensor:
        """The negative log-probability of every target word (equation 7).

        The reset (equation 8) starts each phrase from <bok> and the encoder's summary. That makes
        a document's phrases independent of each other, so all of them advance together.
        """
        owners, real = batch.owners, batch.targets != PAD
        previous = functional.pad(batch.targets, (1, -1), value=BEGIN)
        rows = real.T.nonzero()[:, 1]  # the phrase of each target word, step after step
        previous_ids = self.input_ids(previous.T[real.T], batch.ids[owners[rows]])
        # One lookup for both sides, since each lookup's gradient is as large as the table.
        embedded = self.embedding(torch.cat([batch.ids.flatten(), previous_ids]))
        words, inputs = embedded.split([batch.ids.numel(), len(rows)])
        memory = self._remember(words.unflatten(0, batch.ids.shape), *batch[1:4])

        steps = list(self._unroll(inputs.split(real.sum(0).tolist()), previous, owners, memory))
        if self.recipe.correlation:
            readings = self._read_in_turn(steps, owners, memory)
            reading = Reading(*map(torch.cat, zip(*readings, strict=True)))
        else:
            states, trails = zip(*steps, strict=True)
            trail = Trail(*map(torch.cat, zip(*trails, strict=True)))
            reading = self.decoder.read(torch.cat(states), trail, owners[rows], memory)

        # Equation 4 at the targets alone: the extended distribution is never built. It is taken in
        # logarithms, or a word that a fine-tuned model all but rules out would get no gradient.
        targets = batch.targets.T[real.T]
        in_vocabulary = targets < self.generated
        generated = self._vocabulary_log_probs(reading, targets * in_vocabulary)
        copied = (reading.attention * (batch.slots[owners[rows]] == targets[:, None])).sum(1)
        gate = self.decoder.gate_logits(reading, inputs)[:, 0]
        return -torch.logaddexp(
            functional.logsigmoid(gate) + generated.masked_fill(~in_vocabulary, -torch.inf),
            functional.logsigmoid(-gate) + copied.clamp(min=1e-30).log(),
        )

    def _unroll(
        self, inputs: Sequence[Tensor], previous: Tensor, owners: Tensor, memory: Memory
    ) -> Iterator[tuple[Tensor, Trail]]:
        """Each step's GRU states. The longest phrases come first, so others drop off the end."""
        slots = memory.slots[owners]
        states, ahead = memory.start[owners].float(), torch.ones_like(slots)
        for step, step_inputs in enumerate(inputs):
            live = len(step_inputs)
            states = self.decoder.cell(step_inputs, states[:live]).float()
            trail = Trail.after(previous[:live, step], slots[:live], ahead[:live])
            ahead = trail.ahead(previous[:live, step])
            yield states, trail

    def _read_in_turn(
        self, steps: Sequence[tuple[Tensor, Trail]], owners: Tensor, memory: Memory
    ) -> Iterator[Reading]:
        """Coverage makes each step's attention wait for the one before."""
        past = Past.start(memory).select(owners)
        for states, trail in steps:
            past = past.select(slice(len(states)))
            reading = self.decoder.read(states, trail, owners[: len(states)], memory, past)
            past = past.after(states, reading.attention)
            yield reading

    def _vocabulary_log_probs(self, reading: Reading, targets: Tensor) -> Tensor:
        table = self.embedding(torch.arange(self.generated, device=targets.device))
        if self.training and self.recipe.softmax_samples:
            sample = WordSample.draw(targets, self.generated, self.recipe.softmax_samples)
            logits = self.decoder.logits(reading, table, sample.words) - sample.log_chances
            targets = torch.searchsorted(sample.words, targets)
        else:
            logits = self.decoder.logits(reading, table)
        return logits.log_softmax(1).gather(1, targets[:, None])[:, 0].float()

    def input_ids(self, slots: Tensor, ids: Tensor) -> Tensor:
        """What the decoder reads after `slots` [R], given each row's document's `ids` [R, L]."""
        if self.recipe.reset == "input":
            slots = slots.masked_fill(slots == END, BEGIN)
        copied = ids.gather(1, (slots - self.generated).clamp(min=0)[:, None])[:, 0]
        return torch.where(slots < self.generated, slots, copied)

    def encode(self, ids: Tensor, slots: Tensor, subwords: Tensor, features: Tensor) -> Memory:
        return self._remember(self.embedding(ids), slots, subwords, features)

    def _remember(self, *inputs: Tensor) -> Memory:
        memory: Memory = self.encoder(*inputs)
        keys = self.decoder.keys
        return memory._replace(keys=keys(memory.states)) if keys else memory
