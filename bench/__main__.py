"""Measures Sayso, and prints each part's figures as Markdown tables."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from harness.binary import ROOT
from harness.clips import encoded

from . import corpus, crowd, pages, speed
from .inputs import Inputs

# The crowd goes before the corpus: a file system is slow for a while after so many files are deleted.
_PARTS = ["accuracy", "speed", "browser", "crowd", "corpus"]
_SPEECH = Path(folder) if (folder := os.environ.get("SAYSO_CORPUS")) else None
_inputs = cache(Inputs)


@cache
def _recordings() -> list[bytes]:
    words = sorted(_SPEECH.glob("commands-test/[a-z]*/*"))[::40] if _SPEECH else 3 * sorted(ROOT.glob("fixtures/*.wav"))
    return encoded(words)


def _measure(part: str, scratch: Path) -> Iterator[str]:
    if part == "accuracy" and _SPEECH:
        # PyTorch takes seconds to load.
        from . import accuracy, goals
        from .held_out import HeldOut

        rows = (goals.row(*figure) for figure in accuracy.measure(HeldOut(_SPEECH, "testing"), scratch))
        yield from pages.table(("measure", "figure", "goal"), rows)
    elif part == "speed":
        yield from pages.table(("measure", "Sayso", "peer", "goal"), speed.measure(_inputs(_SPEECH, scratch)))
    elif part == "browser":
        command = ("node", ROOT / "bench/browser.js", _inputs(_SPEECH, scratch).folder)
        yield from subprocess.check_output(command, text=True).strip().splitlines()
    elif part in ("crowd", "corpus"):
        measure = crowd.measure if part == "crowd" else corpus.measure
        yield from pages.table(("measure", "Sayso", "goal"), measure(_recordings(), scratch))


def main() -> None:
    parser = argparse.ArgumentParser("bench", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(_PARTS)}; by default, all")
    parser.add_argument("--write", action="store_true", help="also put the tables in the manual")
    arguments = parser.parse_args()
    if not set(arguments.parts) <= set(_PARTS):
        parser.error(f"the parts are: {' '.join(_PARTS)}")
    if not _SPEECH:
        if arguments.write:
            parser.error("the manual's figures are of real speech, so --write needs SAYSO_CORPUS")
        print("SAYSO_CORPUS is not set: accuracy is not measured, and the clips are synthetic.", file=sys.stderr)

    # In the checkout, since the system's folder for such files may be in memory, where syncing costs nothing.
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as scratch:
        for part in (part for part in _PARTS if part in (arguments.parts or _PARTS)):
            lines = []
            for line in _measure(part, Path(scratch)):
                print(line, flush=True)
                lines.append(line)
            print()
            if arguments.write:
                pages.record(part, lines)


main()
