"""Writes the network as streaming ONNX, in the format that `docs/model-format.md` describes.

The graph is built by hand: an engine's time goes to its nodes, and an exporter makes many.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ..data.lexicon import TOKENS
from ..recipe import digest
from ..units import BANDS, FRONT_END, Samples
from .network import CENTRE, LIFT, PATCH, PATCH_FILTERS, PATCH_PLACES, PATCH_STRIDE, SPREAD, Block, Network, Norm

FORMAT_VERSION = 1
_EMBEDDING = 64
# On either side of zero. Seven bits lose no accuracy, and compress to an eighth less than eight.
_LEVELS = 63
# A noise that starts and stops at once is half a word to this network. Chosen on validation clips.
_LEAST_SPEECH = 0.8


def _byte_scale(weight: Tensor) -> Tensor:
    return weight.abs().flatten(1).amax(1).clamp(min=1e-12).view(-1, *[1] * (weight.dim() - 1)) / _LEVELS


@torch.no_grad()
def rounded(network: Network) -> Network:
    """Gives the network the very weights that the file will hold, so that validation measures those."""
    for matrix in network.matrices():
        scale = _byte_scale(matrix)
        matrix.copy_((matrix / scale).round() * scale)
    return network


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []
        self.states: list[tuple[str, list[int]]] = []

    def node(self, operator: str, *inputs: str | Tensor, name: str = "", **attributes: Any) -> str:
        names = [self._constant(value) if isinstance(value, Tensor) else value for value in inputs]
        name = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [name], name, **attributes))
        return name

    def _constant(self, value: Tensor) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def byte_weights(self, weight: Tensor) -> str:
        """A quarter of the download. Engines multiply them out once, as they load."""
        scale = _byte_scale(weight)
        return self.node("Mul", self.node("Cast", (weight / scale).round().to(torch.int8), to=TensorProto.FLOAT), scale)

    def after_its_past(self, x: str, shape: list[int], axis: int) -> str:
        """Joins `x` to the state that the last run left, and leaves the end of both for the next."""
        state = f"state_{len(self.states)}"
        self.states.append((state, shape))
        joined = self.node("Concat", state, x, axis=axis)
        bounds = (torch.tensor([bound]) for bound in (-shape[axis], 2**63 - 1, axis))
        self.node("Slice", joined, *bounds, name=f"next_{state}")
        return joined

    def pointwise(self, x: str, weight: Tensor, bias: Tensor) -> str:
        return self.node("Conv", x, self.byte_weights(weight[..., None]), bias)


def _affine(norm: Norm) -> tuple[Tensor, Tensor]:
    assert norm.running_mean is not None and norm.running_var is not None
    scale = norm.weight / (norm.running_var + norm.eps).sqrt()
    return scale, norm.bias - norm.running_mean * scale


def _stem(graph: _Graph, network: Network) -> str:
    patches, mix = network.stem.patches, network.stem.mix
    x = graph.node("Add", "features", torch.tensor(LIFT))
    x = graph.after_its_past(x, [1, PATCH[0] - PATCH_STRIDE[0], BANDS], axis=1)
    weight = network.stem.filters().view(PATCH_FILTERS, 1, *PATCH) / SPREAD
    bias = patches.bias - CENTRE * weight.sum((1, 2, 3))
    x = graph.node("Conv", graph.node("Unsqueeze", x, torch.tensor([1])), weight, bias, strides=PATCH_STRIDE)
    weight = mix.weight.view(-1, 1, PATCH_PLACES, PATCH_FILTERS).permute(0, 3, 1, 2)
    x = graph.node("Conv", graph.node("Relu", x), graph.byte_weights(weight), mix.bias)
    return graph.node("Squeeze", x, torch.tensor([3]))


def _block(graph: _Graph, block: Block, x: str) -> str:
    scale, shift = _affine(block.norm)
    y = graph.after_its_past(x, [1, len(scale), block.memory], axis=2)
    y = graph.node("Conv", y, (block.taps * scale).T[:, None], shift, group=len(scale), dilations=[block.dilation])
    y = graph.node("Relu", graph.pointwise(y, block.expand.weight, block.expand.bias))
    return graph.node("Add", x, graph.pointwise(y, block.project.weight, block.project.bias))


@torch.no_grad()
def whitening(network: Network, words: Samples) -> nn.Linear:
    """Gives the directions in which `words` (frames, bands) vary most an equal say in a distance."""
    states = network.cpu().eval().early(torch.from_numpy(words)[None])[0]
    variances, directions = torch.linalg.eigh(torch.cov(states.T))
    weight = (directions / (variances + 1e-3 * variances.mean()).sqrt()).T[-_EMBEDDING:]
    scale = _byte_scale(weight)
    layer = nn.Linear(*weight.T.shape).requires_grad_(False)
    layer.weight.copy_((weight / scale).round() * scale)
    layer.bias.copy_(-layer.weight @ states.mean(0))
    return layer


@torch.no_grad()
def to_onnx(
    network: Network, embedding: nn.Linear, threshold: float, name: str | None, spells: bool
) -> onnx.ModelProto:
    network = network.cpu().requires_grad_(False)
    graph = _Graph()
    x = _stem(graph, network)
    for count, block in enumerate(network.blocks, 1):
        assert isinstance(block, Block)
        x = _block(graph, block, x)
        if count == network.size.embedding_block:
            graph.node(
                "Transpose", graph.pointwise(x, embedding.weight, embedding.bias), name="embedding", perm=[0, 2, 1]
            )
    scale, shift = _affine(network.norm)
    if spells:
        logits = graph.pointwise(x, network.tokens.weight * scale, network.tokens(shift))
        graph.node("Softmax", graph.node("Transpose", logits, perm=[0, 2, 1]), name="phonemes", axis=2)
    x = graph.node("Transpose", x, perm=[0, 2, 1])
    logits = graph.node("Add", graph.node("MatMul", x, (network.classes.weight * scale).T), network.classes(shift))
    graph.node("Softmax", logits, name="scores", axis=2)

    def floats(name: str, shape: Sequence[int | str]) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)

    inputs = [floats("features", [1, "frames", BANDS]), *(floats(*state) for state in graph.states)]
    widths = {"scores": len(network.labels), "embedding": embedding.out_features, "phonemes": len(TOKENS) * spells}
    outputs = [floats(name, [1, "steps", width]) for name, width in widths.items() if width]
    outputs += [floats(f"next_{name}", shape) for name, shape in graph.states]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "sayso", inputs, outputs, graph.constants),
        producer_name="sayso",
        opset_imports=[helper.make_opsetid("", 17)],
        ir_version=8,
    )
    metadata = {
        "format_version": FORMAT_VERSION,
        "id": name or digest(network.labels, network.classes.bias.tolist()),
        "labels": network.labels,
        "front_end": FRONT_END,
        "threshold": threshold,
        "least_speech": _LEAST_SPEECH,
    }
    helper.set_model_props(model, {"sayso": json.dumps(metadata)})
    onnx.checker.check_model(model, full_check=True)
    return model
