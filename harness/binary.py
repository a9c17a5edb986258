import json
import subprocess
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
SAYSO = ROOT / "target/release/sayso"
MODEL = ROOT / "assets/model.onnx"


def run(*arguments: str | Path) -> str:
    return subprocess.run([SAYSO, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def json_lines(*arguments: str | Path) -> list[Any]:
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]
