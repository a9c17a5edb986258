"""python -m sayso_train.spelling assets/pronunciations.bin"""

import argparse
import zlib
from pathlib import Path

import torch

from . import dictionary, file, listing, rarity
from .alignment import Alignment, Entry, align
from .dictionary import PHONEMES, Dictionary
from .network import Network

_EPOCHS = 12
_HELD_OUT_ONE_IN = 50


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m sayso_train.spelling", description="Makes the pronunciations' file."
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("--held-out", type=Path, help="where to list the words that the file knows nothing of")
    arguments = parser.parse_args()
    for path in filter(None, [arguments.out, arguments.held_out]):
        if not path.parent.is_dir():
            parser.error(f"{path.parent} is not a folder")

    words = dictionary.load()
    rarities = rarity.rarities(words, rarity.tokens())
    common = {word for word in rarities if rarities[word] < rarity.COMMON}
    held_out = {word: words.pop(word) for word in list(words) if word not in common and _is_held_out(word)}
    aligned = align(
        [(word, each.phonemes) for word in words if "-" not in word for each in words[word] if not each.weak]
    )

    torch.manual_seed(0)
    network = Network(sound for alignment in aligned.values() for sound in alignment)
    # Most of CMUdict is surnames, and what people type is more like its common words.
    network.fit([(word, each) for (word, _), each in aligned.items() for _ in range(1 + (word in common))], _EPOCHS)

    arguments.out.write_bytes(pack(network, words, rarities, aligned))
    if arguments.held_out:
        arguments.held_out.write_text(table(held_out))


def _is_held_out(word: str) -> bool:
    return len(word) > 3 and word.isalpha() and zlib.crc32(word.encode()) % _HELD_OUT_ONE_IN == 0


def pack(network: Network, words: Dictionary, rarities: dict[str, int], aligned: dict[Entry, Alignment]) -> bytes:
    matrices = network.quantise()
    firsts = {word: aligned[entry] for word in words if (entry := (word, words[word][0].phonemes)) in aligned}
    probabilities = dict(zip(firsts, network.probabilities(list(firsts.items())), strict=True))
    notice = f"Made from the CMU Pronouncing Dictionary.\n\n{dictionary.licence()}"
    return file.encode(notice, network.sounds, matrices, listing.choose(words, rarities, probabilities))


def table(words: Dictionary) -> str:
    rows = ([word, *(" ".join(PHONEMES[at] for at in each.phonemes) for each in words[word])] for word in words)
    return "".join("\t".join(row) + "\n" for row in rows)


if __name__ == "__main__":
    main()
