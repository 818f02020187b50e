"""What the commands say and do when the database is damaged, empty or read-only, or the service is stuck."""

import json
import os
import re
import shlex
import shutil
import signal
import sys
import time

import pytest

from tests import damage
from tests.process.harness import eventually


@pytest.fixture
def database(betimes):
    assert betimes.spawn("remind", "in 1 hour to stretch").finish() == 0
    return betimes.folder / "data" / "betimes.db"


def refusal(process):
    """Return the one line with which a command has failed."""
    assert process.finish() == 1
    [line] = process.stderr.splitlines()
    return line


def test_every_command_names_the_damage_and_the_way_back_works(betimes, database, tmp_path):
    assert betimes.spawn("goal", "tick").finish() == betimes.spawn("backup", "good.db").finish() == 0
    good = (tmp_path / "good.db").read_bytes()
    damage.zero_a_page(database, "trips")
    for command in ("backup good.db", "health", "run", "chat", "export"):
        assert "betimes.db is damaged. To go back" in (line := refusal(betimes.spawn(*command.split())))
    doctor = betimes.spawn("doctor", no_geo=1)
    assert (doctor.finish(), doctor.stdout.splitlines()[0]) == (1, f"FAIL  Data folder: {line}")
    assert (tmp_path / "good.db").read_bytes() == good
    assert betimes.spawn(*shlex.split(re.search("`betimes (.*)`", line)[1])).finish() == 0
    assert betimes.column("SELECT text FROM reminders") == ["stretch"]


def test_a_damaged_backup_replaces_nothing(betimes, database, tmp_path):
    assert betimes.spawn("backup", "copy.db").finish() == 0
    damage.zero_a_page(tmp_path / "copy.db")
    assert "damaged" in refusal(betimes.spawn("restore", "copy.db"))
    assert (betimes.column("SELECT text FROM reminders"), [*database.parent.glob("*.bak")]) == (["stretch"], [])


def test_an_empty_file_is_not_taken_for_a_new_database(betimes):
    (betimes.folder / "data").mkdir()
    (database := betimes.folder / "data" / "betimes.db").touch()
    for command in ("run", "backup copy.db"):
        assert "is empty (0 bytes). There is no good daily backup" in refusal(betimes.spawn(*command.split()))
    assert database.read_bytes() == b""


def test_a_read_only_database_is_named_and_can_still_be_backed_up(betimes, database):
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("Root can write to any file, and there is no setpriv to give that up.")
        betimes.command = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override", *betimes.command]
    database.chmod(0o400)
    for command in ("run", "health"):
        assert f"read-only: this user can't write to {database}." in refusal(betimes.spawn(command))
    assert betimes.spawn("backup", "copy.db").finish() == 0


def test_damage_while_running_stops_the_service_with_one_line(betimes, ada, database):
    service = betimes.run()
    service.expect_log("daily backup")
    damage.zero_a_page(database)
    betimes.execute("INSERT INTO meta VALUES ('so that', 'the cache is dropped')")
    eventually(lambda: not service.running, "the service to stop")
    [line] = [line for line in service.stderr.splitlines() if " INFO " not in line]
    assert (service.finish(), "is damaged. To go back to the daily backup" in line) == (1, True)


def test_damage_ends_the_mcp_server_though_its_input_stays_open(betimes, database):
    def send(method, params, **more):
        server.type(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}))

    server, client = betimes.spawn("mcp"), {"name": "test", "version": "1"}
    send("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}, id=1)
    server.expect("serverInfo")
    damage.zero_a_page(database, "lists")
    betimes.execute("INSERT INTO meta VALUES ('so that', 'the cache is dropped')")
    send("notifications/initialized", {})
    send("tools/call", {"name": "list_add", "arguments": {"items": ["milk"]}}, id=2)
    eventually(lambda: not server.running, "the server to stop")
    assert "is damaged" in refusal(server)


def test_a_backup_goes_out_and_comes_back_through_a_pipe(betimes, database):
    script = (
        'b() { "$0" -m bot "$@"; }; b backup - >copy; rm -r data; head -c 9000 copy | b restore -; b restore - <copy'
    )
    betimes.command = ["sh", "-c", script, sys.executable]
    process = betimes.spawn()
    assert (process.finish(), process.stderr) == (0, "The input is not a Betimes backup, or is damaged.\n")
    assert (betimes.column("SELECT text FROM reminders"), [*database.parent.glob("*partial*")]) == (["stretch"], [])


def test_health_and_doctor_notice_a_stuck_outbox_and_a_service_that_stands_still(betimes, ada, ben):
    def add(telegram_id, age, *, attempts=1, aside=0):
        betimes.execute(
            "INSERT INTO outbox (user_id, channel, kind, at, attempts, not_before, aside) "
            f"SELECT id, 'home', 'reminder', {time.time() - age}, {attempts}, {time.time() + 20}, {aside} "
            f"FROM users WHERE telegram_id = {telegram_id}"
        )

    service = betimes.run()
    service.expect_log("daily backup")
    os.kill(service.pid, signal.SIGSTOP)
    betimes.execute(f"UPDATE users SET blocked = 1 WHERE telegram_id = {ben.id}")
    add(ben.id, 9000)
    add(ada.id, 60)
    add(ada.id, 9000, attempts=0)
    assert betimes.spawn("health").finish() == 0
    add(ada.id, 600)
    add(ada.id, 600, aside=1)
    os.utime(betimes.folder / "data" / "heartbeat", (time.time() - 100,) * 2)
    for process in (betimes.spawn("health"), betimes.spawn("doctor", no_geo=1)):
        assert process.finish() == 1
        for words in ("1 message unsent", "keeps refusing 1 message", "has not been round its timers"):
            assert words in process.output
