import os
import tempfile
from pathlib import Path

from . import accuracy, speed

with tempfile.TemporaryDirectory() as scratch:
    if corpus := os.environ.get("SAYSO_CORPUS"):
        print("| accuracy | |\n| --- | ---: |")
        for name, figure in accuracy.measure(Path(corpus), Path(scratch)):
            print(f"| {name} | {figure:.2f} |", flush=True)
    else:
        print("SAYSO_CORPUS is not set, so accuracy is not measured.")
    print("\n| command line | sayso | peer | peer / sayso |\n| --- | ---: | ---: | ---: |")
    for name, ours, theirs in speed.measure(Path(scratch)):
        print(f"| {name} | {ours} | {theirs} | {theirs.seconds / ours.seconds:.2f} |", flush=True)
