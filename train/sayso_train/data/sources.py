"""Lists the recordings of a corpus, in the layout that it unpacks to."""

import csv
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .. import _native
from ..recipe import Source
from ..units import InputError

Kind = Literal["word", "sentence", "foreign", "sound", "room"]
TRAINING, VALIDATION, TESTING = "training", "validation", "testing"

_AUDIO = {".wav", ".flac", ".opus", ".ogg", ".mp3", ".m4a", ".webm"}


@dataclass(frozen=True)
class Recording:
    path: Path
    kind: Kind
    split: str = TRAINING
    text: str = ""
    """Empty if no one has written down what is said."""
    ipa: str = ""
    """What a synthetic voice was given to say."""
    voice: str = ""


def recordings(source: Source, corpora: Path) -> list[Recording]:
    folder = corpora / source.path
    found = list(_FORMATS[source.format](folder)) if folder.is_dir() else []
    if not found:
        raise InputError(f"{folder} holds no recordings in the {source.format} layout")
    # A language is validated whole, so that what is measured is a language that the network never met.
    return found if source.english else [_as_foreign(each, folder) for each in found]


def audio_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.rglob("[!.]*") if file.suffix.lower() in _AUDIO)


def _as_foreign(recording: Recording, folder: Path) -> Recording:
    return Recording(recording.path, "foreign", _one_in_ten(recording.path.relative_to(folder).parts[0]))


def _one_in_ten(speaker: str) -> str:
    return VALIDATION if zlib.crc32(speaker.encode()) % 10 == 0 else TRAINING


def _lines(file: Path) -> list[str]:
    return [line for line in file.read_text("utf-8-sig").splitlines() if line.strip()]


def _table(*files: Path) -> dict[str, str]:
    """Each line is a key, and then its value."""
    rows = (re.split(r"\s+", line, maxsplit=1) for file in files for line in _lines(file))
    return {key: "".join(value) for key, *value in rows}


def _speech_commands(folder: Path) -> Iterator[Recording]:
    # By the speaker's hash: the official lists leave out clips that are only in v0.01.
    for file in audio_in(folder):
        if file.parent != folder and not file.parent.name.startswith("_"):
            yield Recording(file, "word", _native.split_of(file.name), unicodedata.normalize("NFC", file.parent.name))


def _sentences(folder: Path) -> Iterator[Recording]:
    splits = {"train": TRAINING, "validation": VALIDATION, "test": TESTING}
    for name, text in sorted(line.split("\t", 1) for line in _lines(folder / "transcripts.tsv")):
        yield Recording(folder / name, "sentence", splits[name.split("/")[0]], text)


def _librispeech(folder: Path) -> Iterator[Recording]:
    texts = _table(*folder.rglob("*.trans.txt"))
    for file in audio_in(folder):
        yield Recording(file, "sentence", _one_in_ten(file.stem.split("-")[0]), texts.get(file.stem, ""))


def _common_voice(folder: Path) -> Iterator[Recording]:
    # A clip that no table names may be by any speaker, so none of Common Voice can validate.
    texts: dict[str, str] = {}
    for table in (*folder.rglob("other.tsv"), *folder.rglob("validated.tsv")):
        rows = csv.DictReader(_lines(table), delimiter="\t", quoting=csv.QUOTE_NONE)
        texts |= {row["path"]: row["sentence"] for row in rows}
    files = {file.name: file for file in audio_in(folder)}
    return (Recording(file, "sentence", text=texts.get(name, "")) for name, file in files.items())


def _kaldi(folder: Path) -> Iterator[Recording]:
    texts, speakers, files = (_table(*sorted(folder.glob(f"*/{name}"))) for name in ("text", "utt2spk", "wav.scp"))
    for name, file in files.items():
        yield Recording(folder / file, "sentence", _one_in_ten(speakers[name]), texts[name])


def _sphinx(folder: Path) -> Iterator[Recording]:
    lines = (re.sub("</?s>", "", line) for file in folder.glob("etc/*.transcription") for line in _lines(file))
    texts = {name.strip(") "): text.strip() for text, name in (line.rsplit("(", 1) for line in lines)}
    for file in audio_in(folder):
        yield Recording(file, "sentence", _one_in_ten(file.parent.name), texts.get(file.stem, ""))


def _sounds(folder: Path) -> Iterator[Recording]:
    # ESC's names start with their fold.
    folds = {"4-": VALIDATION, "5-": TESTING}
    return (Recording(file, "sound", folds.get(file.name[:2], TRAINING)) for file in audio_in(folder))


def _rooms(folder: Path) -> Iterator[Recording]:
    for place, file in enumerate(audio_in(folder)):
        yield Recording(file, "room", {0: VALIDATION, 4: TESTING}.get(place % 5, TRAINING))


_FORMATS: dict[str, Callable[[Path], Iterator[Recording]]] = {
    "speech-commands": _speech_commands,
    "sentences": _sentences,
    "librispeech": _librispeech,
    "common-voice": _common_voice,
    "kaldi": _kaldi,
    "sphinx": _sphinx,
    "sounds": _sounds,
    "rooms": _rooms,
}
