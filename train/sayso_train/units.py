"""Names and units that the modules share."""

import json

import numpy as np
from numpy.typing import NDArray

from . import _native

Random = np.random.Generator
Samples = NDArray[np.float32]

FRONT_END = json.loads(_native.front_end_settings())
RATE: int = FRONT_END["sample_rate"]
HOP: int = FRONT_END["hop"]
BANDS: int = FRONT_END["bands"]
FLOOR: float = FRONT_END["floor"]
FRAMES_PER_STEP = 4
STEP = HOP * FRAMES_PER_STEP
# The teacher hears in ticks of 20 ms, so prepared data is timed in those.
FRAMES_PER_TICK = 2
TICKS_PER_STEP = FRAMES_PER_STEP // FRAMES_PER_TICK
TICK = HOP * FRAMES_PER_TICK

SILENCE = "_silence_"
UNKNOWN = "_unknown_"
FIRST_COMMAND = 2


def seconds(time: float) -> int:
    """That long, in samples."""
    return round(time * RATE)


class InputError(Exception):
    """Something that the user can mend, so it is shown without a traceback."""
