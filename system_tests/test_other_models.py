"""Classifiers that PyTorch exports, run by `sayso` and held to onnxruntime and torchaudio."""

import json
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
import pytest
import torch
from scipy.io import wavfile
from torch import Tensor, nn
from torchaudio import transforms

from harness.binary import ROOT, SAYSO, json_lines, run

# The exporter that needs no other package.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

SECOND = 16_000
LABELS = ["yes", "_unknown_", "left", "_silence_", "stop"]
MELS = {"n_fft": 512, "win_length": 400, "hop_length": 160, "n_mels": 40, "f_min": 20, "f_max": 7600}


def spoken(word: str) -> Tensor:
    """A second of it, over a little noise."""
    samples = torch.from_numpy(wavfile.read(ROOT / f"fixtures/{word}.wav")[1][:SECOND] / np.float32(32768))
    return nn.functional.pad(samples, (0, SECOND - len(samples))) + 0.003 * torch.randn(SECOND)


def write(path: Path, samples: Tensor) -> Path:
    path.parent.mkdir(exist_ok=True, parents=True)
    wavfile.write(path, SECOND, samples.numpy())
    return path


def export(path: Path, network: nn.Module, example: Tensor, features: dict[str, Any] | None = None) -> list[Any]:
    """Gives the options that name it."""
    axes = {"x": {0: "batch"}}
    torch.onnx.export(network.eval(), (example,), path, dynamo=False, input_names=["x"], dynamic_axes=axes)
    labels, described = path.with_suffix(".labels.txt"), path.with_suffix(".features.json")
    labels.write_text("\r\n".join(LABELS), "utf-8-sig")
    if features:
        described.write_text(json.dumps(features))
    return ["--model", path, "--labels", labels, *(["--features", described] if features else [])]


def our_scores(clip: Path, options: list[Any]) -> list[float]:
    [line] = json_lines("classify", clip, "--scores", *options)
    return [line["scores"][label] for label in LABELS]


def failure(*arguments: Any) -> str:
    result = subprocess.run([SAYSO, *arguments], capture_output=True, text=True)
    assert result.returncode == 1
    return result.stderr


@pytest.fixture(autouse=True)
def seeded() -> None:
    torch.manual_seed(0)


