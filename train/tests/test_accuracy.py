import os
from pathlib import Path

import pytest

from bench import accuracy

# Just short of the figures in `assets/model-card.md` and `docs/your-own-words.md`, which a better model raises.
AT_LEAST = {
    "top-one, %": 96,
    "top-one of the weakest class, %": 92,
    "command score: correct, %": 90.5,
    "heard in household noise at 10 dB, %": 87,
    "heard in babble at 10 dB, %": 76.5,
    "heard 20 dB quieter, %": 92.7,
    "heard in a reverberant room, %": 88.7,
    "heard through an 8 kHz headset, %": 91,
    "heard 0.7 s after a sentence, %": 91.2,
    "heard 0.7 s apart, %": 90.2,
    "taught words: the speaker's other takes heard, %": 94,
}
AT_MOST = {
    "command score: wrong, %": 3.3,
    "command score: false positives, %": 0.3,
    "false alarms an hour in read speech": 10.4,
    "those for words that the sentence lacks": 3.7,
    "other English words that set off a command, %": 2.5,
    "Arabic words that set off a command, %": 12.7,
    "household noises that set off a command, %": 2,
    "median delay after the word's end, ms": 230,
    "their other words taken for a taught one, %": 2,
    "false alarms an hour by taught words": 1,
}


@pytest.mark.skipif(not os.environ.get("SAYSO_CORPUS"), reason="SAYSO_CORPUS is not set")
def test_the_shipped_model_is_as_accurate_as_its_card_says(tmp_path):
    figures = dict(accuracy.measure(Path(os.environ["SAYSO_CORPUS"]), tmp_path))
    assert {name: figures[name] for name, least in AT_LEAST.items() if figures[name] < least} == {}
    assert {name: figures[name] for name, most in AT_MOST.items() if figures[name] > most} == {}
