"""The steps of training, each a command. `docs/training.md` describes them."""

import argparse
import json
import os
import sys
from dataclasses import asdict
from pathlib import Path

import onnx
import pydantic
import torch

from . import fine_tuning
from .data.prepare import Dataset, Workspace, prepare
from .data.sources import TESTING, VALIDATION
from .device import DEVICE
from .files import whole_or_not_at_all
from .loop.fit import fit
from .loop.run import Run, origins
from .loop.validation import Validation
from .model import weights
from .model.export import rounded, to_onnx, whitening
from .model.network import Network
from .model.reference import write_reference
from .recipe import Recipe, digest
from .units import SILENCE, UNKNOWN, InputError

_FINE_TUNING = Path(__file__).parents[1] / "recipes/fine-tune.toml"


def _prepare(arguments: argparse.Namespace, workspace: Workspace) -> None:
    dataset = prepare(Recipe.read(arguments.recipe).data, workspace)
    print(f"dataset {dataset.digest}: {len(dataset.clips)} clips, {dataset.hours:.1f} hours")


def _train(arguments: argparse.Namespace, workspace: Workspace) -> None:
    recipe = Recipe.read(arguments.recipe)
    if not recipe.network:
        raise InputError(f"{arguments.recipe} has no [network], which training needs")
    dataset = prepare(recipe.data, workspace)
    torch.manual_seed(recipe.seed)
    network = Network(recipe.network, [SILENCE, UNKNOWN, *recipe.data.words])
    if recipe.start:
        start = weights.load(arguments.recipe.parent / recipe.start)
        if start.labels != network.labels:
            raise InputError(f"{recipe.start} has other words than the recipe; `fine-tune` changes a network's words")
        network = weights.grown(start, recipe.network)
    fit(network, recipe, dataset, Run(arguments.run))


def _evaluate(arguments: argparse.Namespace, workspace: Workspace) -> None:
    run = Run(arguments.run)
    data, network = run.recipe().data, rounded(weights.load(run.weights(arguments.weights))).to(DEVICE)
    scores = Validation(prepare(data, workspace), VALIDATION, data.words).measure(network)
    for percent in range(20, 100, 10):
        print(json.dumps(asdict(scores.at(percent / 100))))


def _export(arguments: argparse.Namespace, workspace: Workspace) -> None:
    run = Run(arguments.run)
    dataset = prepare(run.recipe().data, workspace)
    network, _ = _write_model(run, arguments.weights, dataset, arguments.threshold, arguments.out)
    if arguments.reference:
        write_reference(network, arguments.reference)


def _fine_tune(arguments: argparse.Namespace, workspace: Workspace) -> None:
    recipe = fine_tuning.recipe_for(Recipe.read(arguments.recipe), arguments.dataset, arguments.extras)
    recipe = recipe.model_copy(update={"seed": arguments.seed})
    if arguments.rounds is not None:
        recipe = recipe.changed("schedule", epochs=arguments.rounds)
    if arguments.real_only:
        recipe = recipe.changed("data", synthesis={})
    words, dataset = recipe.data.words, prepare(recipe.data, workspace)
    run = Run(workspace.cache / "runs" / digest(origins(recipe, dataset.digest), weights.SHIPPED.read_bytes()))
    print(f"words: {', '.join(words)}\nrun: {run.folder}")
    fit(fine_tuning.starting_network(words), recipe, dataset, run)
    network, threshold = _write_model(run, "last", dataset, arguments.threshold, arguments.out)

    testing = prepare(recipe.data, workspace, testing=True)
    figures = Validation(testing, TESTING, words).measure(network.to(DEVICE)).at(threshold)
    if not figures.heard:
        print("No speaker falls in the testing split, so the accuracy cannot be measured.")
        return
    print(f"test speakers: top-one {figures.top_one:.2%}, heard in a stream {figures.heard['plain']:.1%}")
    if figures.hours:
        print(f"false alarms: {figures.alarms} in {figures.hours} hours of read speech")


def _write_model(run: Run, which: str, dataset: Dataset, threshold: float | None, out: Path) -> tuple[Network, float]:
    recipe, network = run.recipe(), rounded(weights.load(run.weights(which))).to(DEVICE)
    if threshold is None:
        figures = Validation(dataset, VALIDATION, recipe.data.words).measure(network).at_the_goal(recipe.goal)
        threshold = figures.threshold
        if not figures.heard:
            print("No speaker falls in the validation split, so only false alarms chose the threshold.")
        print(f"validation: {json.dumps(asdict(figures))}")
    model = to_onnx(network, whitening(network, dataset.some_words()), threshold, recipe.name, recipe.loss.spelling > 0)
    with whole_or_not_at_all(out) as unfinished:
        onnx.save(model, unfinished)
    print(f"threshold: {threshold}\nwrote {out}")
    return network, threshold


def _new_file(name: str) -> Path:
    if Path(name).is_dir() or not Path(name).parent.is_dir():
        raise argparse.ArgumentTypeError(f"{name} cannot be written; name a file in a folder that exists")
    return Path(name)


def _threshold(typed: str) -> float:
    if not 0 < float(typed) < 1:
        raise argparse.ArgumentTypeError("a threshold lies between 0 and 1")
    return float(typed)


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("sayso_train", description="Trains the keyword spotter.")
    commands = parser.add_subparsers(required=True)
    steps = {}
    for step, help in {
        _prepare: "decode, synthesise, transcribe and align a recipe's data",
        _train: "train a recipe's network",
        _fine_tune: "teach the shipped network a dataset's words, and write the model",
        _evaluate: "measure a run on the validation speakers, at several thresholds",
        _export: "choose a run's threshold, and write the model",
    }.items():
        steps[step] = command = commands.add_parser(step.__name__[1:].replace("_", "-"), help=help, description=help)
        command.set_defaults(step=step)
        command.add_argument("--cache", type=Path, required=True, help="keeps the prepared data")
        command.add_argument("--corpora", type=Path, default=Path(), help="the recipe's paths start here")
        command.add_argument("--cores", type=int, default=os.cpu_count() or 1)

    for step in (_prepare, _train):
        steps[step].add_argument("recipe", type=Path)
    for step in (_train, _evaluate, _export):
        steps[step].add_argument("run", type=Path, help="the run's folder")
    for step in (_evaluate, _export):
        steps[step].add_argument("--weights", choices=["best", "last"], default="last")
    steps[_fine_tune].add_argument("dataset", type=Path, help="an export, or another in the Speech Commands layout")
    for step in (_fine_tune, _export):
        steps[step].add_argument("out", type=_new_file, help="the ONNX file to write")
        steps[step].add_argument("--threshold", type=_threshold, help="in place of the one that validation chooses")
    steps[_export].add_argument("--reference", type=_new_file, help="also write PyTorch's scores for a test signal")
    steps[_fine_tune].add_argument("--recipe", type=Path, default=_FINE_TUNING)
    steps[_fine_tune].add_argument("--extras", type=Path, help="a folder with speech/, noise/ and rooms/")
    steps[_fine_tune].add_argument("--seed", type=int, default=1)
    steps[_fine_tune].add_argument("--rounds", type=int, help="the number of epochs")
    steps[_fine_tune].add_argument("--real-only", action="store_true", help="synthesise no speech")
    return parser.parse_args()


def main() -> None:
    arguments = _arguments()
    torch.set_num_threads(arguments.cores)
    try:
        arguments.step(arguments, Workspace(arguments.corpora, arguments.cache, arguments.cores))
    except (InputError, OSError, pydantic.ValidationError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
