"""The speech that speed is measured on: real words if `SAYSO_CORPUS` is set, and the fixtures if not."""

import itertools
import wave
from pathlib import Path

import numpy as np
from scipy import signal

from harness.binary import ROOT, run
from sayso_train import _native
from sayso_train.data.prompts import COMMANDS
from sayso_train.files import write_wav
from sayso_train.units import RATE

CLIPS = 2000
_MICROPHONE_RATE = 48_000
_EXAMPLES = 5


class Inputs:
    def __init__(self, corpus: Path | None, folder: Path) -> None:
        files = sorted(corpus.glob("commands-test/[a-z]*/*")) if corpus else sorted(ROOT.glob("fixtures/*.wav"))
        words = [_native.read(file) for file in itertools.islice(itertools.cycle(files[::2]), CLIPS)]
        self.folder, self.clips, self.examples = folder, folder / "clips", folder / "examples"
        self.clips.mkdir()
        for number, samples in enumerate(words):
            write_wav(self.clips / f"{number}.wav", samples, RATE)
        self.clip = self.clips / "0.wav"

        minute = np.resize(np.concatenate(words[::33]), 60 * RATE)
        self._minute = np.asarray(signal.resample_poly(minute, _MICROPHONE_RATE, RATE), np.float32)
        minute.tofile(folder / f"speech-{RATE}.f32")
        self._minute.tofile(folder / f"speech-{_MICROPHONE_RATE}.f32")

        for word in COMMANDS:
            (self.examples / word).mkdir(parents=True)
            for number in range(_EXAMPLES):
                (self.examples / f"{word}/{number}.wav").symlink_to(ROOT / f"fixtures/{word}.wav")
        self.taught = folder / "taught.json"
        run("teach", self.examples, "--output", self.taught)

    def recording(self, minutes: int) -> Path:
        """A 48 kHz WAV file."""
        path, pcm = self.folder / f"{minutes}-minutes.wav", (self._minute.clip(-1, 1) * 32767).astype("<i2").tobytes()
        with wave.open(str(path), "wb") as file:
            file.setparams((1, 2, _MICROPHONE_RATE, 0, "NONE", ""))
            for _ in range(minutes):
                file.writeframes(pcm)
        return path
