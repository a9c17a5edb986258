"""Stands on loopback between Sayso and a service, and fails as a network or another make of server would."""

import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

_REFUSAL = b"HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\nconnection: close\r\n\r\n"


class Relay:
    def __init__(self, url: str) -> None:
        self._port = urlsplit(url).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets: list[socket.socket] = []
        self._silences: list[tuple[bytes, threading.Event]] = []
        self.url = url.replace(f":{self._port}", f":{self._listener.getsockname()[1]}")
        self.refused_methods: tuple[bytes, ...] = ()

    def fall_silent_at(self, text: bytes) -> threading.Event:
        """The next connection to send it stays open, and carries nothing more either way."""
        self._silences.append((text, threading.Event()))
        return self._silences[-1][1]

    def __enter__(self) -> "Relay":
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        for each in (self._listener, *self._sockets):
            with suppress(OSError), each:
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                service, is_silent = socket.create_connection(("127.0.0.1", self._port)), threading.Event()
                self._sockets += [client, service]
                for ends in ((client, service), (service, client)):
                    threading.Thread(
                        target=self._carry, args=(*ends, is_silent, ends[0] is client), daemon=True
                    ).start()

    def _carry(self, source: socket.socket, sink: socket.socket, is_silent: threading.Event, is_request: bool) -> None:
        with suppress(OSError):
            while (chunk := source.recv(1 << 16)) and not is_silent.is_set():
                if is_request and self._silences and self._silences[0][0] in chunk:
                    is_silent.set()
                    self._silences.pop(0)[1].set()
                elif is_request and chunk.startswith(self.refused_methods):
                    source.sendall(_REFUSAL)
                    break
                else:
                    sink.sendall(chunk)
            if not is_silent.is_set():
                sink.shutdown(socket.SHUT_WR)
