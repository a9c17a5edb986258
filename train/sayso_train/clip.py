"""One utterance, and where in its recording the speech is."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from . import _native
from .types import HOP, Samples

_WORD_RANGE = 10 ** (-27 / 10)
_LONGEST_GAP_FRAMES = 16
_LEAST_CONTRAST = 10 ** (12 / 10)


@dataclass(frozen=True)
class Clip:
    pcm: NDArray[np.int16]
    start: int
    end: int
    level: float
    """The RMS of `pcm` between `start` and `end`."""
    word: str = ""
    phonemes: str = ""
    speaker: str = ""

    @property
    def samples(self) -> Samples:
        """Scaled so that the speech has an RMS of 1."""
        return self.pcm * np.float32(1 / self.level)

    @property
    def spoken(self) -> Samples:
        return self.samples[self.start : self.end]

    def excerpt(self, start: int, end: int) -> "Clip":
        pcm = self.pcm[start:end]
        return replace(self, pcm=pcm, start=0, end=len(pcm), phonemes="")


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.dot(samples, samples) / len(samples))) + 1e-9


def clip_of(samples: Samples, word: str = "", phonemes: str = "", speaker: str = "") -> Clip | None:
    """Finds the speech; `None` if nothing stands out. Without a `word`, it may have long pauses."""
    power = np.exp(_native.log_mel(samples))
    if len(power) < 10:
        return None
    room = np.percentile(power, 10, axis=0)
    energy = np.convolve(np.maximum(power - 4 * room, 0).sum(axis=1), np.ones(3) / 3, "same")
    if energy.max() < room.sum() * _LEAST_CONTRAST:
        return None
    loud = np.flatnonzero(energy > max(energy.max() * _WORD_RANGE, room.sum() * 1.5))
    if word:
        runs = np.split(loud, np.flatnonzero(np.diff(loud) > _LONGEST_GAP_FRAMES) + 1)
        loud = max(runs, key=lambda run: energy[run].sum())
    start, end = max(int(loud[0]) - 1, 0) * HOP, int(loud[-1]) * HOP
    if end - start < 8 * HOP:
        return None
    scaled = samples * np.float32(32_000 / np.abs(samples).max())
    return Clip(scaled.astype(np.int16), start, end, rms(scaled[start:end]), word, phonemes, speaker)


def clip_around(speech: Samples, word: str = "", phonemes: str = "") -> Clip:
    """For speech that we put together ourselves, and so has no silence around it."""
    scaled = speech * np.float32(32_000 / (np.abs(speech).max() + 1e-9))
    return Clip(scaled.astype(np.int16), 0, len(speech), rms(scaled), word, phonemes)
