"""The causal network. Tensors are (batch, time, channels), which suits matrix kernels."""

import math
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from ..data.lexicon import SOUNDS, TOKENS
from ..recipe import Size
from ..units import BANDS, FLOOR, FRAMES_PER_STEP, TICKS_PER_STEP, Samples

TAPS = 5

PATCH = (2 * FRAMES_PER_STEP, 8)
PATCH_STRIDE = (FRAMES_PER_STEP, 2)
PATCH_FILTERS = 24
PATCH_PLACES = (BANDS - PATCH[1]) // PATCH_STRIDE[1] + 1

# Features are lifted so that silence is 0, which is what a stream's state starts as.
LIFT = -math.log(FLOOR)
CENTRE, SPREAD = 10.0, 2.0

_STEPS_AT_ONCE = 8_000


class Outputs(NamedTuple):
    """Log-probabilities."""

    classes: Tensor
    tokens: Tensor
    """Each phoneme is named once, as CTC has it. Typed words are found in these."""
    sounds: Tensor
    """The phoneme that sounds in each tick. Only training asks for them."""


class Norm(nn.BatchNorm1d):
    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input.flatten(0, 1)).view_as(input)


class Stem(nn.Module):
    """The same small filters at every pitch, so what one voice teaches carries over to another."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.patches = nn.Linear(math.prod(PATCH), PATCH_FILTERS)
        self.mix = nn.Linear(PATCH_PLACES * PATCH_FILTERS, channels)

    def filters(self) -> Tensor:
        """Nearly blind to a patch's level, which varies far more than its shape and says less."""
        return self.patches.weight - 0.9 * self.patches.weight.mean(1, keepdim=True)

    def forward(self, features: Tensor) -> Tensor:
        padded = functional.pad(features + LIFT, (0, 0, PATCH[0] - PATCH_STRIDE[0], 0))
        scaled, device = (padded - CENTRE) / SPREAD, features.device.type
        # Patches overlap eightfold, so they are narrowed before they are copied.
        scaled = scaled.to(torch.get_autocast_dtype(device)) if torch.is_autocast_enabled(device) else scaled
        patches = scaled.unfold(1, PATCH[0], PATCH_STRIDE[0]).unfold(2, PATCH[1], PATCH_STRIDE[1])
        filtered = functional.linear(patches.reshape(-1, math.prod(PATCH)), self.filters(), self.patches.bias).relu()
        mixed: Tensor = self.mix(filtered.view(*patches.shape[:2], -1))
        return mixed


class Block(nn.Module):
    """Looks back in time channel by channel, then mixes the channels."""

    def __init__(self, size: Size, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.memory = (TAPS - 1) * dilation
        self.taps = nn.Parameter(torch.randn(TAPS, size.channels) / TAPS**0.5)
        self.norm = Norm(size.channels)
        self.dropout = nn.Dropout(size.dropout)
        self.expand = nn.Linear(size.channels, size.hidden)
        self.project = nn.Linear(size.hidden, size.channels)

    def filtered(self, x: Tensor) -> Tensor:
        """Folded by its dilation, the filter is a plain one, for which there are fast kernels."""
        batch, steps, channels = x.shape
        padded = functional.pad(x, (0, 0, self.memory + -steps % self.dilation, 0))
        folded = padded.view(batch, -1, self.dilation, channels).permute(0, 3, 1, 2)
        filtered = functional.conv2d(folded, self.taps.T.reshape(channels, 1, TAPS, 1), groups=channels)
        return filtered.permute(0, 2, 3, 1).reshape(batch, -1, channels)[:, -steps:]

    def forward(self, x: Tensor) -> Tensor:
        filtered = self.dropout(self.norm(self.filtered(x)))
        change: Tensor = self.project(self.expand(filtered.flatten(0, 1)).relu())
        return x + change.view_as(x)


class Network(nn.Module):
    def __init__(self, size: Size, labels: list[str]) -> None:
        super().__init__()
        self.size, self.labels = size, labels
        self.stem = Stem(size.channels)
        self.blocks = nn.Sequential(*(Block(size, dilation) for dilation in size.dilations))
        self.norm = Norm(size.channels)
        self.classes = nn.Linear(size.channels, len(labels))
        self.tokens = nn.Linear(size.channels, len(TOKENS))
        self.sounds = nn.Linear(size.channels, TICKS_PER_STEP * SOUNDS)

    def forward(self, features: Tensor) -> Outputs:
        state = self.norm(self.blocks(self.stem(features)))
        logits = self.classes(state), self.tokens(state), self.sounds(state).view(len(state), -1, SOUNDS)
        return Outputs(*(each.float().log_softmax(-1) for each in logits))

    def early(self, features: Tensor) -> Tensor:
        """What the embedding is made from. Later blocks keep less of how a word of another language was said."""
        state: Tensor = self.blocks[: self.size.embedding_block](self.stem(features))
        return state

    def matrices(self) -> list[nn.Parameter]:
        """The weights that make up nearly all of the model."""
        layers = [layer for layer in self.blocks.modules() if isinstance(layer, nn.Linear)]
        return [layer.weight for layer in (self.stem.mix, *layers) if isinstance(layer.weight, nn.Parameter)]


@torch.no_grad()
def scores_of(network: Network, features: Samples) -> tuple[Samples, Samples]:
    """Each step's probabilities of the classes and of the tokens, for one stream of any length."""
    frames = torch.from_numpy(features).to(network.norm.weight.device)
    steps, memory = len(frames) // FRAMES_PER_STEP, (TAPS - 1) * sum(network.size.dilations) + 1
    classes, tokens = (np.empty((steps, head.out_features), np.float32) for head in (network.classes, network.tokens))
    for start in range(0, steps, _STEPS_AT_ONCE):
        first, end = max(start - memory, 0), min(start + _STEPS_AT_ONCE, steps)
        outputs = network.eval()(frames[None, first * FRAMES_PER_STEP : end * FRAMES_PER_STEP])
        classes[start:end], tokens[start:end] = (each[0, start - first :].exp().cpu().numpy() for each in outputs[:2])
    return classes, tokens
