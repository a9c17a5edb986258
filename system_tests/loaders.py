"""The real torchaudio and Hugging Face loaders read an export. `make loaders` installs them and runs this."""

import datasets
import pytest
import torchaudio

from harness.binary import ROOT, run
from sayso_train import _native
from sayso_train.files import write_wav

SPEAKERS = {"training": "0a7c2a8d", "validation": "a69b9b3e", "testing": "bb05582b"}
# A word may be called as a split is, or have a space or another script in it.
WORDS = {"sí": "yes", "zoom in": "go", "test": "stop"}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("campaign")
    (folder / "words.txt").write_text("\n".join(WORDS))
    run("init", folder, "--words", folder / "words.txt", "--language", "es")
    for word, fixture in WORDS.items():
        (folder / "clips" / word).mkdir(parents=True)
        for place, speaker in enumerate(SPEAKERS.values()):
            samples = _native.read(ROOT / f"fixtures/{fixture}.wav") * (1 - place / 10)
            write_wav(folder / "clips" / word / f"{speaker}_nohash_0.wav", samples, 16_000)
    run("import", folder / "clips", "--reviewed", "--campaign", folder, "--data", folder / "data")
    return folder / "data"


def test_torchaudio_reads_each_split(data, tmp_path):
    run("export", tmp_path / "SpeechCommands/speech_commands_v0.02", "--data", data)
    for split, speaker in SPEAKERS.items():
        clips = list(torchaudio.datasets.SPEECHCOMMANDS(tmp_path, subset=split))
        assert sorted(clip[2:] for clip in clips) == [(word, speaker, 0) for word in sorted(WORDS)]
        assert {(samples.shape, rate) for samples, rate, *_ in clips} == {((1, 16_000), 16_000)}


@pytest.mark.parametrize("by_its_card", [False, True])
def test_hugging_face_reads_each_split(data, tmp_path, by_its_card):
    folder = str(tmp_path / "words")
    run("export", folder, "--format", "audiofolder", "--data", data)
    source = {"path": folder} if by_its_card else {"path": "audiofolder", "data_dir": folder}
    splits = datasets.load_dataset(**source, cache_dir=tmp_path / "cache")
    for split, speaker in zip(["train", "validation", "test"], SPEAKERS.values(), strict=True):
        assert sorted((row["label"], row["speaker"]) for row in splits[split]) == [
            (word, speaker) for word in sorted(WORDS)
        ]
        assert splits[split][0]["audio"].get_all_samples().data.shape == (1, 16_000)
