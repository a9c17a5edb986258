"""Each drill ends by holding the ledger of acknowledged uploads against the corpus, byte for byte."""

import json
import os
import random
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from harness.relay import Relay
from harness.server import Server
from harness.volunteer import Volunteer, id_of, request

KILLS = int(os.environ.get("SAYSO_KILLS", "10"))


@contextmanager
def crowd(ports, clips):
    """Volunteers who send without a pause while the block runs, and then finish the clip in hand."""
    volunteers, is_over, turn = [Volunteer(ports[0]) for _ in range(6)], threading.Event(), threading.Lock()

    def keep_sending(volunteer):
        while not is_over.is_set():
            with turn:
                clip = next(clips)
            volunteer.send(ports[::-1], clip)

    with ThreadPoolExecutor(len(volunteers)) as pool:
        sending = pool.map(keep_sending, volunteers)
        try:
            yield volunteers
        finally:
            is_over.set()
        list(sending)


def wait_for_more(volunteers, count=10):
    def total():
        return sum(len(volunteer.acknowledged) for volunteer in volunteers)

    wanted, deadline = total() + count, time.monotonic() + 90
    while total() < wanted:
        assert time.monotonic() < deadline, "uploads have stopped"
        time.sleep(0.005)


def assert_holds_exactly(server, volunteers, scratch):
    ledger = sorted(clip for volunteer in volunteers for clip in volunteer.acknowledged)
    assert server.json("status")["clips"] == len(ledger)
    server.run("export", scratch / "raw", "--format", "raw", "--include-unreviewed")
    assert sorted(file.read_bytes() for file in (scratch / "raw/yes").iterdir()) == ledger
    server.run("check", "--remove-orphans")
    assert server.json("check") == {"intact": len(ledger), "missing": [], "damaged": [], "orphans": []}


def test_kill_9_under_load_loses_and_doubles_nothing(tmp_path, clips):
    moments = random.Random(1)
    with Server(tmp_path / "data") as server:
        with crowd([server.port], clips) as volunteers:
            for _ in range(KILLS):
                wait_for_more(volunteers)
                time.sleep(moments.uniform(0, 0.05))
                server.stop()
                server.start()
        assert sum(volunteer.retries for volunteer in volunteers) >= KILLS
        assert_holds_exactly(server, volunteers, tmp_path)


def test_sigterm_under_load_ends_cleanly(tmp_path, clips):
    with Server(tmp_path / "data") as server:
        with crowd([server.port], clips) as volunteers:
            wait_for_more(volunteers)
            assert server.stop(signal.SIGTERM) == 0
            assert server.json("check")["orphans"] == []
            server.start()
        assert_holds_exactly(server, volunteers, tmp_path)


def test_a_backup_under_load_is_whole_and_has_all_that_was_acknowledged_before_it(tmp_path, clips):
    with Server(tmp_path / "data") as server, crowd([server.port], clips) as volunteers:
        wait_for_more(volunteers, 50)
        before = {clip for volunteer in volunteers for clip in list(volunteer.acknowledged)}
        server.run("backup", tmp_path / "backup")
    findings = Server(tmp_path / "backup").json("check")
    assert findings["intact"] == Server(tmp_path / "backup").json("status")["clips"] and findings["orphans"] == []
    assert before <= {file.read_bytes() for file in (tmp_path / "backup/clips").glob("*/*")}


def test_a_full_disk_refuses_uploads_until_there_is_room(small_disk, tmp_path, clips):
    with Server(small_disk / "data") as server:
        volunteer = Volunteer(server.port)
        refused = [
            clip for _, clip in zip(range(200), clips, strict=False) if volunteer.offer(server.port, clip) != 201
        ]
        assert volunteer.acknowledged and refused and volunteer.offer(server.port, refused[-1]) == 503
        assert request(server.port, "GET /readyz")[0] == 503
        subprocess.run(["mount", "-o", "remount,size=64m", small_disk], check=True)
        assert request(server.port, "GET /readyz")[0] == 200
        for clip in refused:
            volunteer.send([server.port], clip)
        assert len(volunteer.acknowledged) == 200
        assert_holds_exactly(server, [volunteer], tmp_path)


