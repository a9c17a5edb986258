"""Decodes recordings, and lays them end to end in one memory-mapped file."""

import json
import sys
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from .. import _native
from ..files import whole_or_not_at_all
from ..units import TICK, Samples, seconds
from .lexicon import from_ipa
from .sources import Kind, Recording

# In ticks: the quiet that is kept around speech, and the silence between clips.
_MARGIN = {"word": 12, "sentence": 18, "foreign": 18}
_GAP = 4
_LONGEST_SOUND = seconds(45)
# Whisper hears 30 s at once.
_LONGEST_SPEECH = seconds(27)
_FULL_SCALE = 32_768


@dataclass(frozen=True)
class Clip:
    """Times are in ticks, from the start of the tape."""

    kind: Kind
    split: str
    text: str
    phonemes: list[str]
    """What a synthetic voice said, where there is no text."""
    voice: str
    start: int
    end: int
    speech_start: int
    speech_end: int

    def moved(self, ticks: int) -> "Clip":
        times = {name: getattr(self, name) + ticks for name in ("start", "end", "speech_start", "speech_end")}
        return replace(self, **times)


class Tape:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.clips = [Clip(**fields) for fields in json.loads((folder / "clips.json").read_bytes())]
        self.pcm: NDArray[np.int16] = np.memmap(folder / "audio.pcm", np.int16, "r")
        self.ticks = len(self.pcm) // TICK

    def samples(self, start: int, end: int) -> Samples:
        return np.asarray(self.pcm[start * TICK : end * TICK] / np.float32(_FULL_SCALE))


def decode(recordings: Sequence[Recording], folder: Path, workers: int) -> Tape:
    if not folder.exists():
        with whole_or_not_at_all(folder) as unfinished:
            unfinished.mkdir(parents=True, exist_ok=True)
            _write(recordings, unfinished, workers)
    return Tape(folder)


def _write(recordings: Sequence[Recording], folder: Path, workers: int) -> None:
    # Shuffled, since the teacher hears neighbours together, and would guess a word from the one before.
    order = [recordings[place] for place in np.random.default_rng(0).permutation(len(recordings))]
    clips, ticks = [], 0
    with ThreadPoolExecutor(workers) as pool, (folder / "audio.pcm").open("wb") as audio:
        decoded = chain.from_iterable(pool.map(_clip_of, order[at : at + 256]) for at in range(0, len(order), 256))
        for clip, pcm in filter(None, tqdm(decoded, "decoding", len(order), unit="file", mininterval=10)):
            audio.write(np.pad(pcm, (_GAP * TICK, 0)).tobytes())
            clips.append(asdict(clip.moved(ticks + _GAP)))
            ticks += _GAP + clip.end
        audio.write(bytes(2 * _GAP * TICK))
    (folder / "clips.json").write_text(json.dumps(clips))


def _clip_of(recording: Recording) -> tuple[Clip, NDArray[np.int16]] | None:
    """`None` if it holds nothing to learn from."""
    try:
        samples = _read_synthetic(recording.path) if recording.voice else _native.read(recording.path)
    except ValueError as error:
        print(f"warning: left out {error}", file=sys.stderr)
        return None
    is_speech = recording.kind in _MARGIN
    samples = samples if is_speech else samples[:_LONGEST_SOUND]
    span = _native.speech_span(samples) if is_speech else (0, len(samples))
    peak = np.abs(samples).max(initial=0)
    if not span or peak < 1e-3 or (is_speech and span[1] - span[0] > _LONGEST_SPEECH):
        return None
    pcm = np.pad(samples * (0.75 * _FULL_SCALE / peak), (0, -len(samples) % TICK)).astype(np.int16)
    first, last, margin = span[0] // TICK, -(-span[1] // TICK), _MARGIN.get(recording.kind, 0)
    start, end = max(first - margin, 0), min(last + margin, len(pcm) // TICK)
    phonemes = [] if recording.text else list(from_ipa(recording.ipa))
    clip = Clip(recording.kind, recording.split, recording.text, phonemes, recording.voice, start, end, first, last)
    return clip.moved(-start), pcm[start * TICK : end * TICK]


def _read_synthetic(path: Path) -> Samples:
    samples = np.pad(_native.read(path), seconds(0.2))
    # Real clips have been through a codec, which must not be what tells the two kinds apart.
    return _native.through_opus(samples, 16_000) if zlib.crc32(path.name.encode()) % 2 else samples
