"""Times the command line beside its peers, on the same files and cores."""

import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .binary import MODEL, ROOT, SAYSO

_RUNS = 3
_CLIPS = 2000
# A child's peak memory starts at its parent's, so a small process of its own does the measuring.
_STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print([time.perf_counter() - start, peak / (1e6 if sys.platform == "darwin" else 1e3)])
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def cost_once(*command: str | Path) -> Cost:
    return Cost(*json.loads(subprocess.check_output([sys.executable, "-S", "-c", _STOPWATCH, *command])))


def _cost(*command: str | Path) -> Cost:
    return min(cost_once(*command) for _ in range(_RUNS))


def measure(scratch: Path) -> Iterator[tuple[str, Cost, Cost]]:
    word, clips, hour = ROOT / "fixtures/left.wav", scratch / "clips", scratch / "hour.wav"
    clips.mkdir()
    for number in range(_CLIPS):
        (clips / f"{number}.wav").write_bytes(word.read_bytes())
    ffmpeg = ["ffmpeg", "-v", "error", "-y"]
    subprocess.run([*ffmpeg, "-stream_loop", "-1", "-i", word, "-t", "3600", "-ar", "48000", hour], check=True)

    python = (sys.executable, ROOT / "bench/peer.py", MODEL)
    yield "`classify`, one clip, against Python", _cost(SAYSO, "classify", word), _cost(*python, word)
    yield f"`classify`, {_CLIPS} clips, against Python", _cost(SAYSO, "classify", clips), _cost(*python, clips)
    spot = _cost(SAYSO, "spot", hour)
    yield "`spot`, an hour at 48 kHz, against Python", spot, _cost(*python, hour)
    yield (
        "the same, against ffmpeg only resampling",
        spot,
        _cost(*ffmpeg, "-i", hour, "-ar", "16000", "-f", "null", "-"),
    )
