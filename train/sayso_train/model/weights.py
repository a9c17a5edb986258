"""A network in a file, as floats, so that training can go on from it."""

from pathlib import Path

import torch

from ..files import whole_or_not_at_all
from ..recipe import Size
from .network import Network

SHIPPED = Path(__file__).parents[2] / "weights/sayso.pt"


def save(network: Network, path: Path) -> None:
    # Half precision is still sixteen times as fine as the model file's.
    weights = {name: (each.half() if each.dim() > 1 else each).cpu() for name, each in network.state_dict().items()}
    with whole_or_not_at_all(path) as unfinished:
        torch.save({"size": network.size.model_dump(), "labels": network.labels, "weights": weights}, unfinished)


def load(path: Path) -> Network:
    saved = torch.load(path)
    network = Network(Size(**saved["size"]), saved["labels"])
    network.load_state_dict(saved["weights"])
    return network


@torch.no_grad()
def grown(small: Network, size: Size) -> Network:
    """A wider and deeper network that gives the same scores, since nothing listens to its new parts yet."""
    network = Network(size, small.labels)
    for name, new in network.blocks[len(small.blocks) :].named_parameters():
        if ".project." in name:
            new.zero_()
    state = network.state_dict()
    for name, old in small.state_dict().items():
        if old.dim() == 2 and name.endswith(".weight"):
            state[name][: len(old)] = 0
        state[name][tuple(map(slice, old.shape))] = old
    return network
