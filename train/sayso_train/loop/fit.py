"""The training loop. Every scene is new, and a run can resume after any epoch."""

import json
import math
import time
from collections import defaultdict
from dataclasses import asdict

import torch
from torch import Tensor
from tqdm import tqdm

from ..data.acoustics import Acoustics
from ..data.prepare import Dataset
from ..data.scenes import Scenes, Stage
from ..data.segments import Cutter
from ..data.sources import TRAINING, VALIDATION
from ..device import DEVICE, fast_floats
from ..files import whole_or_not_at_all
from ..model import weights
from ..model.network import Network
from ..recipe import Recipe, Schedule
from .loss import losses
from .muon import Muon
from .run import Run
from .validation import Validation

# Shares of the run: the rate rises over the first, and falls to nothing over the last.
_WARM_UP, _DECAY = 0.02, 0.7
# Epochs are compared at one threshold, since a few false alarms move the best one a long way.
_LOGGED_THRESHOLD = 0.5


def _rate_at(step: int, schedule: Schedule) -> float:
    done = (step + 0.5) / (schedule.epochs * schedule.steps_per_epoch)
    return schedule.learning_rate * min(done / _WARM_UP, 1, (1 - done) / _DECAY)


class _Trainer:
    def __init__(self, network: Network, recipe: Recipe) -> None:
        self.network, self._loss = network.to(DEVICE), recipe.loss
        self._frozen = [network.stem, network.blocks[: recipe.schedule.frozen_blocks]]
        self._frozen *= recipe.schedule.frozen_blocks > 0
        for layers in self._frozen:
            layers.requires_grad_(False)
        matrices = [matrix for matrix in network.matrices() if matrix.requires_grad]
        others = [each for each in network.parameters() if not any(each is matrix for matrix in matrices)]
        self._muon = Muon(matrices, recipe.schedule.weight_decay)
        self._adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self.parts: list[Network | torch.optim.Optimizer] = [network, self._muon, self._adam]

    def start_epoch(self) -> None:
        self.network.train()
        for layers in self._frozen:
            layers.eval()

    def step(self, scenes: Scenes, rate: float) -> dict[str, Tensor]:
        with fast_floats():
            outputs = self.network(scenes.features)
        terms = losses(outputs, scenes, self._loss)
        self.network.zero_grad()
        torch.autograd.backward(torch.stack([getattr(self._loss, name) * term for name, term in terms.items()]).sum())
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 5.0)
        for optimiser in (self._muon, self._adam):
            for group in optimiser.param_groups:
                group["lr"] = rate
            optimiser.step()
        return terms


def fit(network: Network, recipe: Recipe, dataset: Dataset, run: Run) -> None:
    run.open(recipe, dataset.digest)
    schedule, trainer = recipe.schedule, _Trainer(network, recipe)
    done, best = 0, -math.inf
    if run.checkpoint.exists():
        done, best, states = torch.load(run.checkpoint, DEVICE)
        for part, state in zip(trainer.parts, states, strict=True):
            part.load_state_dict(state)
    if done == schedule.epochs:
        return

    kinds = Cutter(dataset, recipe.data.words, recipe.data.held_out_words).kinds(TRAINING)
    stage = Stage(dataset, kinds, recipe.scenes, len(network.labels))
    validation = Validation(dataset, VALIDATION, recipe.data.words)
    steps = schedule.steps_per_epoch
    with tqdm(None, f"training on {DEVICE}", schedule.epochs * steps, initial=done * steps, mininterval=30) as progress:
        for epoch in range(done, schedule.epochs):
            began = time.monotonic()
            torch.manual_seed(recipe.seed * 1_000_003 + epoch)
            acoustics, sums = Acoustics(dataset), defaultdict[str, float | Tensor](float)
            trainer.start_epoch()
            for step in range(epoch * steps, (epoch + 1) * steps):
                for name, term in trainer.step(
                    stage.scenes(schedule.batch, acoustics), _rate_at(step, schedule)
                ).items():
                    sums[name] += term.detach()
                progress.update()

            figures = validation.measure(network).at(_LOGGED_THRESHOLD)
            weights.save(network, run.weights("last"))
            if figures.merit >= best:
                best = figures.merit
                weights.save(network, run.weights("best"))
            with whole_or_not_at_all(run.checkpoint) as unfinished:
                torch.save((epoch + 1, best, [part.state_dict() for part in trainer.parts]), unfinished)
            means = {name: round(float(total) / steps, 4) for name, total in sums.items()}
            row = {"epoch": epoch + 1, "seconds": round(time.monotonic() - began), "loss": means} | asdict(figures)
            run.log(row)
            progress.write(json.dumps(row))
