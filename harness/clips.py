"""As many different Ogg Opus clips as a crowd would send, from a few recordings."""

import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

_FIRST_PAGE = 47
_CHECKSUM = slice(22, 26)
_GAIN = slice(44, 46)
# In 256ths of a decibel: all within 8 dB of the recording's own level.
_GAINS = sorted(range(-2000, 2000), key=abs)


def encoded(recordings: Iterable[Path]) -> list[bytes]:
    """As the page sends them: 1.5 s, at 64 kbit/s."""

    def encode(file: Path) -> bytes:
        options = (
            "-af aresample=48000,adelay=250,apad -t 1.5 -ac 1 -c:a libopus -b:a 64k -vbr constrained -f ogg -".split()
        )
        return subprocess.check_output(["ffmpeg", "-v", "error", "-i", file, *options])

    with ThreadPoolExecutor(4) as pool:
        return list(pool.map(encode, recordings))


def noise(seconds: float, *options: str) -> bytes:
    """`options` are ffmpeg's."""
    source = f"-f lavfi -i anoisesrc=duration={seconds}:amplitude=0.2:seed=1 -c:a libopus -compression_level 0".split()
    return subprocess.check_output(["ffmpeg", "-v", "error", *source, *options, "-f", "ogg", "-"])


def distinct(clips: list[bytes]) -> Iterator[bytes]:
    """Each with another gain in its header, so that it has other bytes and decodes to other samples."""
    for gain in _GAINS:
        for clip in clips:
            page = bytearray(clip[:_FIRST_PAGE])
            page[_GAIN], page[_CHECKSUM] = gain.to_bytes(2, "little", signed=True), bytes(4)
            page[_CHECKSUM] = _ogg_checksum(page).to_bytes(4, "little")
            yield bytes(page) + clip[_FIRST_PAGE:]


def _ogg_checksum(page: bytearray) -> int:
    checksum = 0
    for byte in page:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (0x104C11DB7 if checksum >> 31 else 0)
    return checksum
