"""Speaks the API as the page does."""

import json
import time
import uuid
from http.client import HTTPConnection, HTTPException

_UNREACHABLE = 0
_RETRIED = {_UNREACHABLE, 408, 429, *range(500, 600)}


def request(port: int, route: str, body: bytes = b"", headers: dict[str, str] | None = None) -> tuple[int, str, bytes]:
    """The status, the cookie that it sets, and the body. The status is 0 if no answer came."""
    method, address = route.split()
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request(method, address, body, headers or {})
        answer = connection.getresponse()
        return answer.status, answer.getheader("set-cookie", "").split(";")[0], answer.read()
    except (OSError, HTTPException):
        return _UNREACHABLE, "", b""
    finally:
        connection.close()


def id_of(clip: bytes) -> uuid.UUID:
    """A clip has its id from birth."""
    return uuid.uuid5(uuid.NAMESPACE_OID, clip.hex())


class Volunteer:
    def __init__(self, port: int, word: str = "yes") -> None:
        self._word = word
        consent = {"consent_version": json.loads(request(port, "GET /api/campaign")[2])["consent_version"]}
        _, cookie, session = request(
            port, "POST /api/consent", json.dumps(consent).encode(), {"content-type": "application/json"}
        )
        self.headers = {"cookie": cookie, "x-csrf-token": json.loads(session)["csrf"], "content-type": "audio/ogg"}
        self.receipt: str = json.loads(session)["receipt"]
        self.acknowledged: list[bytes] = []
        self.retries = 0

    def offer(self, port: int, clip: bytes) -> int:
        route = f"PUT /api/clips/{id_of(clip)}?word={self._word}"
        status = request(port, route, clip, self.headers)[0]
        if status in (200, 201) and clip not in self.acknowledged:
            self.acknowledged.append(clip)
        return status

    def withdraw(self, port: int) -> int:
        receipt = json.dumps({"receipt": self.receipt}).encode()
        return request(port, "POST /api/withdraw", receipt, {"content-type": "application/json"})[0]

    def send(self, ports: list[int], clip: bytes) -> None:
        """To each replica in turn, until one acknowledges it."""
        deadline = time.monotonic() + 120
        while (status := self.offer(ports[self.retries % len(ports)], clip)) in _RETRIED:
            assert time.monotonic() < deadline, f"still {status}"
            self.retries += 1
            time.sleep(0.02)
        assert status in (200, 201), status
