import json
import shutil
import subprocess
import sys

import pytest
import torch

from harness.binary import ROOT, json_lines, run
from sayso_train import _native
from sayso_train.data.acoustics import Acoustics
from sayso_train.data.prepare import Workspace, prepare
from sayso_train.data.prompts import COMMANDS
from sayso_train.data.scenes import MUST_NAME, Stage
from sayso_train.data.segments import Cutter
from sayso_train.data.sources import TRAINING, VALIDATION, recordings
from sayso_train.files import write_wav
from sayso_train.loop.fit import fit
from sayso_train.loop.run import Run
from sayso_train.loop.validation import Validation
from sayso_train.model import weights
from sayso_train.model.network import Network
from sayso_train.recipe import Goal, Recipe, Source
from sayso_train.units import InputError

SPEAKERS = {"training": "0a7c2a8d", "validation": "a69b9b3e", "testing": "bb05582b"}
RECIPE = """
seed = 1
network = { channels = 64, hidden = 64, dilations = [1, 2], embedding_block = 1 }
data = { words = ["yes", "stop"], sources = [{ path = "words", format = "speech-commands" }] }
scenes = { command = 0.7, other_word = 0.2, backwards = 0.1 }
loss = { steps = 0.2, alarm = 0.5, words = 1 }
schedule = { epochs = 2, steps_per_epoch = 100, batch = 8, learning_rate = 0.01, weight_decay = 0 }
goal = { alarms_an_hour = 0, other_words_taken = 0.5, lowest_threshold = 0.5 }
"""


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    """The test speaker's files are not audio, so reading one would draw a warning."""
    folder = tmp_path_factory.mktemp("corpora")
    for fixture in (ROOT / "fixtures").glob("*.wav"):
        (folder / "words" / fixture.stem).mkdir(parents=True)
        for speaker in SPEAKERS.values():
            shutil.copy(fixture, folder / "words" / fixture.stem / f"{speaker}_nohash_0.wav")
        (folder / "words" / fixture.stem / f"{SPEAKERS['testing']}_nohash_0.wav").write_text("not for training")
    (folder / "recipe.toml").write_text(RECIPE)
    return Workspace(folder, folder / "cache", 1)


@pytest.fixture
def recipe(workspace):
    return Recipe.read(workspace.corpora / "recipe.toml").changed("schedule", steps_per_epoch=2)


def step(workspace, *arguments):
    options = ["--cache", workspace.cache, "--corpora", workspace.corpora, "--cores", "1"]
    done = subprocess.run(
        [sys.executable, "-m", "sayso_train", *arguments, *options], cwd=ROOT / "train", capture_output=True, text=True
    )
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    return done.stdout


def fresh(recipe):
    torch.manual_seed(0)
    return Network(recipe.network, ["_silence_", "_unknown_", *recipe.data.words])


def labels(model, *fixtures):
    files = [ROOT / f"fixtures/{fixture}.wav" for fixture in fixtures]
    return [json_lines("classify", file, "--model", model)[0]["label"] for file in files]


def test_training_from_scratch_learns(workspace, tmp_path):
    step(workspace, "train", workspace.corpora / "recipe.toml", tmp_path / "run")
    first, last = map(json.loads, (tmp_path / "run/log.jsonl").read_text().splitlines())
    assert last["loss"]["words"] < 0.7 * first["loss"]["words"]
    step(workspace, "export", tmp_path / "run", tmp_path / "m.onnx")
    assert labels(tmp_path / "m.onnx", "yes", "stop", "window") == ["yes", "stop", "_unknown_"]


def test_an_export_fine_tunes_into_a_model_of_its_own_words(tmp_path):
    (tmp_path / "words.csv").write_text("word,distractor\nsí,\nir,\nventana,yes\n")
    run("init", tmp_path, "--words", tmp_path / "words.csv", "--language", "es", "--clip-ms", "1500")
    for word, fixture in {"sí": "yes", "ir": "go", "ventana": "window"}.items():
        (tmp_path / "clips" / word).mkdir(parents=True)
        for place, speaker in enumerate(SPEAKERS.values()):
            samples = _native.read(ROOT / f"fixtures/{fixture}.wav") * (1 - place / 10)
            write_wav(tmp_path / "clips" / word / f"{speaker}_nohash_0.wav", samples, 16_000)
    run("import", tmp_path / "clips", "--reviewed", "--campaign", tmp_path, "--data", tmp_path / "data")
    run("export", tmp_path / "export", "--data", tmp_path / "data")

    workspace, model = Workspace(tmp_path, tmp_path / "cache", 1), tmp_path / "m.onnx"
    printed = step(workspace, "fine-tune", tmp_path / "export", model, "--rounds", "1", "--real-only")
    assert "words: ir, sí" in printed and "test speakers: top-one" in printed
    assert labels(model, "yes", "go") == ["sí", "ir"]


