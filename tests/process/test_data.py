import json
import sqlite3
import sys
from contextlib import closing

import pytest

from storage import schema
from tests.process.harness import OWNER, ROOT


def test_a_backup_taken_while_running_can_be_restored(betimes, ada, tmp_path):
    service, copy = betimes.run(), str(tmp_path / "copy.db")
    ada.ask("remind me tomorrow at 9 to call Zoë", "Zoë")
    assert betimes.spawn("backup", copy).finish() == 0
    ada.ask("remind me tomorrow at 10 to shop", "shop")
    refused = betimes.spawn("restore", copy)
    assert refused.finish() == 1
    assert "Stop it first" in refused.stderr
    service.kill()
    assert betimes.spawn("restore", copy).finish() == 0
    export = betimes.spawn("export")
    assert export.finish() == 0
    data = json.loads(export.stdout)
    assert (data["user"]["telegram_id"], [each["text"] for each in data["reminders"]]) == (OWNER, ["call Zoë"])
    [before] = (tmp_path / "data").glob("*before-restore*.bak")
    with closing(sqlite3.connect(before)) as kept:
        assert kept.execute("SELECT count(*) FROM reminders").fetchone() == (2,)


def test_what_is_no_backup_is_neither_restored_nor_overwritten(betimes, tmp_path):
    assert betimes.spawn("remind", "in 1 hour to stretch").finish() == 0
    (notes := tmp_path / "notes.txt").write_text("mine")
    assert [betimes.spawn(verb, str(notes)).finish() for verb in ("backup", "restore")] == [1, 1]
    assert (notes.read_text(), betimes.column("SELECT text FROM reminders")) == ("mine", ["stretch"])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 0", "no format number"),
        ("PRAGMA user_version = 99", "newer Betimes"),
        ("DROP TABLE outbox", "lacks outbox"),
    ],
)
def test_a_backup_that_would_not_open_replaces_nothing(betimes, tmp_path, damage, cause):
    assert betimes.spawn("remind", "in 1 hour to stretch").finish() == 0
    (copy := tmp_path / "copy.db").write_bytes((ROOT / "tests/formats/format-7.sqlite").read_bytes())
    with closing(sqlite3.connect(copy)) as connection:
        connection.executescript(damage)
    refused = betimes.spawn("restore", str(copy))
    assert (refused.finish(), cause in refused.stderr) == (1, True)
    assert betimes.column("SELECT text FROM reminders") == ["stretch"]


def test_restoring_the_copy_from_before_an_upgrade_takes_the_upgrade_back(betimes, tmp_path):
    with closing(sqlite3.connect(copy := tmp_path / "old.bak")) as connection:
        connection.executescript(f"{''.join(schema.scripts()[:2])} PRAGMA user_version = 2")
    assert betimes.spawn("restore", str(copy)).finish() == 0
    assert betimes.column("PRAGMA user_version") == [2]
    version = betimes.spawn("--version")
    assert (version.finish(), version.stdout.split()[-1]) == (0, str(len(schema.scripts())))


def test_a_missing_folder_does_not_become_a_backup_s_name(betimes, tmp_path):
    assert betimes.spawn("remind", "in 1 hour to stretch").finish() == 0
    refused = betimes.spawn("backup", "copies/")
    assert (refused.finish(), "no folder" in refused.stderr, (tmp_path / "copies").exists()) == (1, True, False)


@pytest.mark.parametrize("command", ["demo", f"replay '{ROOT}/bot/cli/week.jsonl'", "chat"])
def test_a_reader_that_leaves_early_gets_no_traceback(betimes, command):
    betimes.command = ["sh", "-c", f'yes /help | "$0" -m bot {command} | head -5', sys.executable]
    process = betimes.spawn()
    assert (process.finish(), len(process.stdout.splitlines()), process.stderr) == (0, 5, "")


def test_the_demo_plays_whatever_is_configured(betimes, api):
    demo = betimes.spawn("demo", llm_url=api.url, llm_model="absent", no_geo=1)
    assert demo.finish() == 0
    assert all(
        part in demo.stdout
        for part in ("⏰ water the plants", "runs out in a week", "Moved. Budget review", "☐ eggs", "Leave by 10:36")
    )
    assert (demo.stderr, api.calls, (betimes.folder / "data").exists()) == ("", [], False)
