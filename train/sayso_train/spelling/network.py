"""The network that says a letter, given its neighbours and what the letters after it say.

It reads from the end of a word, since English endings decide the stress and so the vowels before them.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..device import fast_floats
from .alignment import LETTERS, Alignment
from .dictionary import Phonemes

# The file's version stands for these three, and crates/pronounce/src/network.rs has them too.
REACH = 6
HISTORY = 5
EMBEDDING = 16

_WIDTHS = (320, 256, 192)
_BATCH = 2048
# A step of an eighth of the weights' deviation leaves about five bits a weight after compression.
_STEPS_PER_DEVIATION = 8


class Network(nn.Module):
    def __init__(self, sounds: Iterable[Phonemes]) -> None:
        super().__init__()
        self.sounds = sorted(set(sounds))
        # Row 0 is what lies past the word's ends. The letters follow, and then the sounds.
        self.embedding = nn.Embedding(1 + len(LETTERS) + len(self.sounds), EMBEDDING)
        widths = ((2 * REACH + 1 + HISTORY) * EMBEDDING, *_WIDTHS, len(self.sounds))
        self.dense = [nn.Linear(inputs, outputs) for inputs, outputs in pairwise(widths)]
        self.layers = nn.Sequential(*[part for layer in self.dense for part in (layer, nn.ReLU())][:-1])

    def forward(self, rows: Tensor) -> Tensor:
        scores: Tensor = self.layers(self.embedding(rows).flatten(1))
        return scores

    def examples(self, words: Sequence[tuple[str, Alignment]]) -> tuple[Tensor, Tensor]:
        """For each letter, the embedding's rows that the network sees, and the sound that it should give."""
        letter_rows = {letter: 1 + index for index, letter in enumerate(LETTERS)}
        sound_rows = {sound: 1 + len(LETTERS) + index for index, sound in enumerate(self.sounds)}
        gap = [0] * max(REACH, HISTORY)
        letters, sounds = [*gap], [*gap]
        for word, alignment in words:
            letters += [letter_rows[letter] for letter in word] + gap
            sounds += [sound_rows[sound] for sound in alignment] + gap
        seen, said = np.array(letters, np.int32), np.array(sounds, np.int32)
        at = np.flatnonzero(seen)[:, None]
        rows = np.hstack([seen[at + np.arange(-REACH, REACH + 1)], said[at + np.arange(1, HISTORY + 1)]])
        return torch.from_numpy(rows), torch.from_numpy(said[at[:, 0]]).long() - 1 - len(LETTERS)

    def fit(self, words: Sequence[tuple[str, Alignment]], epochs: int) -> None:
        rows, targets = self.examples(words)
        hidden = [layer.weight for layer in self.dense[:-1]]
        others = [self.embedding.weight, self.dense[-1].weight, *(layer.bias for layer in self.dense)]
        optimisers = [
            torch.optim.Muon(hidden, lr=0.015, weight_decay=0.03, ns_steps=4),
            torch.optim.AdamW(others, lr=0.004, betas=(0.9, 0.98), weight_decay=0.03),
        ]
        steps = epochs * -(-len(rows) // _BATCH)
        schedules = [torch.optim.lr_scheduler.LinearLR(each, 1, 0, steps) for each in optimisers]
        for epoch in range(epochs):
            total = 0.0
            for batch in torch.split(torch.randperm(len(rows)), _BATCH):
                with fast_floats():
                    loss = functional.cross_entropy(self(rows[batch]), targets[batch])
                self.zero_grad()
                torch.autograd.backward(loss)
                for optimiser, schedule in zip(optimisers, schedules, strict=True):
                    optimiser.step()
                    schedule.step()
                total += loss.item() * len(batch)
            print(f"epoch {epoch + 1} of {epochs}: loss {total / len(rows):.4f}", flush=True)

    @torch.no_grad()
    def quantise(self) -> list[tuple[Tensor, float]]:
        """Rounds the weights in place, and gives each matrix as bytes and their step, in the file's order."""
        matrices = [(self.embedding.weight, 0.0)]
        for layer in self.dense:
            matrices += [(layer.weight.T, layer.weight.std().item() / _STEPS_PER_DEVIATION), (layer.bias[None], 0.0)]
        quantised = []
        for matrix, least_step in matrices:
            step = max(least_step, matrix.abs().max().item() / 127)
            levels = (matrix / step).round()
            matrix.copy_(levels * step)
            quantised.append((levels.to(torch.int8), step))
        return quantised

    @torch.no_grad()
    def probabilities(self, words: Sequence[tuple[str, Alignment]]) -> list[float]:
        rows, targets = self.examples(words)
        batches = zip(torch.split(rows, _BATCH), torch.split(targets, _BATCH), strict=True)
        losses = torch.cat([functional.cross_entropy(self(seen), said, reduction="none") for seen, said in batches])
        starts = np.cumsum([0, *(len(word) for word, _ in words[:-1])])
        return [float(each) for each in np.exp(-np.add.reduceat(losses.numpy(), starts))]
