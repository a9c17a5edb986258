"""Teaches the shipped network the words of another dataset."""

import json
import sys
from pathlib import Path

import torch

from .data.sources import TRAINING, audio_in, recordings
from .model import weights
from .model.network import Network
from .recipe import Recipe, Source
from .units import SILENCE, UNKNOWN, InputError

_EXTRAS = {"speech": "sentences", "noise": "sounds", "rooms": "rooms"}


def recipe_for(template: Recipe, dataset: Path, extras: Path | None) -> Recipe:
    source = Source(path=dataset.resolve(), format="speech-commands")
    found = recordings(source, Path())
    description = dataset / "dataset.json"
    listed = json.loads(description.read_bytes()).get("words", []) if description.exists() else []
    distractors = {word["label"] for word in listed if word["distractor"]}
    words = sorted({each.text for each in found if each.split == TRAINING} - distractors)
    if not words:
        raise InputError(f"{dataset} has no training clips of words to learn; expected <word>/<clip> files")
    if untrained := sorted({each.text for each in found} - distractors - set(words)):
        print(f"warning: no training speaker says {', '.join(untrained)}, so the model will not", file=sys.stderr)

    folders = {extras / name: layout for name, layout in _EXTRAS.items()} if extras else {}
    if extras and not any(map(audio_in, folders)):
        raise InputError(f"{extras} has no audio in {', '.join(f'{name}/' for name in _EXTRAS)}")
    folders[dataset / "_background_noise_"] = "sounds"
    others = [{"path": folder.resolve(), "format": layout} for folder, layout in folders.items() if audio_in(folder)]
    return template.changed("data", words=words, sources=[source, *others])


def starting_network(words: list[str]) -> Network:
    """A class that the shipped network has keeps its weights, and a new one starts as a faint unknown word."""
    shipped = weights.load(weights.SHIPPED)
    network = Network(shipped.size, [SILENCE, UNKNOWN, *words])
    is_new = torch.tensor([label not in shipped.labels for label in network.labels])
    rows = [shipped.labels.index(label if label in shipped.labels else UNKNOWN) for label in network.labels]
    head = {"classes.weight": shipped.classes.weight[rows], "classes.bias": shipped.classes.bias[rows] - 2 * is_new}
    network.load_state_dict(shipped.state_dict() | head)
    return network
