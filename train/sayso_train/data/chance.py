"""Random tensors. They come from PyTorch's own generator, which the loop seeds before each step."""

import torch
from torch import Tensor

from ..device import DEVICE


def uniform(low: float | Tensor, high: float | Tensor, *shape: int) -> Tensor:
    return torch.rand(shape, device=DEVICE) * (high - low) + low


def chance(probability: float, *shape: int) -> Tensor:
    return torch.rand(shape, device=DEVICE) < probability


def below(limit: int, *shape: int) -> Tensor:
    return torch.randint(limit, shape, device=DEVICE)


def decibels(low: float, high: float, *shape: int) -> Tensor:
    """As a factor on power."""
    return 10 ** (uniform(low, high, *shape) / 10)
