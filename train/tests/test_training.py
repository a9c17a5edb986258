import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from bench.binary import ROOT, json_lines
from sayso_train import fit, lexicon, synthesis
from sayso_train.acoustics import Acoustics
from sayso_train.corpus import Sources
from sayso_train.lexicon import COMMANDS, phonemes_of
from sayso_train.mining import Miner
from sayso_train.network import Network
from sayso_train.scenes import MUST_NAME, Stage
from sayso_train.speakers import Speakers

LABELS = ["_silence_", "_unknown_", *COMMANDS]
SPEAKERS = {"training": "0a7c2a8d", "validation": "a69b9b3e", "testing": "bb05582b"}


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """The paper's layout. The test speaker's files are not audio, so reading one would fail."""
    folder = tmp_path_factory.mktemp("dataset")
    for fixture in (ROOT / "fixtures").glob("*.wav"):
        (folder / fixture.stem).mkdir()
        for speaker in SPEAKERS.values():
            shutil.copy(fixture, folder / fixture.stem / f"{speaker}_nohash_0.wav")
        (folder / fixture.stem / f"{SPEAKERS['testing']}_nohash_0.wav").write_text("not for training")
    return folder


def stage_for(dataset):
    corpus = Sources(dataset, None).read("training")
    return Stage(Speakers(corpus, [], COMMANDS), Acoustics(corpus), LABELS)


def test_a_dataset_alone_trains_into_a_model_that_sayso_loads(dataset, tmp_path):
    options = ["--cache", tmp_path, "--rounds", "1", "--real-only"]
    subprocess.run(
        [sys.executable, "-m", "sayso_train", dataset, tmp_path / "m.onnx", *options], cwd=ROOT / "train", check=True
    )
    (line,) = json_lines("classify", ROOT / "fixtures/yes.wav", "--model", tmp_path / "m.onnx")
    assert line["label"] in LABELS


def test_an_interrupted_run_ends_with_the_same_weights(dataset, tmp_path, monkeypatch):
    monkeypatch.setattr(fit, "FRESH_SCENES", fit.BATCH)
    monkeypatch.setattr(fit, "ROUNDS_PER_MINING", 1)
    monkeypatch.setattr(fit, "ROUNDS_PER_REPORT", 1)

    def train(checkpoint, report=str):
        torch.manual_seed(0)
        network = Network(len(LABELS))
        fit.fit(network, stage_for(dataset), Miner([], LABELS), fit.Schedule(1, 2, 0), tmp_path / checkpoint, report)
        return network.state_dict()

    with pytest.raises(SystemExit):
        train("interrupted", report=sys.exit)
    torch.testing.assert_close(train("interrupted"), train("whole"), rtol=0, atol=0)


def test_every_step_of_a_scene_has_an_answer_and_each_word_its_moment(dataset):
    stage, random = stage_for(dataset), np.random.default_rng(0)
    scenes = [stage.scene(random) for _ in range(200)]
    assert {label for scene in scenes for label, _ in scene.words} == set(range(1, len(LABELS)))
    for scene in scenes:
        assert np.isfinite(scene.features).all() and scene.allowed.any(axis=1).all()
        for label, end in scene.words:
            assert np.flatnonzero(scene.allowed[end + MUST_NAME.start]).tolist() == [label]


def test_a_homophone_is_never_a_negative():
    alike = [word for word in ("know", "write", "now", "white") if lexicon.sounds_like(phonemes_of(word), COMMANDS)]
    assert alike == ["know", "write"]
    negatives = {take.phonemes for take in synthesis.plan(COMMANDS, {}, ["I KNOW"], 1) if take.label == "_unknown_"}
    assert phonemes_of("now") in negatives and not negatives & set(map(phonemes_of, COMMANDS))
