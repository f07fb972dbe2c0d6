"""The whole model, and its loss under the reset-state mechanism."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from adagm.text.vocabulary import BEGIN, PAD, Vocabulary
from training.batches import Batch
from training.model.decoder import Decoder, Trail
from training.model.encoder import Encoder, Memory
from training.recipe import ModelRecipe


class AdaGM(nn.Module):
    def __init__(self, recipe: ModelRecipe, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.generated = vocabulary.generated
        self.embedding = nn.Embedding(len(vocabulary), recipe.embedding_size)
        self.encoder = Encoder(recipe)
        self.decoder = Decoder(recipe, vocabulary.generated)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)

    def forward(self, batch: Batch) -> Tensor:
        """The negative log-probability of every target word (equation 7).

        The reset (equation 8) starts each phrase from <bok> and the encoder's summary. That makes
        a document's phrases independent of each other, so all of them advance together.
        """
        owners, real = batch.owners, batch.targets != PAD
        previous = functional.pad(batch.targets, (1, -1), value=BEGIN)
        rows = real.T.nonzero()[:, 1]  # the phrase of each target word, step after step
        previous_ids = self.slot_ids(previous.T[real.T], batch.ids[owners[rows]])
        # One lookup for both sides, since each lookup's gradient is as large as the table.
        embedded = self.embedding(torch.cat([batch.ids.flatten(), previous_ids]))
        words, inputs = embedded.split([batch.ids.numel(), len(rows)])
        memory = self.encoder(words.unflatten(0, batch.ids.shape), *batch[1:4])

        slots = batch.slots[owners]
        state, ahead = memory.start[owners].float(), torch.ones_like(slots)
        states, trails = [], []
        for step, step_inputs in enumerate(inputs.split(real.sum(0).tolist())):
            live = len(
                step_inputs
            )  # the longest phrases come first, so the others drop off the end
            state = self.decoder.cell(step_inputs, state[:live]).float()
            trail = Trail.after(previous[:live, step], slots[:live], ahead[:live])
            ahead = trail.ahead(previous[:live, step])
            states.append(state)
            trails.append(trail)
        trail = Trail(*map(torch.cat, zip(*trails, strict=True)))
        logits, attention, gate = self.decoder(
            torch.cat(states), inputs, trail, owners[rows], memory, self.embedding.weight
        )

        # Equation 4 at the targets alone: the extended distribution is never built.
        targets = batch.targets.T[real.T]
        in_vocabulary = targets < self.generated
        log_probs = logits.log_softmax(1).gather(1, (targets * in_vocabulary)[:, None])[:, 0]
        generated = log_probs.float().exp() * in_vocabulary
        copied = (attention * (slots[rows] == targets[:, None])).sum(1)
        return -torch.log(torch.lerp(copied, generated, gate[:, 0].sigmoid()) + 1e-12)

    def slot_ids(self, slots: Tensor, ids: Tensor) -> Tensor:
        """The vocabulary ids behind `slots` [R], given each row's document's `ids` [R, L]."""
        copied = ids.gather(1, (slots - self.generated).clamp(min=0)[:, None])[:, 0]
        return torch.where(slots < self.generated, slots, copied)

    def encode(self, ids: Tensor, slots: Tensor, subwords: Tensor, features: Tensor) -> Memory:
        memory: Memory = self.encoder(self.embedding(ids), slots, subwords, features)
        return memory
