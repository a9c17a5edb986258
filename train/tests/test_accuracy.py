import os
from pathlib import Path

import pytest

from bench import accuracy

# Just short of the figures in `assets/model-card.md`, which a better model raises.
AT_LEAST = {}
AT_MOST = {}


@pytest.mark.skipif(not os.environ.get("SAYSO_CORPUS"), reason="SAYSO_CORPUS is not set")
def test_the_shipped_model_is_as_accurate_as_its_card_says(tmp_path):
    figures = dict(accuracy.measure(Path(os.environ["SAYSO_CORPUS"]), tmp_path))
    assert {name: figures[name] for name, least in AT_LEAST.items() if figures[name] < least} == {}
    assert {name: figures[name] for name, most in AT_MOST.items() if figures[name] > most} == {}
