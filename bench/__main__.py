"""`python -m bench [accuracy] [speed] [corpus] [crowd]`; by default, all of them."""

import os
import sys
import tempfile
from pathlib import Path

from drills.clips import encoded

from . import corpus, crowd, speed
from .binary import ROOT

parts = sys.argv[1:] or ["accuracy", "speed", "corpus", "crowd"]
real = os.environ.get("SAYSO_CORPUS")
if not real:
    print("SAYSO_CORPUS is not set: accuracy is not measured, and the clips are synthetic.")

# In the checkout, since the system's folder for such files may be in memory, where syncing costs nothing.
with tempfile.TemporaryDirectory(dir=ROOT / "target") as scratch:
    if real and "accuracy" in parts:
        from . import accuracy

        print("| accuracy | |\n| --- | ---: |")
        for name, figure in accuracy.measure(Path(real), Path(scratch)):
            print(f"| {name} | {figure:.2f} |", flush=True)
    if "speed" in parts:
        print("\n| command line | sayso | peer | peer / sayso |\n| --- | ---: | ---: | ---: |")
        for name, ours, theirs in speed.measure(Path(scratch)):
            print(f"| {name} | {ours} | {theirs} | {theirs.seconds / ours.seconds:.2f} |", flush=True)
    if {"corpus", "crowd"} & set(parts):
        words = sorted(Path(real).glob("commands-test/[a-z]*/*"))[::40] if real else 3 * sorted(ROOT.glob("fixtures/*"))
        recordings = encoded(words)
        print("\n| corpus and server | |\n| --- | ---: |")
        for part, measure in (("corpus", corpus.measure), ("crowd", crowd.measure)):
            for name, result in measure(recordings, Path(scratch)) if part in parts else ():
                print(f"| {name} | {result} |", flush=True)
