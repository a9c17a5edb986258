"""The step before training. Each stage keeps its result in the cache, under a digest of what went into it."""

import json
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import torch
from numpy.lib.format import open_memmap
from tqdm import tqdm

from .. import _native
from ..files import whole_or_not_at_all
from ..recipe import Data, digest
from ..units import FRAMES_PER_TICK, RATE, TICK, Samples
from . import synthesis, teacher
from .alignment import Aligner, Utterance, spelled
from .lexicon import SOUNDS
from .sources import TESTING, TRAINING, VALIDATION, Recording, recordings
from .spectra import FINE_BANDS, fine_power
from .tape import Clip, Tape, decode

# Raised when a change to the code makes what is cached wrong.
_VERSION = 1


@dataclass(frozen=True)
class Workspace:
    corpora: Path
    """The recipe's paths start here."""
    cache: Path
    workers: int


@dataclass(frozen=True)
class Word:
    text: str
    start: int
    end: int


class Dataset:
    """All the tapes as one. Times are in ticks, and the arrays are memory-mapped."""

    def __init__(self, folder: Path, tapes: Sequence[Tape]) -> None:
        self.digest, self._tapes, self._starts = folder.name, tapes, _starts(tapes)
        self.clips = [
            clip.moved(start) for tape, start in zip(tapes, self._starts, strict=False) for clip in tape.clips
        ]
        self.spectra = torch.from_numpy(np.load(folder / "spectra.npy", "c")).view(torch.bfloat16)
        self.power: Samples = np.load(folder / "power.npy")
        self.posteriors, self.onsets = (torch.from_numpy(np.load(folder / f"{name}.npy", "c")) for name in _TARGETS)
        timed = json.loads((folder / "words.json").read_bytes())
        self.words = {int(start): [Word(*word) for word in words] for start, words in timed.items()}
        """By the start of each clip that the teacher heard. Empty for one that has no transcript."""

    @property
    def hours(self) -> float:
        return len(self.power) * TICK / RATE / 3600

    def some_words(self) -> Samples:
        """The features of about a thousand real words, one after another."""
        words = [clip for clip in self.clips if clip.kind == "word" and clip.split == TRAINING and not clip.voice]
        levels = np.random.default_rng(0).uniform(0.05, 1, len(words)).astype(np.float32)
        chosen = list(zip(words, levels, strict=True))[:: len(words) // 1000 + 1]
        return _native.log_mel(np.concatenate([self.samples(clip.start, clip.end) * level for clip, level in chosen]))

    def samples(self, start: int, end: int) -> Samples:
        place = int(np.searchsorted(self._starts, start, "right")) - 1
        return self._tapes[place].samples(start - self._starts[place], end - self._starts[place])


_TARGETS = ("posteriors", "onsets")


def _starts(tapes: Sequence[Tape]) -> list[int]:
    return [0, *accumulate(tape.ticks for tape in tapes)]


def tapes_of(data: Data, workspace: Workspace, testing: bool = False) -> list[Tape]:
    """Test speakers are on tapes of their own, which training never opens."""
    lists = [recordings(source, workspace.corpora) for source in data.sources]
    if not testing:
        lists += [_synthetic(voice, counts, workspace) for voice, counts in data.synthesis.items()]
    chosen = ([each for each in found if (each.split == TESTING) == testing] for found in lists)
    return [_decoded(found, workspace) for found in chosen if found]


def prepare(data: Data, workspace: Workspace, testing: bool = False) -> Dataset:
    tapes = tapes_of(data, workspace, testing)
    model = None if testing else data.teacher
    folder = workspace.cache / "datasets" / digest([tape.folder.name for tape in tapes], model)
    if not folder.exists():
        with whole_or_not_at_all(folder) as unfinished:
            unfinished.mkdir(parents=True, exist_ok=True)
            _write_spectra(tapes, unfinished, workspace.workers)
            _write_targets(tapes, model, unfinished)
    return Dataset(folder, tapes)


def _synthetic(voice: str, counts: dict[str, int], workspace: Workspace) -> list[Recording]:
    takes, folder = synthesis.plan(voice, counts), workspace.cache / "synthetic"
    synthesis.synthesise(takes, folder, workspace.workers)

    def recording(take: synthesis.Take) -> Recording:
        if take.text.count(" ") <= 4:
            return Recording(take.path(folder), "word", TRAINING, take.text, take.ipa, voice)
        # Some talk is kept for choosing the threshold, where there is no real speech to choose it on.
        split = TRAINING if take.number % 10 else VALIDATION
        return Recording(take.path(folder), "sentence", split, take.text, take.ipa, voice)

    return list(map(recording, takes))


def _decoded(found: Sequence[Recording], workspace: Workspace) -> Tape:
    contents = [
        (each.path.name, zlib.crc32(each.path.read_bytes()), each.kind, each.split, each.text) for each in found
    ]
    return decode(found, workspace.cache / "tapes" / digest(_VERSION, contents), workspace.workers)


def _write_spectra(tapes: Sequence[Tape], folder: Path, workers: int) -> None:
    starts = _starts(tapes)
    spectra = open_memmap(folder / "spectra.npy", "w+", np.int16, (starts[-1] * FRAMES_PER_TICK, FINE_BANDS))
    power = np.zeros(starts[-1], np.float32)
    clips = [(tape, start, clip) for tape, start in zip(tapes, starts, strict=False) for clip in tape.clips]

    def write(tape: Tape, start: int, clip: Clip) -> None:
        samples, ticks = tape.samples(clip.start, clip.end), slice(start + clip.start, start + clip.end)
        frames = slice(ticks.start * FRAMES_PER_TICK, ticks.stop * FRAMES_PER_TICK)
        spectra[frames] = fine_power(torch.from_numpy(samples)).bfloat16().view(torch.int16).numpy()
        power[ticks] = samples.reshape(-1, TICK).var(1)

    with ThreadPoolExecutor(workers) as pool:
        list(tqdm(pool.map(write, *zip(*clips, strict=True)), "spectra", len(clips), unit="clip", mininterval=10))
    spectra.flush()
    np.save(folder / "power.npy", power)


def _write_targets(tapes: Sequence[Tape], model: str | None, folder: Path) -> None:
    starts, power = _starts(tapes), np.load(folder / "power.npy")
    posteriors = open_memmap(folder / "posteriors.npy", "w+", np.uint8, (starts[-1], SOUNDS))
    onsets, words = np.zeros(starts[-1], np.uint8), {}
    utterances = []
    for tape, start in zip(tapes, starts, strict=False):
        if model and tape.clips[0].kind not in ("sound", "room"):
            heard = teacher.listen(model, tape)
            utterances += [_utterance(clip, start, heard, power) for clip in tape.clips]
    if utterances:
        aligner = Aligner(utterances)
        for utterance in tqdm(utterances, "aligning", unit="clip", mininterval=10):
            clip, alignment = utterance.clip, aligner.align(utterance)
            posteriors[clip.start : clip.end] = (alignment.posteriors * 255).round()
            onsets[clip.start : clip.end] = alignment.onsets
            words[clip.start] = [(word, clip.start + start, clip.start + end) for word, start, end in alignment.words]
    posteriors.flush()
    np.save(folder / "onsets.npy", onsets)
    (folder / "words.json").write_text(json.dumps(words))


def _utterance(clip: Clip, tape_start: int, heard: teacher.Heard, power: Samples) -> Utterance:
    own = power[tape_start + clip.start : tape_start + clip.end]
    # Within 28 dB of the peak and 6 dB above the room, or at any rate within 8 dB of the peak.
    floor = min(max(own.max() / 630, 4 * np.percentile(own, 10)), own.max() / 6)
    words = spelled(clip, clip.text or heard.transcripts.get(clip.start, ""))
    return Utterance(clip.moved(tape_start), heard.features[clip.start : clip.end], own > floor, words)
