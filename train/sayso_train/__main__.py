"""The command behind `make model`."""

import argparse
import hashlib
import os
import sys
from collections import Counter
from pathlib import Path

import onnx
import torch

from . import synthesis
from .acoustics import Acoustics
from .corpus import Sources, read_takes
from .export import round_to_bytes, to_onnx
from .fit import Schedule, fit
from .lexicon import COMMANDS
from .mining import Miner
from .network import Network
from .reference import write_reference
from .scenes import Stage
from .speakers import Speakers
from .types import SILENCE, UNKNOWN
from .validation import Validation

SPLITS = ("training", "validation")


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("sayso_train", description="Trains the keyword spotter.")
    parser.add_argument("data", type=Path, help="a dataset in the Speech Commands layout")
    parser.add_argument("out", type=Path, help="the ONNX file to write")
    parser.add_argument("--cache", type=Path, required=True, help="keeps synthetic speech and checkpoints")
    parser.add_argument("--extras", type=Path, help="a folder with speech/, noise/ and rooms/")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=640, help="each is about an hour of fresh scenes")
    parser.add_argument("--cores", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--real-only", action="store_true", help="synthesise no speech")
    parser.add_argument("--reference", type=Path, help="also write PyTorch's scores for a test signal here")
    return parser.parse_args()


def main() -> None:
    arguments = _arguments()
    sources = Sources(arguments.data, arguments.extras)
    training, validating = ([file.parent.name for file in sources.word_files(split)] for split in SPLITS)
    counts = Counter(training + validating)
    if missing := [word for word in COMMANDS if word not in training]:
        sys.exit(f"error: {arguments.data} has no training clips of {', '.join(missing)}; expected <word>/<clip> files")
    if not validating:
        sys.exit(f"error: no speaker in {arguments.data} falls in the validation split, so no threshold can be chosen")
    labels = [SILENCE, UNKNOWN, *COMMANDS]

    sentences = list(sources.transcripts("training").values())
    takes = [] if arguments.real_only else synthesis.plan(COMMANDS, counts, sentences, arguments.seed)
    synthesis.synthesise(takes, arguments.cache / "synthetic", arguments.cores)
    corpus = sources.read("training")
    speakers = Speakers(corpus, read_takes(takes, arguments.cache / "synthetic"), COMMANDS)
    validation = Validation(sources.read("validation"), labels)

    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    workers = arguments.cores // 2 if device.type == "cpu" else arguments.cores - 1
    torch.set_num_threads(arguments.cores - workers)
    torch.manual_seed(arguments.seed)
    network = Network(len(labels)).to(device)
    recipe = repr((sorted(counts.items()), len(sentences), len(takes), arguments.seed, arguments.rounds))
    checkpoint = arguments.cache / f"{hashlib.sha256(recipe.encode()).hexdigest()[:12]}.pt"
    print(f"training on {device}, with checkpoints in {checkpoint}", file=sys.stderr)
    stage = Stage(speakers, Acoustics(corpus), labels)
    fit(
        network,
        stage,
        Miner(corpus.sentences, labels),
        Schedule(arguments.seed, arguments.rounds, workers),
        checkpoint,
        lambda: validation.report(network),
    )

    round_to_bytes(network)
    print(f"validation: {validation.report(network)}")
    onnx.save(to_onnx(network, labels, validation.operating_point(network).threshold), arguments.out)
    if arguments.reference:
        write_reference(network, arguments.reference)


if __name__ == "__main__":
    main()
