import os
from pathlib import Path

import pytest

from bench import accuracy

# Just short of the figures in `assets/model-card.md`, which a better model raises.
AT_LEAST = {
    "top-one, %": 95.7,
    "top-one of the weakest class, %": 91.3,
    "command score: correct, %": 92.4,
    "heard in household noise at 10 dB, %": 86.7,
    "heard in babble at 10 dB, %": 76,
    "heard 20 dB quieter, %": 93.5,
    "heard in a reverberant room, %": 88,
    "heard through an 8 kHz headset, %": 91.5,
    "heard 0.7 s after a sentence, %": 91.5,
    "heard 0.7 s apart, %": 91.5,
}
AT_MOST = {
    "command score: wrong, %": 3,
    "command score: false positives, %": 0.3,
    "false alarms an hour in read speech": 11.1,
    "those for words that the sentence lacks": 4.5,
    "other English words that set off a command, %": 2.5,
    "Arabic words that set off a command, %": 14.3,
    "household noises that set off a command, %": 1.3,
    "median delay after the word's end, ms": 230,
}


@pytest.mark.skipif(not os.environ.get("SAYSO_CORPUS"), reason="SAYSO_CORPUS is not set")
def test_the_shipped_model_is_as_accurate_as_its_card_says(tmp_path):
    figures = dict(accuracy.measure(Path(os.environ["SAYSO_CORPUS"]), tmp_path))
    assert {name: figures[name] for name, least in AT_LEAST.items() if figures[name] < least} == {}
    assert {name: figures[name] for name, most in AT_MOST.items() if figures[name] > most} == {}
