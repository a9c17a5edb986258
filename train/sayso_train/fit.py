"""The training loop. It goes in rounds of fresh scenes, and can resume after any of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader, Dataset
from tqdm import tqdm

from .loss import scene_loss
from .microphones import colour
from .muon import Muon
from .network import Network
from .scenes import Scene, Stage

BATCH = 32
FRESH_SCENES = 15 * BATCH
HARD_SCENES = BATCH
PASSES = 2
_MUON_RATE, _ADAM_RATE = 0.012, 0.004


@dataclass(frozen=True)
class Schedule:
    seed: int
    rounds: int
    workers: int
    """Processes that stage scenes beside the one that trains."""

    def rate_at(self, progress: float) -> float:
        return min(progress / 0.01 + 0.05, 1, (1 - progress) / 0.7 + 0.01)


class _Rounds(Dataset[list[Scene]]):
    def __init__(self, stage: Stage, seed: int) -> None:
        self._stage, self._seed = stage, seed

    def __getitem__(self, index: int) -> list[Scene]:
        random = np.random.default_rng([self._seed, index])
        return [self._stage.scene(random) for _ in range(FRESH_SCENES)]


def fit(network: Network, stage: Stage, schedule: Schedule, checkpoint: Path, report: Callable[[], str]) -> None:
    device = next(network.parameters()).device
    matrices = network.matrices()
    others = [parameter for parameter in network.parameters() if not any(parameter is matrix for matrix in matrices)]
    muon = Muon(matrices, _MUON_RATE, weight_decay=0.03)
    adam = torch.optim.AdamW(others, _ADAM_RATE, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    parts: dict[str, Network | torch.optim.Optimizer] = {"network": network, "muon": muon, "adam": adam}

    done = 0
    hard: list[Scene] = []
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=False)
        done, hard = saved["done"], saved["hard"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    def step(scenes: Sequence[Scene]) -> tuple[Tensor, Tensor]:
        features = colour(torch.from_numpy(np.stack([scene.features for scene in scenes])).to(device))
        loss, alarms = scene_loss(network, *network(features), scenes)
        network.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0)
        muon.step()
        adam.step()
        return loss.detach(), alarms

    remaining = range(done, schedule.rounds)
    rounds = DataLoader(
        _Rounds(stage, schedule.seed), None, sampler=remaining, num_workers=schedule.workers, collate_fn=list
    )
    progress = tqdm(rounds, "training", schedule.rounds, initial=done, unit="round", mininterval=10)
    for index, fresh in zip(remaining, progress, strict=True):
        torch.manual_seed(schedule.seed * 1_000_003 + index)
        for optimizer, rate in ((muon, _MUON_RATE), (adam, _ADAM_RATE)):
            optimizer.param_groups[0]["lr"] = rate * schedule.rate_at(index / schedule.rounds)
        network.train()
        scenes, losses = fresh + hard, []
        alarms = torch.zeros(len(scenes))
        for _ in range(PASSES):
            for batch in torch.randperm(len(scenes)).view(-1, BATCH):
                loss, batch_alarms = step([scenes[i] for i in batch])
                alarms[batch] += batch_alarms.cpu()
                losses.append(float(loss))
        # Mined false alarms come back once; more often, and mislabelled clips would take over.
        hard = [fresh[i] for i in alarms[:FRESH_SCENES].topk(HARD_SCENES).indices]
        progress.set_postfix(loss=f"{np.mean(losses):.3f}", refresh=False)

        unfinished = checkpoint.with_suffix(".part")
        torch.save({"done": index + 1, "hard": hard} | {name: part.state_dict() for name, part in parts.items()}, unfinished)
        unfinished.replace(checkpoint)
        if (index + 1) % 60 == 0:
            progress.write(f"round {index + 1}: {report()}")
