"""Times the way from uploads to a dataset beside the paper's, and the dashboard on a large corpus."""

import itertools
import json
import os
import shutil
import subprocess
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.binary import SAYSO
from harness.clips import distinct
from harness.server import Server
from harness.volunteer import request

from .cost import cost_once

_WORDS = "zero one two three four five six seven eight nine yes no up down left right on off stop go".split()
_CLIPS_A_SPEAKER = 40  # As in Speech Commands.
# ffmpeg's time is in proportion, so it gets this many and is scaled up.
_PEER_CLIPS = 500


def measure(recordings: list[bytes], scratch: Path) -> Iterator[tuple[str, str, str]]:
    for count in (10_000, 100_000):
        folder = scratch / f"corpus-{count}"
        files = _write(recordings, count, folder / "uploads")
        data = ("--data", folder / "data")
        checking = cost_once(SAYSO, "import", folder / "uploads", *data)
        exporting = cost_once(SAYSO, "export", folder / "dataset", "--include-unreviewed", *data)
        yield f"`import` of {count:,} clips, with their checks", str(checking), "linear, under 200 MB"
        yield (
            f"`export` of {len(list((folder / 'dataset').glob('*/*_nohash_*'))):,} of them",
            str(exporting),
            "the same",
        )
        if count == 10_000:
            theirs = _ffmpeg_seconds(files[:_PEER_CLIPS], folder) * count / _PEER_CLIPS
            ratio = theirs / (checking.seconds + exporting.seconds)
            yield (
                "one ffmpeg process a clip, on all cores",
                f"{theirs:.0f} s: {ratio:.1f} times as long as both",
                "20 times",
            )
        else:
            yield from _dashboard(folder / "data")
        shutil.rmtree(folder)


def _write(recordings: list[bytes], count: int, folder: Path) -> list[Path]:
    files = []
    for number, clip in enumerate(itertools.islice(distinct(recordings), count)):
        speaker, take = divmod(number, _CLIPS_A_SPEAKER)
        files.append(folder / _WORDS[take % len(_WORDS)] / f"{speaker:08x}_nohash_{take // len(_WORDS)}.ogg")
        files[-1].parent.mkdir(parents=True, exist_ok=True)
        files[-1].write_bytes(clip)
    os.sync()
    return files


def _ffmpeg_seconds(files: list[Path], folder: Path) -> float:
    def convert(number: int, file: Path) -> None:
        subprocess.run(["ffmpeg", "-v", "error", "-i", file, "-ar", "16000", folder / f"{number}.wav"], check=True)

    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(convert, itertools.count(), files))
    return time.perf_counter() - start


def _dashboard(data: Path) -> Iterator[tuple[str, str, str]]:
    with Server(data) as server:
        headers = {"authorization": f"Bearer {server.json('token')['token']}", "content-type": "application/json"}
        seat = f"?seat={uuid.uuid4()}"
        clip = json.loads(request(server.port, f"POST /api/review{seat}", b"", headers)[2])["clips"][0]["id"]
        routes = {
            "the dashboard's figures": "GET /api/overview",
            "its list of clips": "GET /api/clips",
            "its list of those that wait": "GET /api/clips?verdict=waiting",
            "its list of those with speech cut off": "GET /api/clips?overruns=true",
            "a reviewer's next clips": f"POST /api/review{seat}",
            "a reviewer's audio": f"GET /api/review/{clip}",
            "a reviewer's answer": f"PUT /api/review/{clip}{seat}",
        }
        for name, route in routes.items():
            times = []
            for _ in range(10):
                start = time.perf_counter()
                assert request(server.port, route, b'{"heard": "yes"}', headers)[0] in (200, 204)
                times.append(time.perf_counter() - start)
            yield f"{name}, the slowest of ten", f"{1000 * max(times):.0f} ms", "200 ms"
        start = time.perf_counter()
        download = ["curl", "-sfo", os.devnull, "-H", f"authorization: {headers['authorization']}"]
        subprocess.run([*download, f"http://127.0.0.1:{server.port}/api/export?include_unreviewed=true"], check=True)
        yield (
            "the download of them all",
            f"{time.perf_counter() - start:.0f} s, {server.peak_megabytes():.0f} MB",
            "under 200 MB",
        )
