import json
import sqlite3
import sys
from contextlib import closing

import pytest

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


@pytest.mark.parametrize("command", ["demo", f"replay '{ROOT}/bot/replay/week.jsonl'", "chat"])
def test_a_reader_that_leaves_early_gets_no_traceback(betimes, command):
    betimes.command = ["sh", "-c", f'yes /help | "$0" -m bot {command} | head -5', sys.executable]
    process = betimes.spawn()
    assert (process.finish(), len(process.stdout.splitlines()), process.stderr) == (0, 5, "")


def test_the_demo_plays_whatever_is_configured(betimes, api):
    demo = betimes.spawn("demo", llm_url=api.url, llm_model="absent", no_geo=1)
    assert demo.finish() == 0
    assert all(part in demo.stdout for part in ("⏰ water the plants", "Urgent", "Well done"))
    assert (demo.stderr, api.calls, (betimes.folder / "data").exists()) == ("", [], False)
