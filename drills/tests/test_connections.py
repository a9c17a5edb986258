import os
import socket
import ssl
import subprocess
import uuid
from contextlib import ExitStack
from http.client import HTTPSConnection

from bench.binary import SAYSO
from drills.server import Server
from drills.volunteer import Volunteer, request


def begin_upload(port, volunteer, promised, sent):
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    headers = volunteer.headers | {"content-length": promised, "host": "sayso"}
    lines = [
        f"PUT /api/clips/{uuid.uuid4()}?word=yes HTTP/1.1",
        *(f"{name}: {value}" for name, value in headers.items()),
    ]
    connection.sendall("\r\n".join([*lines, "", ""]).encode() + bytes(sent))
    return connection


def test_slow_and_oversized_requests_are_ended_and_hold_no_one_up(tmp_path, clips):
    with Server(tmp_path) as server, ExitStack() as connections:
        volunteer = Volunteer(server.port)
        silent = connections.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
        slow = [connections.enter_context(begin_upload(server.port, volunteer, 1 << 20, 10)) for _ in range(200)]
        huge = connections.enter_context(begin_upload(server.port, volunteer, 50 << 20, 10))
        assert huge.recv(12) == b"HTTP/1.1 413"
        assert request(server.port, "GET /", headers={"cookie": "x" * 200_000})[0] in (431, 0)
        assert volunteer.offer(server.port, next(clips)) == 201
        assert silent.recv(12) in (b"", b"HTTP/1.1 408")
        assert {connection.recv(12) for connection in slow} == {b"HTTP/1.1 408"}


def test_lan_serves_https_with_a_certificate_that_it_keeps(tmp_path):
    def certificate(server):
        connection = HTTPSConnection("127.0.0.1", server.port, context=ssl.create_default_context(cafile=pem))
        connection.request("GET", "/api/campaign")
        presented = connection.sock.getpeercert(binary_form=True)
        assert connection.getresponse().status == 200
        return presented

    server = Server(tmp_path).start("--lan")
    try:
        (pem,) = tmp_path.glob("*.pem")
        first = certificate(server)
        assert server.json("token")["link"].startswith(f"https://127.0.0.1:{server.port}/#/dashboard/")
        assert "█" in server.process.stdout.readline()
        for options in (["--lan"], ["--tls-cert", pem, "--tls-key", pem]):
            server.stop()
            assert certificate(server.start(*options)) == first
    finally:
        server.stop()


def test_the_dashboards_link_is_shown_once_and_only_on_a_terminal(tmp_path):
    def first_output(on_a_terminal):
        ours, theirs = os.openpty() if on_a_terminal else os.pipe()
        command = [SAYSO, "serve", "--listen", "127.0.0.1:0", "--data", tmp_path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, text=True) as server:
            assert request(int(server.stdout.readline().rsplit(":", 1)[1]), "GET /healthz")[0] == 200
            server.kill()
        return os.read(ours, 10_000).decode()

    assert ["#/dashboard/" in first_output(on_a_terminal) for on_a_terminal in (False, True, True)] == [
        False,
        True,
        False,
    ]
