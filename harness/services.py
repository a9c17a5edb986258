"""PostgreSQL and SeaweedFS's S3 on loopback. `python -m harness.services COMMAND...` runs a command beside them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from .volunteer import request

# Debian keeps these off the PATH.
_PATH = os.pathsep.join(
    [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), os.environ["PATH"]]
)
MISSING = [program for program in ("initdb", "weed") if not shutil.which(program, path=_PATH)]


class Service:
    def __init__(self, command: list[str], is_ready: Callable[[], bool], folder: Path, user: str | None = None) -> None:
        self._command, self._is_ready, self._folder, self._user = command, is_ready, folder, user

    def start(self) -> None:
        log = self._folder / "log"
        with log.open("a") as output:
            self._process = subprocess.Popen(
                self._command, user=self._user, cwd=self._folder, env={"PATH": _PATH}, stdout=output, stderr=output
            )
        deadline = time.monotonic() + 120
        while not self._is_ready():
            assert self._process.poll() is None and time.monotonic() < deadline, log.read_text()[-3000:]
            time.sleep(0.2)

    def stop(self) -> None:
        """Without warning, and with no time to tidy up: SIGQUIT ends both at once."""
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()


class Services:
    def __init__(self, folder: Path) -> None:
        database_port, s3_port, *others = _free_ports(9)
        self._database = f"postgres://sayso@127.0.0.1:{database_port}"
        self.database = _postgres(folder / "postgres", database_port)
        self.store = _seaweed(folder / "seaweed", s3_port, others)
        # With credentials and an endpoint given, the client never asks a cloud's metadata address.
        self.variables = {
            "PATH": _PATH,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_ENDPOINT": f"http://127.0.0.1:{s3_port}",
            "SAYSO_TEST_POSTGRES": self._database,
            "SAYSO_TEST_BUCKET": "s3://sayso",
        }

    def fresh(self) -> dict[str, str]:
        """The variables that give `sayso` an empty database and an empty store."""
        name = f"test_{uuid.uuid4().hex}"
        subprocess.run(
            ["createdb", "--maintenance-db", f"{self._database}/postgres", name], env={"PATH": _PATH}, check=True
        )
        return self.variables | {"SAYSO_DATABASE": f"{self._database}/{name}", "SAYSO_STORE": f"s3://sayso/{name}"}


@contextmanager
def running() -> Iterator[Services]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stops:
        Path(folder).chmod(0o755)
        services = Services(Path(folder))
        for service in (services.database, services.store):
            service.start()
            stops.callback(service.stop)
        yield services


def _postgres(folder: Path, port: int) -> Service:
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    folder.mkdir()
    if user:
        shutil.chown(folder, user)
    create = "initdb --no-sync --auth trust --encoding UTF8 --locale C --username sayso data".split()
    subprocess.run(create, user=user, cwd=folder, env={"PATH": _PATH}, check=True, stdout=subprocess.DEVNULL)

    def is_ready() -> bool:
        return (
            subprocess.run(["pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)], env={"PATH": _PATH}).returncode
            == 0
        )

    return Service(["postgres", "-D", "data", "-h", "127.0.0.1", "-p", str(port), "-k", ""], is_ready, folder, user)


def _seaweed(folder: Path, port: int, others: list[int]) -> Service:
    folder.mkdir()
    identities = [
        {"name": "test", "credentials": [{"accessKey": "test", "secretKey": "test"}], "actions": ["Admin"]},
        {"name": "anonymous", "actions": ["Admin"]},
    ]
    (folder / "s3.json").write_text(json.dumps({"identities": identities}))
    names = "master.port master.port.grpc volume.port volume.port.grpc filer.port filer.port.grpc s3.port.grpc".split()
    command = (
        "weed server -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3 -s3.config=s3.json".split()
    )
    command += ["-master.volumeSizeLimitMB=256", "-volume.max=32", "-s3.port.iceberg=0", f"-s3.port={port}"]
    command += [f"-{name}={number}" for name, number in zip(names, others, strict=True)]

    def is_ready() -> bool:
        return request(port, "PUT /sayso")[0] in (200, 409) and request(port, "PUT /sayso/ready", b"?")[0] == 200

    return Service(command, is_ready, folder)


def _free_ports(count: int) -> list[int]:
    with ExitStack() as sockets:
        return [sockets.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


if __name__ == "__main__":
    if MISSING:
        print(f"{' and '.join(MISSING)} not found: the tests on PostgreSQL and S3 are skipped.")
        sys.exit(1 if os.environ.get("CI") else 0)
    with running() as started:
        sys.exit(subprocess.run(sys.argv[1:], env=os.environ | started.variables).returncode)