@pytest.mark.parametrize("filler", ["uploads", "another program"])
def test_a_full_disk_stops_no_withdrawal(small_disk, filler, clips):
    with Server(small_disk / "data") as server:
        leaver, stayer = Volunteer(server.port), Volunteer(server.port)
        for _ in range(10):
            leaver.send([server.port], next(clips))
        if filler == "uploads":
            while stayer.offer(server.port, next(clips)) == 201:
                pass
            assert shutil.disk_usage(small_disk).free > 200_000
        else:
            with pytest.raises(OSError, match="No space"):
                (small_disk / "other").write_bytes(bytes(3 << 20))
        assert leaver.withdraw(server.port) == 200
        assert server.json("status")["clips"] == len(stayer.acknowledged)


@pytest.mark.parametrize("mishap", ["moved", "deleted", "replaced", "database replaced"])
def test_no_upload_is_acknowledged_once_the_data_folder_is_not_the_one_that_was_opened(mishap, tmp_path, clips):
    data, away = tmp_path / "data", tmp_path / "away"
    with Server(data) as server:
        volunteer = Volunteer(server.port)
        volunteer.send([server.port], next(clips))
        server.run("backup", tmp_path / "backup")
        if mishap == "moved":
            data.rename(away)
        elif mishap == "database replaced":
            (tmp_path / "backup/sayso.db").rename(data / "sayso.db")
        else:
            shutil.rmtree(data)
        if mishap == "replaced":
            shutil.copytree(tmp_path / "backup", data)
        assert [volunteer.offer(server.port, next(clips)), request(server.port, "GET /readyz")[0]] == [503, 503]
        if mishap == "moved":
            away.rename(data)
            volunteer.send([server.port], next(clips))
            assert_holds_exactly(server, [volunteer], tmp_path)


def test_a_database_connection_that_goes_silent_at_commit_is_given_up(services, tmp_path, clips):
    variables = services.fresh()
    with (
        Relay(variables["SAYSO_DATABASE"]) as relay,
        Server(tmp_path, variables | {"SAYSO_DATABASE": relay.url}) as server,
    ):
        volunteer = Volunteer(server.port)
        relay.fall_silent_at(b"COMMIT")
        volunteer.send([server.port], next(clips))
        assert volunteer.retries > 0 and request(server.port, "GET /readyz")[0] == 200
        assert_holds_exactly(server, [volunteer], tmp_path)

        silent = relay.fall_silent_at(b"COMMIT")
        threading.Thread(target=volunteer.offer, args=(server.port, next(clips))).start()
        assert silent.wait(60)
        server.process.terminate()
        assert server.process.wait(60) == 0


def test_two_replicas_serve_one_campaign_and_one_can_be_killed(services, tmp_path, clips):
    variables = services.fresh()
    with Server(tmp_path, variables) as first, Server(tmp_path, variables) as second:
        twice, clip = Volunteer(first.port), next(clips)
        with ThreadPoolExecutor(2) as pool:
            assert sorted(pool.map(twice.offer, [first.port, second.port], [clip, clip])) == [200, 201]
        twice.acknowledged = [clip]
        with crowd([first.port, second.port], clips) as volunteers:
            wait_for_more(volunteers)
            second.stop()
            wait_for_more(volunteers)
        assert_holds_exactly(first, [twice, *volunteers], tmp_path)


@pytest.mark.parametrize("part", ["database", "store"])
def test_uploads_wait_out_an_outage(services, part, tmp_path, clips):
    service = getattr(services, part)
    with Server(tmp_path, services.fresh()) as server:
        with crowd([server.port], clips) as volunteers:
            wait_for_more(volunteers)
            service.stop()
            try:
                status, _, body = request(server.port, "GET /readyz")
                assert (status, json.loads(body)["code"]) == (503, "unavailable")
                assert request(server.port, "GET /healthz")[0] == 200
            finally:
                service.start()
            wait_for_more(volunteers)
        assert_holds_exactly(server, volunteers, tmp_path)


def test_deletions_that_an_outage_cut_short_are_finished_unasked(services, tmp_path, clips):
    with Server(tmp_path, services.fresh()) as server:
        leaver, stayer, regretted = Volunteer(server.port), Volunteer(server.port), next(clips)
        for volunteer, clip in ((leaver, next(clips)), (stayer, next(clips)), (stayer, regretted)):
            volunteer.send([server.port], clip)
        services.store.stop()
        try:
            assert leaver.withdraw(server.port) == 503
            assert request(server.port, f"DELETE /api/slots/{id_of(regretted)}", headers=stayer.headers)[0] == 503
            server.stop()
        finally:
            services.store.start()
        assert len(server.json("check")["orphans"]) == 2
        server.start()
        deadline = time.monotonic() + 90
        while (findings := server.json("check"))["orphans"]:
            assert time.monotonic() < deadline
        assert findings["intact"] == 1
