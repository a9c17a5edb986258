import numpy as np
import onnxruntime
import pytest
import torch
from torch.nn import functional

from sayso_train import _native
from sayso_train.data.acoustics import in_bands
from sayso_train.data.spectra import fine_power
from sayso_train.device import DEVICE
from sayso_train.model import weights
from sayso_train.model.export import rounded, to_onnx, whitening
from sayso_train.model.network import TAPS, Block, Network, scores_of
from sayso_train.recipe import Size
from sayso_train.units import FLOOR

SIZE = Size(channels=72, hidden=40, dilations=[1, 3, 2], embedding_block=2)
ROOT = weights.SHIPPED.parents[2]


def streamed(model, features, steps_per_run):
    session = onnxruntime.InferenceSession(model)
    state, outputs = {each.name: np.zeros(each.shape, np.float32) for each in session.get_inputs()[1:]}, []
    for frames in np.split(features, len(features) // (4 * steps_per_run)):
        scores, embedding, phonemes, *after = session.run(None, {"features": frames[None]} | state)
        state = dict(zip(state, after, strict=True))
        outputs.append((scores[0], embedding[0], phonemes[0]))
    return map(np.concatenate, zip(*outputs, strict=True))


@pytest.mark.parametrize("steps_per_run", [1, 7, 70])
def test_another_engine_streams_the_export_to_pytorchs_scores(steps_per_run):
    torch.manual_seed(0)
    network = Network(SIZE, ["_silence_", "_unknown_", "next", "back"])
    network(torch.randn(8, 40, 40) * 4 - 5)  # Moves the norms' statistics off their defaults.
    features = (torch.randn(280, 40) * 4 - 5).numpy()
    layer = whitening(rounded(network), features)
    model = to_onnx(network, layer, 0.5, "test", spells=True).SerializeToString()
    scores, embedding, phonemes = streamed(model, features, steps_per_run)
    classes, tokens = scores_of(network, features)
    np.testing.assert_allclose(scores, classes, atol=1e-4)
    np.testing.assert_allclose(phonemes, tokens, atol=1e-2)
    np.testing.assert_allclose(embedding, layer(network.early(torch.from_numpy(features)[None]))[0], atol=1e-2)


def test_the_kept_weights_are_those_of_the_shipped_model():
    features = _native.log_mel(np.pad(_native.read(ROOT / "fixtures/left.wav"), 16_000))[:280]
    scores, *_ = streamed(ROOT / "assets/model.onnx", features, 70)
    np.testing.assert_allclose(scores, scores_of(rounded(weights.load(weights.SHIPPED)), features)[0], atol=1e-3)


@pytest.mark.parametrize(("steps", "dilation"), [(3, 2), (20, 3), (20, 1)])
def test_the_folded_filter_is_a_dilated_convolution(steps, dilation):
    block, x = Block(SIZE, dilation), torch.randn(2, steps, SIZE.channels)
    padded = functional.pad(x.mT, (dilation * (TAPS - 1), 0))
    expected = functional.conv1d(padded, block.taps.T[:, None], dilation=dilation, groups=SIZE.channels).mT
    torch.testing.assert_close(block.filtered(x), expected)


def test_scenes_are_staged_in_the_features_that_the_product_makes():
    samples = _native.read(ROOT / "fixtures/stop.wav")
    staged = (in_bands(fine_power(torch.from_numpy(samples)).to(DEVICE), torch.ones(()).to(DEVICE)) + FLOOR).log()
    assert np.abs(staged.cpu().numpy() - _native.log_mel(samples)).mean() < 0.1