def test_an_interrupted_run_ends_with_the_same_weights(workspace, recipe, tmp_path, monkeypatch):
    dataset, interrupted, whole = prepare(recipe.data, workspace), Run(tmp_path / "a"), Run(tmp_path / "b")
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Run, "log", lambda *_: sys.exit())
        fit(fresh(recipe), recipe, dataset, interrupted)
    for each in (interrupted, whole):
        fit(fresh(recipe), recipe, dataset, each)
    ends = (weights.load(each.weights("last")).state_dict() for each in (interrupted, whole))
    torch.testing.assert_close(*ends, rtol=0, atol=0)


def test_a_run_is_not_resumed_under_another_recipe_or_other_data(recipe, tmp_path):
    started = Run(tmp_path)
    started.open(recipe, "these clips")
    started.checkpoint.touch()
    started.open(recipe.changed("goal", lowest_threshold=0.6), "these clips")
    with pytest.raises(InputError, match="the recipe changed"):
        started.open(recipe.changed("loss", alarm=2), "these clips")
    with pytest.raises(InputError, match="the data changed"):
        started.open(recipe, "other clips")


def test_a_goal_that_no_threshold_meets_is_an_error(workspace, recipe):
    network = fresh(recipe)
    network.classes.bias.data[-1] = 100
    scores = Validation(prepare(recipe.data, workspace), VALIDATION, recipe.data.words).measure(network)
    with pytest.raises(InputError, match="no threshold meets the goal"):
        scores.at_the_goal(Goal(alarms_an_hour=0, other_words_taken=0, lowest_threshold=0.3))


def test_every_step_of_a_scene_has_an_answer_and_each_word_its_moment(workspace, recipe):
    torch.manual_seed(0)
    dataset = prepare(recipe.data, workspace)
    stage = Stage(dataset, Cutter(dataset, COMMANDS, []).kinds(TRAINING), recipe.scenes, 2 + len(COMMANDS))
    scenes = stage.scenes(100, Acoustics(dataset))
    assert scenes.features.isfinite().all() and scenes.allowed.any(2).all()
    assert set(scenes.words[:, 2].tolist()) == set(range(1, 2 + len(COMMANDS)))
    for scene, end, label in scenes.words.tolist():
        assert scenes.allowed[scene, end + MUST_NAME.start].nonzero().flatten().tolist() == [label]


def test_a_held_out_word_is_in_no_scene(workspace, recipe):
    kinds = Cutter(prepare(recipe.data, workspace), ["yes"], ["window"]).kinds(TRAINING)
    texts = {segment.text for segments in kinds.values() for segment in segments}
    assert "stop" in texts and "window" not in texts


@pytest.mark.parametrize(
    ("layout", "audio", "table", "text"),
    [
        ("librispeech", "19/198/19-198-0.flac", "19/198/19-198.trans.txt", "19-198-0 Say when\n"),
        (
            "common-voice",
            "en/clips/a.mp3",
            "en/validated.tsv",
            "\ufeffclient_id\tpath\tsentence\r\nx\ta.mp3\tSay when\r\n",
        ),
    ],
)
def test_corpora_are_read_as_they_unpack(tmp_path, layout, audio, table, text):
    (tmp_path / audio).parent.mkdir(parents=True)
    (tmp_path / audio).touch()
    (tmp_path / table).write_text(text, "utf-8")
    (found,) = recordings(Source(path=tmp_path, format=layout), tmp_path)
    assert (found.path, found.text) == (tmp_path / audio, "Say when")


@pytest.mark.parametrize("name", ["sayso", "fine-tune"])
def test_the_recipes_are_valid(name):
    assert sum(Recipe.read(ROOT / f"train/recipes/{name}.toml").scenes.values()) == pytest.approx(1)
