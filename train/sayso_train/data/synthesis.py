"""Plans the synthetic speech from a seed and writes it to a cache, one file per take."""

import zlib
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import onnxruntime
from tqdm import tqdm

from ..files import write_wav
from ..units import Random
from . import prompts
from .lexicon import ipa_of
from .voices import Kokoro, Piper, Voice

# The words of Speech Commands that have many real clips, and so need few takes.
_PLENTIFUL = "yes no up down left right bed cat happy zero one five eight dog".split()


def _scarce_first(words: Sequence[str], random: Random) -> str:
    weights = np.array([1.0 if word in _PLENTIFUL else 5.0 if word in ("on", "off") else 3.0 for word in words])
    return str(random.choice(words, p=weights / weights.sum()))


# The kinds of take that a recipe can ask for: those that give English text, and those that give IPA.
_WRITTEN: dict[str, Callable[[Random], str]] = {
    "command": partial(_scarce_first, prompts.COMMANDS),
    "paper_word": partial(_scarce_first, prompts.OTHER_WORDS),
    "common_command": lambda random: str(random.choice(prompts.COMMON_COMMANDS)),
    "near_miss": lambda random: str(random.choice(prompts.NEAR_MISSES)),
    "dictionary_word": prompts.dictionary_word,
    "phrase": prompts.phrase,
    "sentence": prompts.sentence,
}
_UNWRITTEN: dict[str, Callable[[Random], str]] = {
    "neighbour": lambda random: prompts.neighbour_of(random.choice(prompts.COMMANDS), random),
    "made_up_word": prompts.made_up_word,
    "foreign_word": prompts.foreign_word,
}


@dataclass(frozen=True)
class Take:
    voice: str
    number: int
    text: str
    """Empty for a word that has no spelling."""
    ipa: str

    @property
    def seed(self) -> int:
        return zlib.crc32(repr(self).encode())

    def path(self, folder: Path) -> Path:
        return folder / f"{self.seed:08x}-{self.number}.wav"


def plan(voice: str, counts: dict[str, int]) -> list[Take]:
    """Raising a count adds takes, and changes none that the cache already holds."""

    def take(kind: str, number: int) -> Take:
        random = np.random.default_rng([zlib.crc32(f"{voice} {kind}".encode()), number])
        if kind in _UNWRITTEN:
            return Take(voice, number, "", _UNWRITTEN[kind](random))
        text = _WRITTEN[kind](random)
        return Take(voice, number, text, ipa_of(text, "en-us" if random.random() < 0.8 else "en-gb-x-rp"))

    return [take(kind, number) for kind, count in counts.items() for number in range(count)]


@cache
def _voice(name: str) -> Voice:
    return Kokoro(abroad=name != "kokoro") if name.startswith("kokoro") else Piper(name)


def _record(folder: Path, take: Take) -> None:
    onnxruntime.set_seed(take.seed)
    random = np.random.default_rng(take.seed)
    voice = _voice(take.voice)
    samples = voice.say(take.ipa + random.choice(list("...!?")), random)
    write_wav(take.path(folder), samples * 0.6 / np.abs(samples).max(), voice.rate)


def synthesise(takes: Sequence[Take], folder: Path, workers: int) -> None:
    """Records the takes that the folder lacks, so an interrupted run carries on."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [take for take in takes if not take.path(folder).exists()]
    if not missing:
        return
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        done = pool.map(partial(_record, folder), missing, chunksize=16)
        for _ in tqdm(done, "synthesising", len(missing), unit="take", mininterval=10):
            pass
