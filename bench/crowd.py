"""A thousand volunteers record at once, each sending a clip every 2.5 s for a minute."""

import asyncio
import itertools
import time
import uuid
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from harness import services
from harness.clips import distinct
from harness.server import Server
from harness.volunteer import Volunteer

_VOLUNTEERS = 1000
_PERIOD = 2.5
_CLIPS_EACH = 24
# SeaweedFS adds its volumes 15 s after it starts, and fails a crowd's writes until then.
_SECONDS_TO_SETTLE = 20
_GOAL = "400 a second, no errors, p99 under 250 ms, under 200 MB"


def measure(recordings: list[bytes], scratch: Path) -> Iterator[tuple[str, str, str]]:
    clips = list(itertools.islice(distinct(recordings), _VOLUNTEERS * _CLIPS_EACH))
    yield "1,000 volunteers, on SQLite and a folder", _crowd(Server(scratch / "crowd"), clips), _GOAL
    if not services.MISSING:
        with services.running() as started:
            time.sleep(_SECONDS_TO_SETTLE)
            yield "the same, on PostgreSQL and SeaweedFS beside it", _crowd(Server(scratch, started.fresh()), clips), ""


def _crowd(server: Server, clips: list[bytes]) -> str:
    async def everyone(volunteers: list[Volunteer]) -> list[list[tuple[int, float]]]:
        start = time.perf_counter() + 1
        return await asyncio.gather(
            *(
                _record(server.port, volunteer, clips[place::_VOLUNTEERS], start + _PERIOD * place / _VOLUNTEERS)
                for place, volunteer in enumerate(volunteers)
            )
        )

    with server:
        volunteers = [Volunteer(server.port) for _ in range(_VOLUNTEERS)]
        start = time.perf_counter()
        statuses, delays = np.concatenate(asyncio.run(everyone(volunteers))).T
        seconds, stored = time.perf_counter() - start - 1, server.json("status")["clips"]
        median, p99 = 1000 * np.percentile(delays, [50, 99])
        return (
            f"{stored / seconds:.0f} clips a second, {np.sum(statuses != 201)} errors, "
            f"median {median:.0f} ms, p99 {p99:.0f} ms, {server.peak_megabytes():.0f} MB"
        )


async def _record(port: int, volunteer: Volunteer, clips: list[bytes], start: float) -> list[tuple[int, float]]:
    """Each delay counts from when the clip was due, so a server that falls behind cannot hide it."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    headers = "".join(f"{name}: {value}\r\n" for name, value in volunteer.headers.items())
    answers = []
    for number, clip in enumerate(clips):
        due = start + number * _PERIOD
        await asyncio.sleep(due - time.perf_counter())
        route = f"PUT /api/clips/{uuid.uuid4()}?word=yes HTTP/1.1\r\nhost: sayso\r\n"
        writer.write(f"{route}{headers}content-length: {len(clip)}\r\n\r\n".encode() + clip)
        head = await reader.readuntil(b"\r\n\r\n")
        await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        answers.append((int(head.split()[1]), time.perf_counter() - due))
    writer.close()
    return answers
