"""Spoken words, to be put in files and streams."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.binary import json_lines
from sayso_train import _native
from sayso_train.data.conditions import Conditions, rms
from sayso_train.files import write_wav
from sayso_train.units import RATE, Samples, seconds


def pause(time: float) -> Samples:
    return np.zeros(seconds(time), np.float32)


@dataclass(frozen=True)
class Word:
    """A word in a stretch of audio, at the level that it was recorded at."""

    word: str
    samples: Samples
    start: int
    end: int

    @classmethod
    def read(cls, word: str, file: Path) -> "Word":
        samples = _native.read(file)
        # A clip in which no word stands out still counts.
        return cls(word, samples, *(_native.speech_span(samples) or (0, len(samples))))

    @property
    def level(self) -> np.float32:
        return rms(self.samples[self.start : self.end])

    def between(self, before: Samples, after: Samples) -> "Word":
        samples = np.concatenate([before, self.samples, after])
        return Word(self.word, samples, self.start + len(before), self.end + len(before))

    def trimmed(self, margin: float) -> "Word":
        """With only that many seconds of its own pause on either side."""
        start = max(self.start - seconds(margin), 0)
        return Word(self.word, self.samples[start : self.end + seconds(margin)], self.start - start, self.end - start)

    def heard_in(self, condition: str, conditions: Conditions) -> "Word":
        """Between pauses of 0.7 s, which the condition fills too."""
        slot = self.between(pause(0.7), pause(0.7))
        samples = conditions.apply(condition, slot.samples, slot.level)
        start, end = (at * len(samples) // len(slot.samples) for at in (slot.start, slot.end))
        return Word(self.word, samples, start, end)


def spotted(words: Sequence[Word], scratch: Path, *options: str) -> list[list[str]]:
    """What `sayso spot` reports for each, in a file of its own."""
    files = [scratch / f"word-{number}.wav" for number in range(len(words))]
    for word, file in zip(words, files, strict=True):
        write_wav(file, word.samples, RATE)
    reported: dict[str, list[str]] = {str(file): [] for file in files}
    for line in json_lines("spot", *files, *options):
        reported[line["file"]].append(line["word"])
    return list(reported.values())


def heard_alone(words: Sequence[Word], scratch: Path, *options: str) -> float:
    """In percent."""
    reports = zip(words, spotted(words, scratch, *options), strict=True)
    return 100 * sum(reported == [word.word] for word, reported in reports) / len(words)
