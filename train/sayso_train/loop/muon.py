"""The Muon optimiser: momentum, made orthogonal before each update.

PyTorch's own always works in bfloat16, which most CPUs only emulate, and on one matrix at a time.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from ..device import FAST_FLOAT

_MOMENTUM = 0.95
# The quintic Newton-Schulz iteration, as tuned by Muon's authors.
_A, _B, _C = 3.4445, -4.7750, 2.0315


class Muon(torch.optim.Optimizer):
    """Its updates are as large as AdamW's, so the two share a learning rate."""

    def __init__(self, matrices: Sequence[Tensor], weight_decay: float) -> None:
        by_shape = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        super().__init__([{"params": alike} for alike in by_shape.values()], {"lr": 0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            matrices, rate = group["params"], group["lr"]
            gradients = torch.stack([matrix.grad for matrix in matrices])
            momenta = self.state[matrices[0]].setdefault("momenta", torch.zeros_like(gradients))
            updates = gradients.lerp(momenta.lerp_(gradients, 1 - _MOMENTUM), _MOMENTUM)
            _, rows, columns = updates.shape
            updates = _orthogonal(updates.mT).mT if rows > columns else _orthogonal(updates)
            torch._foreach_mul_(matrices, 1 - rate * group["weight_decay"])
            torch._foreach_add_(matrices, updates.contiguous().unbind(), alpha=-0.2 * max(rows, columns) ** 0.5 * rate)


def _orthogonal(wide: Tensor) -> Tensor:
    wide = (wide / (wide.square().sum((1, 2), keepdim=True).sqrt() + 1e-9)).to(FAST_FLOAT)
    for _ in range(5):
        gram = wide @ wide.mT
        wide = torch.baddbmm(wide, torch.baddbmm(gram, gram, gram, beta=_B, alpha=_C), wide, beta=_A)
    return wide.float()
