"""The command behind `make model`."""

import argparse
import os
import re
import sys
from pathlib import Path

import onnx

from . import fine_tuning
from .corpus import Sources
from .from_scratch import from_scratch
from .job import Job
from .lexicon import COMMANDS, phonemes_of, sounds_like
from .reference import write_reference

_MOST_TYPED_WORDS = 20


def _arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser("sayso_train", description="Trains the keyword spotter.")
    parser.add_argument("out", type=Path, help="the ONNX file to write")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path, help="an export, or another dataset in the Speech Commands layout")
    source.add_argument(
        "--words", type=_typed_words, help="English words with commas between, for synthetic voices to say"
    )
    parser.add_argument("--cache", type=Path, required=True, help="keeps synthetic speech and checkpoints")
    parser.add_argument("--extras", type=Path, help="a folder with speech/, noise/ and rooms/")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, help="in each course; a round is 51 minutes of scenes")
    parser.add_argument("--cores", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--real-only", action="store_true", help="with --data, synthesise no speech")
    parser.add_argument(
        "--reference", type=Path, help="from scratch, also write PyTorch's scores for a test signal here"
    )
    return parser.parse_args()


def _typed_words(typed: str) -> list[str]:
    words = [" ".join(word.split()) for word in re.split("[,;]", typed.lower()) if word.strip()]
    if not 1 <= len(words) <= _MOST_TYPED_WORDS:
        raise argparse.ArgumentTypeError(f"give from 1 to {_MOST_TYPED_WORDS} words, as in next,back,stop")
    for place, word in enumerate(words):
        if not re.fullmatch("[a-z0-9][a-z0-9' -]{0,29}", word):
            raise argparse.ArgumentTypeError(
                f"{word!r} is not an English word or short phrase; teach it, or collect it"
            )
        if alike := [other for other in words[:place] if sounds_like(phonemes_of(word), [other])]:
            raise argparse.ArgumentTypeError(f"{word!r} and {alike[0]!r} sound the same; keep one of them")
    return words


def main() -> None:
    arguments = _arguments()
    if arguments.out.is_dir() or not arguments.out.parent.is_dir():
        sys.exit(f"error: {arguments.out} cannot be written; name a file in a folder that exists")
    if arguments.data and not arguments.data.is_dir():
        sys.exit(f"error: {arguments.data} is not a folder")
    job = Job(
        arguments.cache, arguments.seed, arguments.rounds, arguments.cores, arguments.real_only and not arguments.words
    )
    sources = Sources(arguments.data, arguments.extras)
    if arguments.words:
        model = fine_tuning.on_typed_words(job, arguments.words, arguments.extras)
    elif sources.description() or not all((arguments.data / word).is_dir() for word in COMMANDS):
        model = fine_tuning.on_a_dataset(job, sources)
    else:
        model, network = from_scratch(job, sources)
        if arguments.reference:
            write_reference(network, arguments.reference)
    onnx.save(model, arguments.out)
    print(f"wrote {arguments.out}")


if __name__ == "__main__":
    main()
