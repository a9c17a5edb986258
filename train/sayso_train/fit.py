"""The training loop. It goes in rounds of fresh scenes, and can resume after any of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from .courses import Course
from .loss import scene_loss
from .microphones import blot, colour
from .mining import Miner
from .muon import Muon
from .network import Network
from .scenes import Scene, Stage

BATCH = 32
FRESH_SCENES = 15 * BATCH
HARD_SCENES = BATCH
PASSES = 2
ROUNDS_PER_MINING = 30
ROUNDS_PER_REPORT = 120
_MUON_RATE, _ADAM_RATE = 0.006, 0.003


@dataclass(frozen=True)
class Schedule:
    seed: int
    courses: Sequence[Course]
    course_rounds: int
    workers: int
    """Processes that stage scenes beside the one that trains."""

    @property
    def rounds(self) -> int:
        return len(self.courses) * self.course_rounds

    def course_at(self, index: int) -> Course:
        return self.courses[index // self.course_rounds]

    def rate_at(self, index: int) -> float:
        into = index % self.course_rounds
        return self.course_at(index).rate * float(min((into + 1) / 4, (1 - into / self.course_rounds) ** 1.3))


class _Rounds(Dataset[list[Scene]]):
    def __init__(self, stage: Stage, schedule: Schedule) -> None:
        self._stage, self._schedule = stage, schedule

    def __getitem__(self, index: int) -> list[Scene]:
        random = np.random.default_rng([self._schedule.seed, index])
        return [self._stage.scene(self._schedule.course_at(index), random) for _ in range(FRESH_SCENES)]


def fit(
    network: Network, stage: Stage, miner: Miner, schedule: Schedule, checkpoint: Path, report: Callable[[], str]
) -> None:
    device = next(network.parameters()).device
    matrices = [matrix for matrix in network.matrices() if matrix.requires_grad]
    others = [parameter for parameter in network.parameters() if not any(parameter is matrix for matrix in matrices)]
    muon = Muon(matrices, _MUON_RATE, weight_decay=0.02)
    adam = torch.optim.AdamW(others, _ADAM_RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    parts: dict[str, Network | torch.optim.Optimizer] = {"network": network, "muon": muon, "adam": adam}

    done = 0
    hard: list[Scene] = []
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=False)
        done, hard, stage.speakers.near_alarms = saved["done"], saved["hard"], saved["near_alarms"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    def step(scenes: Sequence[Scene], course: Course) -> tuple[Tensor, Tensor]:
        features = colour(torch.from_numpy(np.stack([scene.features for scene in scenes])).to(device))
        scores, state = network(blot(features, course.masked))
        loss, alarms = scene_loss(network, scores, state, scenes)
        network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        muon.step()
        adam.step()
        return loss.detach(), alarms

    def train_round(index: int, fresh: list[Scene], hard: list[Scene]) -> tuple[float, list[Scene]]:
        """Gives the loss, and the scenes that came nearest to a false alarm."""
        torch.manual_seed(schedule.seed * 1_000_003 + index)
        for optimizer, rate in ((muon, _MUON_RATE), (adam, _ADAM_RATE)):
            optimizer.param_groups[0]["lr"] = rate * schedule.rate_at(index)
        network.train()
        scenes, losses = fresh + hard, []
        alarms = torch.zeros(len(scenes))
        for _ in range(PASSES):
            for batch in torch.randperm(len(scenes)).view(-1, BATCH):
                loss, batch_alarms = step([scenes[i] for i in batch], schedule.course_at(index))
                alarms[batch] += batch_alarms.cpu()
                losses.append(float(loss))
        # They come back once; more often, and mislabelled clips would take over.
        return float(np.mean(losses)), [fresh[i] for i in alarms[:FRESH_SCENES].topk(HARD_SCENES).indices]

    progress = tqdm(desc="training", total=schedule.rounds, initial=done, unit="round", mininterval=10)
    while done < schedule.rounds:
        if done and done % ROUNDS_PER_MINING == 0:
            stage.speakers.near_alarms = miner.near_alarms(network, schedule.course_at(done))
        rounds = range(done, min((done // ROUNDS_PER_MINING + 1) * ROUNDS_PER_MINING, schedule.rounds))
        staged = DataLoader(
            _Rounds(stage, schedule), None, sampler=rounds, num_workers=schedule.workers, collate_fn=list
        )
        for fresh in staged:
            loss, hard = train_round(done, fresh, hard)
            done += 1
            state = {"done": done, "hard": hard, "near_alarms": stage.speakers.near_alarms}
            torch.save(
                state | {name: part.state_dict() for name, part in parts.items()},
                checkpoint.with_suffix(".part"),
                pickle_protocol=5,
            )
            checkpoint.with_suffix(".part").replace(checkpoint)
            progress.set_postfix(loss=f"{loss:.3f}", refresh=False)
            progress.update()
        if done % ROUNDS_PER_REPORT == 0:
            progress.write(f"round {done}: {report()}")
