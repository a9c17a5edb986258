"""What organisers do in the wrong order, half way, or with other stores than ours."""

import io
import json
import signal
import sqlite3
import subprocess
import time
import zipfile
from contextlib import closing

import pytest

from harness.binary import ROOT, SAYSO, run
from harness.relay import Relay
from harness.server import Server
from harness.volunteer import Volunteer, id_of, request


def eventually(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def failure(server, *arguments):
    done = subprocess.run([SAYSO, *arguments], env=server.environment, capture_output=True, text=True)
    assert done.returncode == 1
    return done.stderr


def campaign_at(server):
    return json.loads(request(server.port, "GET /api/campaign")[2])


@pytest.fixture
def palabras(tmp_path):
    (tmp_path / "words.csv").write_text("arriba\nabajo\n")
    run("init", tmp_path / "palabras", "--words", tmp_path / "words.csv", "--language", "es")
    return tmp_path / "palabras/campaign.toml"


def test_replicas_follow_the_campaign_that_was_given_last(tmp_path, palabras, clips):
    with Server(tmp_path / "data") as first:
        english = Volunteer(first.port)
        assert "nothing to export" in failure(first, "export", tmp_path / "out", "--campaign", palabras)
        assert "yes" in json.dumps(campaign_at(first))
        with Server(tmp_path / "data", {"SAYSO_CAMPAIGN": str(palabras)}):
            eventually(lambda: campaign_at(first)["language"] == "es")
        assert english.offer(first.port, next(clips)) == 409
        assert Volunteer(first.port, "yes").offer(first.port, next(clips)) == 422
        assert Volunteer(first.port, "arriba").offer(first.port, next(clips)) == 201

        palabras.write_text(palabras.read_text().replace("abajo", "para"))
        first.run("export", tmp_path / "out", "--include-unreviewed", "--campaign", palabras)
        eventually(lambda: campaign_at(first)["words"][1]["label"] == "para")


def test_an_export_loses_its_clips_when_none_is_accepted_any_more(tmp_path, clips):
    with Server(tmp_path / "data") as server:
        clip, organiser = next(clips), server.organiser()
        Volunteer(server.port).send([server.port], clip)
        ruling = f"PUT /api/clips/{id_of(clip)}/ruling"
        request(server.port, ruling, b'{"accept": true}', organiser)
        server.run("export", tmp_path / "out")
        request(server.port, ruling, b'{"accept": null}', organiser)
        assert "nothing to export" in failure(server, "export", tmp_path / "out")
        assert list((tmp_path / "out").iterdir()) == []


def test_a_download_is_foretold_and_names_what_it_leaves_out(tmp_path, clips):
    for word, said, speaker in (("cat", "window", "bb05582b"), ("no", "no", "0a7c2a8d")):
        folder = tmp_path / "in" / word
        folder.mkdir(parents=True)
        (folder / f"{speaker}_nohash_0.wav").write_bytes((ROOT / f"fixtures/{said}.wav").read_bytes())
    with Server(tmp_path / "data") as server:
        organiser = server.organiser()

        def preview(query):
            return json.loads(request(server.port, f"GET /api/export/preview?{query}", headers=organiser)[2])

        server.run("import", tmp_path / "in", "--reviewed")
        # The test speaker has said only a distractor.
        assert preview("format=test-set") == {"clips": 0, "missing": 0}
        Volunteer(server.port).send([server.port], next(clips))
        assert preview("include_unreviewed=true") == {"clips": 3, "missing": 0}
        (upload,) = (tmp_path / "data/clips").glob("*/*.ogg")
        upload.unlink()
        assert preview("include_unreviewed=true") == {"clips": 2, "missing": 1}
        assert request(server.port, "GET /api/export/preview")[0] == 401

        download = request(server.port, "GET /api/export?include_unreviewed=true", headers=organiser)[2]
        with zipfile.ZipFile(io.BytesIO(download)) as archive:
            assert sum("_nohash_" in name for name in archive.namelist()) == 2
            assert upload.name in archive.read("sayso-dataset/_left_out_.txt").decode()


def test_a_withdrawn_invitations_name_is_in_no_file(tmp_path, clips):
    def files_with_the_name():
        return [file.name for file in tmp_path.rglob("*") if file.is_file() and b"Wanjiru" in file.read_bytes()]

    with Server(tmp_path) as server:
        organiser = server.organiser()
        link = json.dumps({"role": "invitation", "name": "Wanjiru Kamau"}).encode()
        token = json.loads(request(server.port, "POST /api/links", link, organiser)[2])["token"]
        consent = {"consent_version": campaign_at(server)["consent_version"], "invitation": token}
        session = json.loads(request(server.port, "POST /api/consent", json.dumps(consent).encode(), organiser)[2])
        assert files_with_the_name()
        server.run("withdraw", session["receipt"])
        assert files_with_the_name() == []


def test_a_backup_on_a_read_only_disk_is_restored(small_disk, tmp_path, clips):
    with Server(tmp_path / "data") as server:
        Volunteer(server.port).send([server.port], next(clips))
        server.run("backup", small_disk / "backup")
    subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    restored = Server(tmp_path / "restored")
    restored.run("restore", small_disk / "backup")
    assert restored.json("check")["intact"] == 1


def test_only_a_newer_database_is_called_so(tmp_path):
    server = Server(tmp_path)
    server.run("token")
    with closing(sqlite3.connect(tmp_path / "sayso.db", isolation_level=None)) as database:
        database.execute("DELETE FROM _sqlx_migrations WHERE description = 'backups'")
        assert "table backups already exists" in failure(server, "status")
        database.execute("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 2")
        assert "a newer Sayso has written" in failure(server, "status")


def test_an_interrupted_backup_leaves_no_voices_behind(services, tmp_path, clips):
    variables = services.fresh()
    with Relay(variables["AWS_ENDPOINT"]) as relay, Server(tmp_path / "data", variables) as server:
        for _ in range(3):
            Volunteer(server.port).send([server.port], next(clips))

        def backups():
            return sorted(folder.name for folder in (tmp_path / "backups").iterdir())

        def stalled_backup():
            relay.fall_silent_at(b"GET /" + variables["SAYSO_STORE"].removeprefix("s3://").encode() + b"/clips/")
            command = [SAYSO, "backup", tmp_path / "backups/stalled"]
            backup = subprocess.Popen(command, env=server.environment | {"AWS_ENDPOINT": relay.url})
            eventually(lambda: any(tmp_path.glob("backups/unfinished-*/data/clips/*/*.ogg")))
            return backup

        for how in (signal.SIGINT, signal.SIGTERM):
            backup = stalled_backup()
            backup.send_signal(how)
            assert backup.wait() == 1 and backups() == []

        backup = stalled_backup()
        server.run("backup", tmp_path / "backups/first")
        assert len(backups()) == 2
        backup.kill()
        backup.wait()
        server.run("backup", tmp_path / "backups/second")
        assert backups() == ["first", "second"]


def test_a_store_must_take_writes_to_be_ready_and_needs_no_bulk_delete(services, tmp_path, clips):
    variables = services.fresh()
    with Relay(variables["AWS_ENDPOINT"]) as relay:
        relay.refused_methods = (b"PUT ", b"POST ")
        with Server(tmp_path, variables | {"AWS_ENDPOINT": relay.url}) as server:
            assert request(server.port, "GET /readyz")[0] == 503
            relay.refused_methods = (b"POST ",)
            assert request(server.port, "GET /readyz")[0] == 200
            volunteer = Volunteer(server.port)
            volunteer.send([server.port], next(clips))
            assert volunteer.withdraw(server.port) == 200
            assert server.json("check") == {"intact": 0, "missing": [], "damaged": [], "orphans": []}
