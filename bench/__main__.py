"""`python -m bench [accuracy] [speed] [browser] [corpus] [crowd]`; by default, all of them."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from harness.binary import ROOT
from harness.clips import encoded

from . import corpus, crowd, speed
from .inputs import Inputs

PARTS = ["accuracy", "speed", "browser", "corpus", "crowd"]
parts = sys.argv[1:] or PARTS
if not set(parts) <= set(PARTS):
    sys.exit(f"the parts are: {' '.join(PARTS)}")
real = os.environ.get("SAYSO_CORPUS")
if not real:
    print("SAYSO_CORPUS is not set: accuracy is not measured, and the clips are synthetic.")

# In the checkout, since the system's folder for such files may be in memory, where syncing costs nothing.
with tempfile.TemporaryDirectory(dir=ROOT / "target") as scratch:
    if real and "accuracy" in parts:
        from . import accuracy
        from .held_out import HeldOut

        print("| accuracy | |\n| --- | ---: |")
        for name, figure in accuracy.measure(HeldOut(Path(real), "testing"), Path(scratch)):
            print(f"| {name} | {figure:.2f} |", flush=True)
    if {"speed", "browser"} & set(parts):
        inputs = Inputs(Path(real) if real else None, Path(scratch))
    if "speed" in parts:
        print("\n| files | sayso | peer | goal |\n| --- | ---: | ---: | --- |")
        for costs in speed.measure(inputs):
            print("|", " | ".join(costs), "|", flush=True)
    if "browser" in parts:
        subprocess.run(["node", ROOT / "bench/browser.js", inputs.folder], check=True)
    if {"corpus", "crowd"} & set(parts):
        words = sorted(Path(real).glob("commands-test/[a-z]*/*"))[::40] if real else 3 * sorted(ROOT.glob("fixtures/*"))
        recordings = encoded(words)
        print("\n| corpus and server | sayso | goal |\n| --- | ---: | --- |")
        # The crowd goes first: a file system is slow for a while after the corpus's files are deleted.
        for part, measure in (("crowd", crowd.measure), ("corpus", corpus.measure)):
            for row in measure(recordings, Path(scratch)) if part in parts else ():
                print("|", " | ".join(row), "|", flush=True)
