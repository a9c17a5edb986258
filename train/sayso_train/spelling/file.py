"""Writes the format that crates/pronounce/src/file.rs describes and reads."""

import struct
import zlib
from collections.abc import Iterable, Sequence

from torch import Tensor

from .dictionary import Dictionary, Phonemes, Variant

_MAGIC = b"SAYSOPRN"
_VERSION = 1
_MOST_SHARED = 31


def encode(
    notice: str, sounds: Sequence[Phonemes], matrices: Sequence[tuple[Tensor, float]], words: Dictionary
) -> bytes:
    sections = [
        notice.encode(),
        front_coded(words),
        front_coded("|".join(map(_variant, variants)) for variants in words.values()),
        front_coded(map(_letters, sounds)),
        *(struct.pack("<f", step) + levels.numpy().tobytes() for levels, step in matrices),
    ]
    body = b"".join(struct.pack("<I", len(section)) + section for section in sections)
    return _MAGIC + struct.pack("<II", _VERSION, zlib.adler32(body)) + body


def front_coded(lines: Iterable[str]) -> bytes:
    coded, last = "", ""
    for line in lines:
        shared = min(len(last), _MOST_SHARED)
        while not line.startswith(last[:shared]):
            shared -= 1
        coded += chr(shared) + line[shared:]
        last = line
    return coded.encode("ascii")


def _variant(variant: Variant) -> str:
    return _letters(variant.phonemes) + "~" * variant.weak


def _letters(phonemes: Phonemes) -> str:
    return "".join(chr(ord("A") + phoneme) for phoneme in phonemes)
