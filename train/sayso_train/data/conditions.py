"""The hard conditions that a model is measured in. These change the sound itself; training only imitates them."""

from collections.abc import Sequence

import numpy as np
from scipy import signal

from ..units import RATE, Random, Samples, seconds

_TELEPHONE_BAND = signal.butter(4, [300, 3400], "bandpass", fs=RATE, output="sos")


def gain(decibels: float) -> np.float32:
    return np.float32(10 ** (decibels / 20))


def rms(samples: Samples) -> np.float32:
    return np.float32(np.sqrt(np.dot(samples, samples) / len(samples)) + 1e-9)


class Conditions:
    """Each takes a word with its pauses, and the RMS of the word alone."""

    def __init__(
        self, talk: Sequence[Samples], noises: Sequence[Samples], rooms: Sequence[Samples], random: Random
    ) -> None:
        self._talk = [each / rms(each) for each in talk if len(each) > seconds(3)]
        self._noises = [each / rms(each) for each in noises if rms(each) > 1e-4]
        self._rooms, self._random = rooms, random
        available = {"noise": self._noises, "babble": self._talk, "room": rooms}
        self.names = ["plain", "higher", "telephone", *(name for name, sounds in available.items() if sounds)]

    def apply(self, name: str, samples: Samples, level: np.float32) -> Samples:
        match name:
            case "noise":
                return samples + self._stretch(self._noises, len(samples)) * level * gain(-10)
            case "babble":
                babble = np.sum(
                    [self._stretch(self._talk, len(samples)) for _ in range(self._random.integers(3, 8))], 0
                )
                return np.asarray(samples + babble * (level * gain(-10) / rms(babble)))
            case "room":
                response = self._any(self._rooms)
                response = response[max(int(np.abs(response).argmax()) - 16, 0) :][: seconds(0.8)]
                wet: Samples = signal.fftconvolve(samples, response)[: len(samples)]
                return wet * (rms(samples) / rms(wet))
            case "higher":
                # Three quarters as long is five semitones up.
                return np.asarray(signal.resample_poly(samples, 3, 4), np.float32)
            case "telephone":
                narrow = signal.resample_poly(signal.sosfilt(_TELEPHONE_BAND, samples), 1, 2)
                return np.asarray(signal.resample_poly(narrow, 2, 1)[: len(samples)], np.float32)
        return samples

    def _stretch(self, sounds: Sequence[Samples], length: int) -> Samples:
        sound = self._any(sounds)
        return np.asarray(sound.take(self._random.integers(len(sound)) + np.arange(length), mode="wrap"))

    def _any(self, sounds: Sequence[Samples]) -> Samples:
        return sounds[int(self._random.integers(len(sounds)))]
