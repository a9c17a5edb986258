"""Writing files that an interruption cannot leave half done."""

import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from .units import Samples


@contextmanager
def whole_or_not_at_all(path: Path) -> Iterator[Path]:
    """Gives a name to write under, which becomes `path` when all has gone well."""
    unfinished = path.with_name(f"unfinished-{path.name}")
    yield unfinished
    unfinished.replace(path)


def write_wav(path: Path, samples: Samples, rate: int) -> None:
    """Mono 16-bit PCM."""
    with whole_or_not_at_all(path) as unfinished, wave.open(str(unfinished), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32_767).round().astype("<i2").tobytes())
