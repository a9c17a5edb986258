import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from torch.nn import functional

from sayso_train.export import round_to_bytes, to_onnx, whitening
from sayso_train.network import TAPS, Network, _Filter, scores_of
from sayso_train.restore import restored

LABELS = ["_silence_", "_unknown_", "next", "back"]


@pytest.fixture
def network():
    torch.manual_seed(0)
    network = Network(len(LABELS))
    network(torch.randn(8, 40, 40) * 4 - 5)  # Moves the norms' statistics off their defaults.
    round_to_bytes(network)
    return network


@pytest.mark.parametrize("steps_per_run", [1, 7, 70])
def test_another_engine_streams_the_export_to_pytorchs_scores(network, steps_per_run):
    features = (torch.randn(1, 280, 40) * 4 - 5).numpy()
    layer = whitening(network, features)
    session = onnxruntime.InferenceSession(to_onnx(network, layer, LABELS, 0.5, "test").SerializeToString())
    state = {each.name: np.zeros(each.shape, np.float32) for each in session.get_inputs()[1:]}
    outputs = []
    for frames in np.split(features, 70 // steps_per_run, axis=1):
        scores, embedding, *after = session.run(None, {"features": frames} | state)
        state = dict(zip(state, after, strict=True))
        outputs.append((scores, embedding))
    scores, embedding = (np.concatenate(parts, axis=1) for parts in zip(*outputs, strict=True))
    np.testing.assert_allclose(scores, scores_of(network, features), atol=1e-4)
    np.testing.assert_allclose(embedding, layer(network.early(torch.from_numpy(features))), atol=1e-2)


def test_a_restored_network_computes_what_its_file_does(network, tmp_path):
    features = torch.randn(2, 80, 40) * 4 - 5
    onnx.save(to_onnx(network, whitening(network, features.numpy()), LABELS, 0.5, "test"), tmp_path / "m.onnx")
    copy = restored(tmp_path / "m.onnx", [*LABELS[:2], "back", "next"], torch.randn(4, 80, 40))
    np.testing.assert_allclose(
        scores_of(copy, features.numpy())[..., [0, 1, 3, 2]], scores_of(network, features.numpy()), atol=1e-3
    )


@pytest.mark.parametrize("steps", [3, 20])
def test_the_filter_and_its_gradient_equal_pytorchs_convolution(steps):
    x = torch.randn(2, steps, 3, dtype=torch.double, requires_grad=True)
    taps = torch.randn(TAPS, 3, dtype=torch.double, requires_grad=True)
    expected = functional.conv1d(functional.pad(x.mT, (2 * (TAPS - 1), 0)), taps.T[:, None], dilation=2, groups=3).mT
    torch.testing.assert_close(_Filter.apply(x, taps, 2), expected)
    assert torch.autograd.gradcheck(_Filter.apply, (x, taps, 2))
