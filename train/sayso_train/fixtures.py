"""Synthesises the words in `fixtures/`, in a voice blended for the tests: python -m sayso_train.fixtures DIR"""

import sys
from pathlib import Path

import numpy as np
from scipy.signal import resample_poly

from .data.lexicon import ipa_of
from .data.prompts import COMMANDS
from .data.voices import Kokoro
from .files import write_wav
from .units import RATE


def main(folder: Path) -> None:
    voice = Kokoro()
    for word in [*COMMANDS, "window"]:
        samples = resample_poly(voice.say(ipa_of(word) + ".", np.random.default_rng(3)), RATE, voice.rate)
        write_wav(folder / f"{word}.wav", samples * 0.5 / np.abs(samples).max(), RATE)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
