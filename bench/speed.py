"""Times the command line and the npm package beside their peers, on the same files and cores."""

import sys
from collections.abc import Iterator
from pathlib import Path

from harness.binary import MODEL, ROOT, SAYSO

from .cost import Cost, cost_once
from .inputs import CLIPS, Inputs

_RUNS = 3


def _cost(*command: str | Path) -> Cost:
    return min(cost_once(*command) for _ in range(_RUNS))


def measure(inputs: Inputs) -> Iterator[tuple[str, str, str, str]]:
    """Gives each row's name, our cost, the peer's, and the goal."""

    def row(name: str, ours: Cost, theirs: Cost, least: float = 2) -> tuple[str, str, str, str]:
        ratio = theirs.seconds / ours.seconds
        verdict = "met" if ratio >= least and ours.megabytes < 100 else "missed"
        return name, str(ours), str(theirs), f"{ratio:.2f} times as fast; {least}, under 100 MB: {verdict}"

    python = (sys.executable, ROOT / "bench/peer.py", MODEL)
    package = ("node", ROOT / "bench/spotter.js")
    clip, clips = inputs.clip, inputs.clips
    yield row("`classify`, one second, against Python", _cost(SAYSO, "classify", clip), _cost(*python, clip))
    yield row(f"`classify`, {CLIPS} clips, against Python", _cost(SAYSO, "classify", clips), _cost(*python, clips))
    yield row("`spot`, one second, against Python", _cost(SAYSO, "spot", clip), _cost(*python, clip))
    yield "`Spotter` in Node, one second", str(_cost(*package, clip)), "", ""
    teach = (SAYSO, "teach", inputs.examples, "--output", inputs.folder / "again.json")
    yield "`teach`, ten words of five examples", str(cost_once(*teach)), "", ""

    for name, minutes, cost in (("an hour", 60, _cost), ("ten hours", 600, cost_once)):
        file = inputs.recording(minutes)
        spot = cost(SAYSO, "spot", file)
        yield row(f"`spot`, {name} at 48 kHz, against Python", spot, cost(*python, file))
        ffmpeg = cost("ffmpeg", "-v", "error", "-i", file, "-ar", "16000", "-f", "null", "-")
        yield row("the same, against ffmpeg only resampling", spot, ffmpeg, least=0.25)
        yield "the same, with ten taught words", str(cost(SAYSO, "spot", file, "--words", inputs.taught)), "", ""
        node = cost_once(*package, file)
        ratio = node.seconds / spot.seconds
        verdict = "met" if ratio <= 3 else "missed"
        yield "the same, by `Spotter` in Node", str(node), "", f"{ratio:.1f} times as long as `spot`; 3: {verdict}"
        file.unlink()
