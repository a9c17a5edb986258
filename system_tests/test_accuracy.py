import os
from pathlib import Path

import pytest

from bench import accuracy
from bench.held_out import HeldOut

# Just short of the shipped model's figures on validation speakers. The test speakers must not choose a model.
AT_LEAST = {
    "top-one, %": 96,
    "top-one of the weakest class, %": 86,
    "command score: correct, %": 95,
    "heard in household noise at 10 dB, %": 85,
    "heard in babble at 10 dB, %": 83.5,
    "heard 20 dB quieter, %": 92,
    "heard in a reverberant room, %": 81.5,
    "heard through an 8 kHz headset, %": 92.5,
    "heard 0.7 s after a sentence, %": 94,
    "heard 0.7 s apart, %": 94,
    "taught words: the speaker's other takes heard, %": 97,
    "typed: the digits, %": 88,
}
AT_MOST = {
    "command score: wrong, %": 2,
    "command score: false positives, %": 1,
    "false alarms an hour in read speech": 4.5,
    "those for words that the sentence lacks": 2,
    "other English words that set off a command, %": 2,
    "Arabic words that set off a command, %": 12,
    "household noises that set off a command, %": 7.5,
    "median delay after the word's end, ms": 320,
    "their other words taken for a taught one, %": 2,
    "false alarms an hour by taught words": 1,
    "typed: false alarms an hour in read speech": 2.5,
}


@pytest.mark.skipif(not os.environ.get("SAYSO_CORPUS"), reason="SAYSO_CORPUS is not set")
def test_the_shipped_model_keeps_its_accuracy(tmp_path):
    figures = dict(accuracy.measure(HeldOut(Path(os.environ["SAYSO_CORPUS"]), "validation"), tmp_path))
    assert {name: figures[name] for name, least in AT_LEAST.items() if figures[name] < least} == {}
    assert {name: figures[name] for name, most in AT_MOST.items() if figures[name] > most} == {}
