"""The real process, with the world going wrong around it."""

import os
import resource
import signal
import sqlite3
import sys
from contextlib import closing

import pytest

from tests.process.crashes import crash_often
from tests.process.harness import OWNER, eventually
from tests.standins.faulty import FAULTS, Faulty

_SHIFTING_CLOCK = """
import signal, time, time_machine
from bot.cli.app import main
clock = time_machine.travel(time.time()).start()
signal.signal(signal.SIGUSR1, lambda *_: clock.shift(3 * 3600))
signal.signal(signal.SIGUSR2, lambda *_: clock.shift(-3 * 3600))
main()
"""


def test_random_kills_lose_nothing_and_double_nothing(api, betimes):
    ids = range(OWNER, OWNER + 12)
    betimes.settings["allowed_users"] = ",".join(map(str, ids))
    tally = crash_often(betimes, [api.user(each) for each in ids], kills=5, seed=1)
    assert tally.accepted > 10
    assert (tally.lost, tally.doubled) == ([], [])
    assert tally.most_repeated <= 1


@pytest.mark.parametrize("fault", FAULTS)
def test_each_failing_service_costs_one_plain_line_and_no_reminder(api, betimes, fault):
    asks = {
        "how are you?": "language model",
        "/where Paris": "geocoder",
        "/near cafe near 51.5, -0.1": "Overpass",
        "/weather 51.5, -0.1": "Open-Meteo",
        "/go 51.6, -0.1": "No route",
        "/goal research 1": "search",
        "voice": "type it",
        "calendar": "site|calendar",
    }
    if fault == "slow":
        del asks["calendar"]  # It is given half a minute.
    users = [api.user(OWNER + number) for number in range(len(asks) + 1)]
    with Faulty(fault) as faulty:
        urls = {name: faulty.url for name in betimes.settings if name.endswith("_url") and "telegram" not in name}
        service = betimes.run(
            **urls,
            allowed_users=",".join(str(user.id) for user in users),
            llm_url=faulty.url,
            llm_model="any",
            llm_timeout_seconds=2,
            stt_url=faulty.url,
            tomtom_key="any",
            fetch_allowed_hosts="127.0.0.1",
        )
        for user, words in zip(users, asks, strict=False):
            user.location(51.5, -0.1)
            user.ask("/goal add Swim\nPractise", "Practise")
            if words == "voice":
                user.attach("voice", b"OggS", duration=1)
            else:
                user.say(f"/calendar add {faulty.url}/a.ics" if words == "calendar" else words)
        users[-1].ask("remind me in 1 second to stretch", "⏰ stretch")
        for user, expected in zip(users, asks.values(), strict=False):
            user.expect(expected)
    assert "Traceback" not in service.output


@pytest.mark.parametrize("how", ["hang", "drop", 429, 502])
def test_telegram_failing_in_every_call_delays_a_reminder_and_loses_nothing(api, betimes, ada, how):
    betimes.run()
    ada.ask("remind me in 2 seconds to stretch", "remind you")
    fault = api.fail("*", how, times=10**6)
    ada.say("remember that the key is with Ana")
    eventually(
        lambda: betimes.column("SELECT id FROM outbox WHERE kind = 'reminder'") and fault.hits, "the outage to bite"
    )
    api.clear(fault)
    eventually(lambda: {"⏰", "📝"} <= {message.text[0] for message in ada.messages}, "both messages")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Linux only")
def test_a_full_disk_confirms_nothing_and_loses_nothing(api, betimes, ada):
    service = betimes.run()
    ada.ask("remind me in 2 seconds to stretch", "remind you")
    betimes.wait_until_idle()
    resource.prlimit(service.pid, resource.RLIMIT_FSIZE, (4096, resource.RLIM_INFINITY))  # The log is still smaller.
    ada.say("remind me tomorrow at 9 to shop")
    service.expect_log("can't be written just now.*Messages wait")
    assert api.unconfirmed == 1
    resource.prlimit(service.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    eventually(lambda: len(ada.messages) == 3, "the confirmation and the reminder")
    assert betimes.column("SELECT text FROM reminders ORDER BY id") == ["stretch", "shop"]


def test_a_locked_database_is_waited_for(betimes, ada):
    service = betimes.run()
    with closing(sqlite3.connect(betimes.folder / "data" / "betimes.db", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        ada.say("remind me in 1 second to stretch")
        service.expect_log("locked")
    ada.expect("⏰ stretch")
    assert betimes.column("SELECT text FROM reminders") == ["stretch"]


def test_a_clock_that_jumps_either_way_fires_once_and_keeps_answering(betimes, ada):
    betimes.command = [sys.executable, "-c", _SHIFTING_CLOCK]
    service = betimes.run()
    ada.ask("remind me in 2 hours to stretch", "remind you")
    os.kill(service.pid, signal.SIGUSR1)
    ada.expect("⏰ stretch")
    service.expect_log(r"moved by \d")  # Or else the two jumps may cancel out between two looks at the clock.
    os.kill(service.pid, signal.SIGUSR2)
    service.expect_log("moved by -")
    ada.ask("remind me in 1 second to drink", "⏰ drink")
    os.kill(service.pid, signal.SIGUSR1)
    betimes.wait_until_idle()
    assert sum("⏰ stretch" in message.text for message in ada.messages) == 1
