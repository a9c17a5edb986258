import subprocess

import pytest

from harness import clips as made
from harness import services as servers
from harness.binary import ROOT


@pytest.fixture(scope="session")
def recordings():
    return made.encoded(sorted((ROOT / "fixtures").glob("*.wav")))


@pytest.fixture
def clips(recordings):
    return made.distinct(recordings)


@pytest.fixture(scope="session")
def services():
    if servers.MISSING:
        pytest.skip(f"{servers.MISSING} not found")
    with servers.running() as started:
        yield started


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("a small disk can only be mounted by root, on Linux")
    yield disk
    subprocess.run(["umount", disk], check=True)
