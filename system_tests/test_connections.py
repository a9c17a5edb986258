import os
import select
import socket
import sqlite3
import ssl
import subprocess
import time
import uuid
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection, HTTPSConnection

from harness.binary import SAYSO
from harness.clips import distinct, noise
from harness.server import Server
from harness.volunteer import Volunteer, request


def begin_upload(port, volunteer, promised, sent):
    connection = socket.create_connection(("127.0.0.1", port), timeout=60)
    headers = volunteer.headers | {"content-length": promised, "host": "sayso"}
    lines = [
        f"PUT /api/clips/{uuid.uuid4()}?word=yes HTTP/1.1",
        *(f"{name}: {value}" for name, value in headers.items()),
    ]
    with suppress(ConnectionError):
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + bytes(sent))
    return connection


def test_slow_and_oversized_requests_are_ended_and_hold_no_one_up(tmp_path, clips):
    with Server(tmp_path) as server, ExitStack() as connections:
        volunteer = Volunteer(server.port)
        silent = connections.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
        deaf = connections.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
        deaf.sendall(b"GET /recognizer/tract_bg.wasm HTTP/1.1\r\nhost: sayso\r\n\r\n" * 20)
        slow = [connections.enter_context(begin_upload(server.port, volunteer, 1 << 20, 10)) for _ in range(200)]
        huge = connections.enter_context(begin_upload(server.port, volunteer, 50 << 20, 10))
        assert huge.recv(12) == b"HTTP/1.1 413"
        assert request(server.port, "GET /", headers={"cookie": "x" * 200_000})[0] in (431, 0)
        assert volunteer.offer(server.port, next(clips)) == 201
        assert silent.recv(12) in (b"", b"HTTP/1.1 408")
        assert {connection.recv(12) for connection in slow} == {b"HTTP/1.1 408"}
        time.sleep(5)
        received = b""
        with suppress(ConnectionResetError):
            while chunk := deaf.recv(1 << 24):
                received += chunk
        assert 0 < received.count(b"HTTP/1.1 200") < 20


def test_stalled_uploads_hold_only_their_own_share_of_the_memory(tmp_path, clips):
    with Server(tmp_path) as server, ExitStack() as connections:

        def volunteer_at(address):
            volunteer = Volunteer(server.port)
            volunteer.headers["x-forwarded-for"] = address
            return volunteer

        def stall_until_refused(volunteers):
            large = [connections.enter_context(begin_upload(server.port, one, 1 << 20, 10**6)) for one in volunteers]
            answered, _, _ = select.select(large, [], [], 20)
            answer = answered[0].recv(2000)
            assert answer.startswith(b"HTTP/1.1 503") and b"retry-after: 5" in answer

        long_takes = distinct([noise(seconds=19)])
        stall_until_refused([volunteer_at("192.0.2.1")] * 50)
        assert volunteer_at("192.0.2.1").offer(server.port, next(long_takes)) == 201
        stall_until_refused([volunteer_at("192.0.2.1") for _ in range(50)])
        assert volunteer_at("192.0.2.2").offer(server.port, next(long_takes)) == 201
        stall_until_refused([volunteer_at(f"198.51.100.{number}") for number in range(60)])
        assert Volunteer(server.port).offer(server.port, next(clips)) == 201


def test_a_take_is_no_larger_than_its_sound(tmp_path):
    with Server(tmp_path) as server:
        volunteer = Volunteer(server.port)
        assert volunteer.offer(server.port, noise(0.24, "-metadata", "comment=" + "x" * 100_000)) == 413
        assert volunteer.offer(server.port, noise(5, "-ac", "2", "-b:a", "510k", "-vbr", "off")) == 201


def test_past_the_limit_a_new_connection_takes_the_place_of_the_longest_silent(tmp_path):
    def ask(connection, address="/healthz"):
        connection.request("GET", address)
        return connection.getresponse().read()

    with Server(tmp_path, {"SAYSO_CONNECTIONS": "3"}) as server:
        first, second, third, fourth = (HTTPConnection("127.0.0.1", server.port, timeout=10) for _ in range(4))
        assert [ask(connection) for connection in (first, second, third, first, fourth)] == [b"alive\n"] * 5
        assert second.sock.recv(1) == b""
        assert b"sayso_refused_connections_total 1" in ask(first, "/metrics")


def test_a_session_ends_at_its_limit_of_clips(tmp_path, clips):
    with Server(tmp_path) as server, closing(sqlite3.connect(tmp_path / "sayso.db", isolation_level=None)) as database:
        volunteer = Volunteer(server.port)
        volunteer.offer(server.port, next(clips))
        (row,) = database.execute("SELECT * FROM clips").fetchall()
        copies = [(f"{number}", row[1], f"{number}", *row[3:]) for number in range(3998)]
        database.execute("BEGIN")
        database.executemany(f"INSERT INTO clips VALUES ({','.join('?' * len(row))})", copies)
        database.execute("COMMIT")
        assert [volunteer.offer(server.port, next(clips)) for _ in range(2)] == [201, 401]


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
