"""PyTorch's scores for a synthetic signal, which `cargo test` holds the engines to."""

import json
from pathlib import Path

import numpy as np

from .. import _native
from ..units import RATE
from .network import Network, scores_of


def write_reference(network: Network, path: Path) -> None:
    # Bursts of a gliding buzz: voice-like enough to move the scores. The Rust test makes the same.
    time = np.arange(4 * RATE) / RATE
    pitch_phase = 2 * np.pi * (110 * time + 12 * time**2)
    buzz = sum(np.sin(k * pitch_phase) / (1 + (k - 3 - 2 * time) ** 2 / 4) for k in range(1, 25))
    samples = (0.05 * buzz * np.maximum(np.sin(2 * np.pi * time), 0)).astype(np.float32)
    scores, _ = scores_of(network, _native.log_mel(samples))
    path.write_text(json.dumps([float(f"{score:.5g}") for score in scores.flat]) + "\n")