class Recurrent(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gru, self.classes = nn.GRU(13, 16, batch_first=True), nn.Linear(16, len(LABELS))

    def forward(self, mfccs: Tensor) -> Tensor:
        return (8 * self.classes(self.gru(mfccs / 20)[0].mean(1))).softmax(1)


def convolutional(*first: nn.Module) -> nn.Module:
    layers = [nn.Conv1d(1, 8, 80, 16), nn.InstanceNorm1d(8), nn.ReLU(), nn.MaxPool1d(4), nn.Conv1d(8, 8, 3)]
    return nn.Sequential(*first, *layers, nn.BatchNorm1d(8), nn.Flatten(), nn.Linear(8 * 247, len(LABELS)))


def separable() -> nn.Module:
    layers = [nn.Conv2d(1, 8, (10, 4), 2), nn.ReLU(), nn.Conv2d(8, 8, 3, padding=1, groups=8), nn.Conv2d(8, 8, 1)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(8, len(LABELS)), nn.LogSoftmax(1))


def log_mels(samples: Tensor, offset: float = 1e-6, **settings: Any) -> Tensor:
    return (transforms.MelSpectrogram(**settings)(samples) + offset).log()


@pytest.mark.parametrize(
    ("network", "prepare", "features"),
    [
        (convolutional, lambda x: x[None, None], None),
        (lambda: convolutional(nn.Unflatten(1, (1, SECOND))), lambda x: x[None], None),
        (separable, lambda x: log_mels(x, **MELS)[None, None], {"kind": "log_mel", "log": "natural", **MELS}),
        (
            Recurrent,
            lambda x: transforms.MFCC(n_mfcc=13, melkwargs=MELS)(x).T[None],
            {"kind": "mfcc", "n_mfcc": 13, **MELS},
        ),
    ],
)
def test_a_classifier_gives_onnxruntimes_scores(tmp_path: Path, network: Any, prepare: Any, features: Any) -> None:
    samples = spoken("left")
    options = export(tmp_path / "model.onnx", network(), prepare(samples), features)
    [[outputs]] = onnxruntime.InferenceSession(options[1]).run(None, {"x": prepare(samples).numpy()})
    expected = outputs if network is Recurrent else torch.from_numpy(outputs).softmax(0)
    np.testing.assert_allclose(our_scores(write(tmp_path / "clip.wav", samples), options), expected, atol=2e-4)


SLANEY = {"n_fft": 401, "n_mels": 30, "norm": "slaney", "mel_scale": "slaney", "pad_mode": "constant"}
UNCENTRED = {"n_fft": 1024, "win_length": 481, "n_mels": 20, "center": False, "power": 1}


@pytest.mark.filterwarnings("ignore:At least one mel filterbank")
@pytest.mark.parametrize(
    ("features", "torchaudios"),
    [
        ({"kind": "mfcc"}, lambda x: transforms.MFCC()(x)),
        ({"kind": "mfcc", "log": "natural", **MELS}, lambda x: transforms.MFCC(log_mels=True, melkwargs=MELS)(x).T),
        ({"kind": "log_mel", "log": "natural", **SLANEY}, lambda x: log_mels(x, **SLANEY)),
        (
            {"kind": "log_mel", "log": "natural", "log_offset": 0.1, **UNCENTRED},
            lambda x: log_mels(x, 0.1, **UNCENTRED),
        ),
        (
            {"kind": "log_mel", "log": "decibels", "top_db": 40, **MELS},
            lambda x: transforms.AmplitudeToDB(top_db=40)(transforms.MelSpectrogram(**MELS)(x)),
        ),
    ],
)
@torch.no_grad()
def test_features_are_torchaudios(tmp_path: Path, features: Any, torchaudios: Any) -> None:
    """The network is blind to torchaudio's features, and magnifies any difference from them."""
    samples = spoken("stop")
    expected = torchaudios(samples)[None]
    probe = nn.Linear(expected.numel(), len(LABELS))
    probe.weight.normal_(std=10 / expected.numel() ** 0.5 / expected.std())
    probe.bias.copy_(-probe.weight @ expected.flatten())
    options = export(tmp_path / "model.onnx", nn.Sequential(nn.Flatten(), probe), expected, features)
    np.testing.assert_allclose(our_scores(write(tmp_path / "clip.wav", samples), options), 1 / len(LABELS), atol=1e-3)


class Tones(nn.Module):
    """Hears each word as a pitch of its own, if the window holds enough of it."""

    def __init__(self, rate: int) -> None:
        super().__init__()
        phases = 2 * torch.pi * torch.arange(1, len(LABELS) + 1)[:, None] * 400 * torch.arange(rate) / rate
        self.register_buffer("waves", torch.stack([phases.sin(), phases.cos()]).mT / rate)
        self.register_buffer("floor", torch.tensor([5.0 * (label == "_silence_") for label in LABELS]))

    def forward(self, samples: Tensor) -> Tensor:
        return 200 * ((samples @ self.waves[0]) ** 2 + (samples @ self.waves[1]) ** 2).sqrt() + self.floor


def tone(word: str) -> Tensor:
    """A second, with the word in its middle."""
    sound = 0.5 * (2 * torch.pi * 400 * (LABELS.index(word) + 1) * torch.arange(6400) / SECOND).sin()
    return nn.functional.pad(sound, (4800, 4800))


@pytest.fixture
def tones(tmp_path: Path) -> list[Any]:
    return export(tmp_path / "tones.onnx", Tones(SECOND), torch.zeros(1, SECOND))


def test_a_classifier_slides_over_a_stream_as_its_scores_from_onnxruntime_do(tmp_path: Path, tones: list[Any]) -> None:
    words = ["yes", "yes", "_unknown_", "stop"]
    samples = torch.cat([nn.functional.pad(tone(word), (SECOND, 2 * SECOND)) for word in words])
    audio, labels, scores = write(tmp_path / "stream.wav", samples), tmp_path / "words.txt", tmp_path / "scores.csv"
    labels.write_text("".join(f"{word}, {1000 + 4000 * place}\n" for place, word in enumerate(words)))
    windows = samples.unfold(0, SECOND, 640).contiguous().numpy()
    [logits] = onnxruntime.InferenceSession(tones[1]).run(None, {"x": windows})
    rows = np.column_stack([1000 + 40 * np.arange(len(logits)), logits])
    np.savetxt(scores, rows, "%g", ",", header=",".join(["time_ms", *LABELS]), comments="")

    assert [found["word"] for found in json_lines("spot", audio, *tones)] == ["yes", "yes", "stop"]
    [ours] = json_lines("eval", "stream", audio, labels, *tones)
    assert [ours] == json_lines("eval", "stream", audio, labels, "--scores", scores)
    assert (ours["paper"]["correct"], ours["paper"]["wrong"]) == (1, 0)
    assert json_lines("eval", "false-alarms", audio, *tones)[0]["false_alarms"] == 3


def test_a_classifier_is_measured_beside_the_shipped_model(tmp_path: Path, tones: list[Any]) -> None:
    for word in ["yes", "left", "stop"]:
        write(tmp_path / f"set/{word}/long.wav", nn.functional.pad(tone(word), (2 * SECOND, 0)))
    assert json_lines("eval", "top-one", tmp_path / "set", *tones)[0]["accuracy"] == 1
    [figures] = json_lines("eval", "compare", tones[1], "shipped", "--clips", tmp_path / "set")
    assert [system["top_one"]["count"] for system in figures["systems"]] == [3, 0]


def test_a_model_for_8_khz_must_say_so(tmp_path: Path) -> None:
    options = export(tmp_path / "m.onnx", Tones(8000), torch.zeros(1, 8000), {"kind": "waveform", "sample_rate": 8000})
    clip = write(tmp_path / "clip.wav", tone("stop"))
    assert "\tstop\t" in run("classify", clip, *options)
    assert "takes [any, 8000]" in failure("classify", clip, *options[:4])


def test_weights_may_be_in_a_file_beside_the_model(tmp_path: Path, tones: list[Any]) -> None:
    onnx.save(onnx.load(tones[1]), tones[1], save_as_external_data=True, location="tones.onnx.data")
    assert (tmp_path / "tones.onnx.data").exists()
    assert "\tleft\t" in run("classify", write(tmp_path / "clip.wav", tone("left")), *tones)


def test_each_mistake_is_named(tmp_path: Path, tones: list[Any]) -> None:
    clip, features = ROOT / "fixtures/yes.wav", tmp_path / "features.json"
    assert "give --labels" in failure("classify", clip, *tones[:2])
    assert "only a Sayso model hears typed and taught words" in failure("eval", "teach", tmp_path, *tones)
    for described, cause in [
        ({"kind": "mfcc", "hop": 160}, "unknown field `hop`"),
        ({"kind": "log_mel"}, "`log` must be"),
        ({"kind": "mfcc", "hop_length": 0}, "`hop_length` is 0"),
        ({"kind": "mfcc"}, "81 frames of 40 values"),
    ]:
        features.write_text(json.dumps(described))
        assert cause in failure("classify", clip, *tones, "--features", features)
    for labels, cause in [("yes\nno", "gives 5 scores, but there are 2 labels"), ("yes\nYes", '"Yes" is there twice')]:
        tones[3].write_text(labels)
        assert cause in failure("classify", clip, *tones)

    model = onnx.load(tones[1])
    model.graph.node[-1].op_type = "Det"
    onnx.save(model, tones[1])
    tones[3].write_text("\n".join(LABELS))
    assert "the operator `Det`" in failure("classify", clip, *tones)
