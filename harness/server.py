"""`sayso serve` on loopback, and the commands that go with it."""

import json
import os
import signal
import subprocess
from pathlib import Path
from typing import Any

from .binary import SAYSO


class Server:
    def __init__(self, folder: Path, variables: dict[str, str] | None = None) -> None:
        """`variables` choose another database and store."""
        self.environment = os.environ | {"SAYSO_DATA": str(folder)} | (variables or {})
        self.port = 0

    def start(self, *options: str) -> "Server":
        """A restart keeps the port."""
        command: list[str | Path] = [SAYSO, "serve", "--listen", f"127.0.0.1:{self.port}", *options]
        self.process = subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout
        self.port = int(self.process.stdout.readline().rsplit(":", 1)[1])
        return self

    def stop(self, how: signal.Signals = signal.SIGKILL) -> int:
        self.process.send_signal(how)
        self.process.communicate()
        return self.process.returncode

    def __enter__(self) -> "Server":
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def run(self, *arguments: str | Path) -> str:
        return subprocess.check_output([SAYSO, *arguments], env=self.environment, text=True)

    def json(self, *arguments: str | Path) -> Any:
        return json.loads(self.run(*arguments, "--json"))

    def organiser(self) -> dict[str, str]:
        """The headers of a request that the organiser makes."""
        token = self.json("token")["link"].rsplit("/", 1)[1]
        return {"authorization": f"Bearer {token}", "content-type": "application/json"}

    def peak_megabytes(self) -> float:
        """Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1000
