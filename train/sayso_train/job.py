"""One run of `make model`: where it keeps its work, and how it spends the machine."""

import hashlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from . import synthesis
from .clip import Clip
from .corpus import read_takes
from .courses import Course
from .fit import Schedule, fit
from .mining import Miner
from .network import Network
from .scenes import Stage
from .synthesis import Take


@dataclass(frozen=True)
class Job:
    cache: Path
    seed: int
    rounds: int | None
    """In each course. Without it, a recipe takes its own number."""
    cores: int
    real_only: bool

    def spoken(self, *plans: Sequence[Take]) -> list[list[Clip]]:
        """The clips of each plan."""
        takes = [[] if self.real_only else list(plan) for plan in plans]
        synthesis.synthesise([take for plan in takes for take in plan], self.cache / "synthetic", self.cores)
        return [read_takes(plan, self.cache / "synthetic") for plan in takes]

    def train(
        self,
        network: Network,
        stage: Stage,
        miner: Miner,
        courses: Sequence[Course],
        material: tuple[object, ...],
        report: Callable[[], str],
    ) -> None:
        """`material` tells this run's checkpoint from those of runs on other data."""
        rounds = self.rounds or courses[0].rounds
        device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
        workers = self.cores // 2 if device.type == "cpu" else self.cores - 1
        torch.set_num_threads(self.cores - workers)
        name = hashlib.sha256(repr((*material, self.seed, rounds)).encode()).hexdigest()[:12]
        checkpoint = self.cache / f"{name}.pt"
        print(f"training on {device}, with checkpoints in {checkpoint}", file=sys.stderr)
        fit(network.to(device), stage, miner, Schedule(self.seed, courses, rounds, workers), checkpoint, report)
