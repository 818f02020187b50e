"""`betimes goal` and `betimes daily`, as real processes. Every scheduler here is a fake, alone on PATH."""

import json
import os
import plistlib
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from bot.cli.system_timer.schedulers import Launchd
from bot.runtime.locks import claim
from tests.process.harness import eventually

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="cron and systemd")

_CRONTAB = """
if [ "$1" = -l ]; then
  [ -f "$0.table" ] || { echo "no crontab for ada" >&2; exit 1; }
  /bin/cat "$0.table"
else /bin/cat >"$0.table"; fi
"""
_RECORDER = 'echo "$@" >>"$0.calls"'


@pytest.fixture(autouse=True)
def fake(tmp_path, monkeypatch):
    """Puts a program on a PATH that has nothing else, so that no real scheduler can be found."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def put(name, body):
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
        return folder / name

    return put


@pytest.fixture
def cli(betimes):
    def run(*args, fails=False, **settings):
        process = betimes.spawn(*args, **settings)
        assert bool(process.finish()) == fails, process.output
        assert "Traceback" not in process.stderr
        return process

    return run


def data(cli, *args, **settings):
    return json.loads(cli(*args, "--json", **settings).stdout)


def set_a_due_reminder(betimes, cli):
    cli("goal", "remind", "Stretch", "--at", "in 2 hours")
    with closing(sqlite3.connect(betimes.folder / "data" / "betimes.db")) as db, db:
        db.execute("UPDATE reminders SET due_at = due_at - 7200")


def test_a_goal_goes_from_its_plan_to_the_archive(cli):
    steps = ("--step", "Draft it", "--step", "Send it")
    goal = data(cli, "goal", "add", "Report", "--deadline", "in 20 days", "--priority", "1", *steps)
    assert (goal["id"], goal["priority"], goal["planned_by"]) == (1, 1, "user")
    assert "50%" in cli("goal", "step", "1", "done").stdout
    cli("goal", "step", "1", "add", "Celebrate")
    goal = data(cli, "goal", "step", "1", "skip", "celebrate")
    assert [step["status"] for step in goal["steps"]] == ["done", "todo", "skipped"]
    assert data(cli, "goal", "replan", "1", "--deadline", "in 40 days")["deadline"] > goal["deadline"]
    assert "ten minutes" in cli("goal", "smaller", "1").stdout
    assert data(cli, "goal", "remind", "Write", "--every", "day", "--at", "9am", "--goal", "1")["repeats"]
    cli("goal", "pause", "1")
    shown = data(cli, "goal", "show", "1")
    assert [each["status"] for each in shown["reminders"]] == ["silenced"]
    assert shown["timeline"][-1]["text"] == "Paused"
    cli("goal", "archive", "1")
    assert data(cli, "goal", "list") == []
    assert "archived" in cli("goal", "list", "--all").stdout


def test_the_command_line_edits_goals_and_reads_reminders_as_the_chat_does(betimes, cli):
    goal = data(cli, "goal", "add", "Write the report in 90 days because it pays", "--step", "Draft", "--step", "Send")
    assert (goal["title"], goal["motivation"]) == ("Write the report", "it pays")
    cli("goal", "step", "1", "rename", "2", "Post it")
    cli("goal", "step", "1", "move", "2", "1")
    assert data(cli, "goal", "step", "1", "date", "1", "in 3 days")["steps"][0]["title"] == "Post it"
    assert data(cli, "goal", "rename", "1", "Write the thesis")["title"] == "Write the thesis"
    assert "🎯 Write the thesis" in cli("remind", "tomorrow 9am draft for goal 1").stdout
    assert data(cli, "remind", "buy milk when I get home")["place"] == "when you get home"
    assert "no longer set" in cli("tool", "call", "undo").stdout


def test_a_reminder_at_a_place_keeps_its_goal_on_the_command_line(betimes, cli):
    cli("goal", "add", "Write the report")
    cli("remind", "draft when I get home for goal 1")
    cli("remind", "draft for goal 1", "--at", "when I get home")
    cli("remind", "draft for goal 1", "--at", "tomorrow 9am")
    cli("remind", "draft", "--at", "when I leave work", "--goal", "1")
    assert betimes.column("SELECT text FROM reminders WHERE goal_id = 1") == ["draft"] * 4
    assert len(betimes.column("SELECT id FROM reminders WHERE place IS NOT NULL")) == 3


def test_a_title_is_shown_as_text(cli):
    assert "general" in cli("goal", "add", "Fix [/bold] :smile: \x1b[2J").stdout
    for command in (("goal", "list"), ("goal", "show", "1"), ("daily",)):
        shown = cli(*command).stdout
        assert "Fix [/bold] :smile:" in shown
        assert "\x1b" not in shown


def test_bad_input_is_a_plain_error_and_changes_nothing(betimes, cli):
    assert "no goal 7" in cli("goal", "complete", "7", fails=True).stderr
    assert "passed" in cli("goal", "add", "Late", "--deadline", "2020-01-01", fails=True).stderr
    assert "BETIMES_TIMEZONE" in cli("goal", "add", "Lost", timezone=None, fails=True).stderr
    assert betimes.column("SELECT id FROM goals") == []
    assert "nothing" in cli("daily").stdout


def test_research_keeps_its_links_and_a_failure_is_an_error(betimes, cli, search_api):
    betimes.settings["duckduckgo_url"] = search_api.url
    search_api.results = [("Half marathon plan", "https://example.org/plan", "Run a half marathon in twelve weeks.")]
    cli("goal", "add", "Run a half marathon")
    assert "https://example.org/plan" in cli("goal", "research", "1").stdout
    assert "https://example.org/plan" in cli("goal", "show", "1").stdout
    search_api.blocked = True
    assert "search" in cli("goal", "research", "1", fails=True).stderr


def test_a_tick_delivers_once_and_never_polls(betimes, cli, api, ada):
    ada.say("hello")  # Telegram lets a bot write only to those who have written.
    set_a_due_reminder(betimes, cli)
    assert "Delivered 1 message" in cli("goal", "tick").stdout
    ada.expect("Stretch")
    assert data(cli, "goal", "tick")["sent"] == []
    assert not api.calls_to("getUpdates")


def test_a_tick_keeps_what_it_cannot_send(betimes, cli, api):
    set_a_due_reminder(betimes, cli)
    assert "could not be sent" in cli("goal", "tick", telegram_api_url=f"{api.url}/absent", fails=True).stderr
    eventually(lambda: "Stretch" in cli("goal", "tick", telegram_token=None).stdout, "the next tick to deliver it")


def test_a_tick_leaves_delivery_to_a_running_service(betimes, cli):
    betimes.run()
    assert "service is running" in cli("goal", "tick").stdout
    cli("health")


def test_a_service_waits_for_a_tick(betimes, api):
    with claim(betimes.folder / "data", "tick"), claim(betimes.folder / "data", "schedule"):
        service = betimes.spawn("run")
        service.expect_log("Waiting")
    eventually(lambda: api.calls_to("getUpdates"), "a poll")


@linux_only
def test_the_cron_entry_works_holds_no_secret_and_can_be_undone(betimes, cli, api, fake):
    table = fake("crontab", _CRONTAB).with_suffix(".table")
    mine = "MAILTO=ada\n\n0 3 * * * backup # nightly\n"
    table.write_text(mine)
    cli("daily", "--install-reminder")
    installed = cli("daily", "--install-reminder")
    [entry] = table.read_text().removeprefix(mine).splitlines()
    script = betimes.folder / "data" / "betimes-goal-tick.sh"
    assert entry in installed.stdout
    assert "BETIMES_TELEGRAM_TOKEN" in installed.stderr
    assert "tick.log" in installed.stderr
    assert api.token not in entry + script.read_text() + installed.output
    assert "08:00" in cli("config", "get", "brief").stdout

    set_a_due_reminder(betimes, cli)
    bare = {name: os.environ[name] for name in ("HOME", "PATH")}
    subprocess.run(["/bin/sh", "-c", entry.split(maxsplit=5)[5]], env=bare, cwd="/", check=True)
    assert "Stretch" in script.with_name("tick.log").read_text()

    cli("daily", "--uninstall-reminder")
    assert table.read_text() == mine
    assert not script.exists()


@linux_only
def test_a_saved_token_needs_no_warning(betimes, cli, api, fake):
    fake("crontab", _CRONTAB)
    (betimes.folder / ".env").write_text(f"BETIMES_TELEGRAM_TOKEN={api.token}\n")
    assert data(cli, "daily", "--install-reminder")["warnings"] == []


@linux_only
def test_nothing_is_changed_without_a_scheduler_that_works(betimes, cli, fake):
    assert "goal tick" in cli("daily", "--install-reminder", fails=True).stderr
    calls = fake("crontab", f'{_RECORDER}; echo "Permission denied" >&2; exit 1').with_suffix(".calls")
    assert "Permission denied" in cli("daily", "--install-reminder", fails=True).stderr
    assert calls.read_text() == "-l\n"
    assert not list(betimes.folder.glob("data/*.sh"))
    assert "off" in cli("config", "get", "brief").stdout


@linux_only
def test_systemd_stands_in_for_cron(betimes, cli, fake):
    calls = fake("systemctl", _RECORDER).with_suffix(".calls")
    units = betimes.folder / "xdg-config" / "systemd" / "user"
    assert "OnCalendar" in cli("daily", "--install-reminder").stdout
    assert sorted(path.suffix for path in units.iterdir()) == [".service", ".timer"]
    assert "--user enable --now betimes-tick" in calls.read_text()
    cli("daily", "--uninstall-reminder")
    assert "--user disable --now betimes-tick" in calls.read_text()
    assert not list(units.iterdir())


def test_a_launchd_agent_is_replaced_and_removed(tmp_path, fake):
    calls = fake("launchctl", _RECORDER).with_suffix(".calls")
    timer = Launchd(tmp_path / "tick.sh")
    timer.install()
    [(place, text)] = timer.install().items()
    assert plistlib.loads(text.encode())["ProgramArguments"] == ["/bin/sh", str(tmp_path / "tick.sh")]
    assert timer.uninstall() == [place]
    assert [line.split()[0] for line in calls.read_text().splitlines()] == ["bootstrap", "bootout"] * 2
