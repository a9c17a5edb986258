"""A run's folder: its recipe, its log, its last and best weights, and what it needs to resume."""

import json
from pathlib import Path
from typing import Any

from ..recipe import Recipe, digest
from ..units import InputError

# What decides a step of training, beside the recipe and the data.
_METHOD = "data/segments data/scenes data/acoustics model/network loop/loss loop/muon loop/fit".split()


def origins(recipe: Recipe, data: str) -> dict[str, str]:
    """The goal only chooses the threshold, so it may change."""
    code = [(Path(__file__).parents[1] / f"{module}.py").read_bytes() for module in _METHOD]
    return {"recipe": digest(recipe.model_dump_json(exclude={"goal"})), "data": data, "code": digest(code)}


class Run:
    def __init__(self, folder: Path) -> None:
        self.folder, self.checkpoint = folder, folder / "checkpoint.pt"

    def open(self, recipe: Recipe, data: str) -> None:
        """Starts it, or makes sure that it is resumed as it was started."""
        file, now = self.folder / "origins.json", origins(recipe, data)
        then = json.loads(file.read_bytes()) if self.checkpoint.exists() else now
        if changed := [name for name in now if now[name] != then[name]]:
            raise InputError(f"the {' and '.join(changed)} changed since {self.folder} was started; name a new folder")
        self.folder.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(now))
        (self.folder / "recipe.json").write_text(recipe.model_dump_json(indent=2), "utf-8")

    def recipe(self) -> Recipe:
        if not self.weights("last").exists():
            raise InputError(f"{self.folder} holds no run that has finished an epoch")
        return Recipe.model_validate_json((self.folder / "recipe.json").read_bytes())

    def weights(self, which: str) -> Path:
        return self.folder / f"{which}.pt"

    def log(self, row: dict[str, Any]) -> None:
        with (self.folder / "log.jsonl").open("a") as file:
            print(json.dumps(row), file=file)
