"""How late one user's reminders are while 1,000 others keep the service busy, and its memory in full use. Linux only.

python -m benchmarks.delays [NAME ...]
"""

import asyncio
import sys
import time
from datetime import UTC, datetime, timedelta

from benchmarks.rig import FIRST_USER, megabytes, rig, start
from bot.channels.replay.simulation import Transcript, simulate
from bot.settings import Settings
from core.clock import VirtualClock
from core.events import TextMessage
from tests.standins.feed import Feed, calendar, event
from tests.standins.model_api import Call, ModelApi
from tests.standins.search_api import SearchApi

CROWD = 1000
PROBES = 40  # Reminders, one a second, each for another of the crowd.


async def _populate(folder, at, lines):
    """Have everybody say the same few things, at a time in the past."""
    ids, clock = tuple(range(FIRST_USER, FIRST_USER + CROWD)), VirtualClock(at)
    settings = Settings(data_dir=folder, timezone="UTC", quiet_hours="off", allowed_users=ids, no_geo=True)
    async with simulate(settings, clock, Transcript(clock, lambda _: None)) as simulation:
        for user_id in ids:
            for words in lines:
                await simulation.send_event(user_id, TextMessage(words))


def _probe(name, betimes, users, first_due):
    """Set the probes in the stopped service's database, start it, and print how late they arrive."""
    for user in users:
        betimes.api.next_message_id(user.id)  # Telegram knows a chat only once its user has written.
    due = {user: first_due + number for number, user in enumerate(users[-PROBES:])}
    rows = ", ".join(f"({user.id}, {at})" for user, at in due.items())
    betimes.execute(
        "INSERT INTO reminders (user_id, text, due_at, created_at) "
        f"SELECT id, 'probe', column2, 0 FROM users JOIN (VALUES {rows}) ON telegram_id = column1"
    )
    start(betimes, timezone="UTC", tick_seconds=1)
    late = sorted(user.expect("⏰ probe", timeout=400).at - at for user, at in due.items())
    others = len(betimes.api.messages) - PROBES
    print(f"{name}: median {late[PROBES // 2]:.2f} s late, latest {late[-1]:.2f} s, beside {others} other messages")


def _next_minute():
    return (time.time() + 15) // 60 * 60 + 60


_ACTIVE = ("/settings research off", "/goal add Swim by in 6 days\nPractise", "my passport expires in 9 days")


def briefs():
    with rig(CROWD, flood_limits=True) as (betimes, users):
        asyncio.run(_populate(betimes.folder / "data", datetime.now(UTC), [*_ACTIVE, "/settings brief 08:00"]))
        at = _next_minute()
        betimes.execute(
            f"UPDATE errands SET due_at = {at} WHERE kind = 'brief'; UPDATE looks SET at = 9e9;"
            f"UPDATE users SET preferences = json_set(preferences, '$.brief', time({at}, 'unixepoch'))"
        )
        _probe("as briefs go out", betimes, users, at)


def morning():
    with rig(CROWD, flood_limits=True) as (betimes, users):
        asyncio.run(_populate(betimes.folder / "data", datetime.now(UTC) - timedelta(days=4), _ACTIVE))
        betimes.execute(f"UPDATE looks SET at = {(at := time.time() + 8)}")  # As when quiet hours end for all.
        _probe("as quiet hours end", betimes, users, at)


def restart():
    repeats = (
        "/remind every day at 7:00 to take the pill",
        "/remind every 8 hours to drink",
        "/remind in 1 day to pay",
    )
    with rig(CROWD, flood_limits=True) as (betimes, users):
        lines = [*_ACTIVE, "/settings brief 08:00", *repeats]
        asyncio.run(_populate(betimes.folder / "data", datetime.now(UTC) - timedelta(days=3), lines))
        _probe("on a restart after three days, the first due as the process starts", betimes, users, time.time())


def memory():
    """Print the memory of the service after a location, a chart, a page and a feed."""
    article = "<p>Something happened in the town today, and people spoke of it.</p>" * 300
    with rig(1) as (betimes, [user]), ModelApi() as model, Feed() as feed, SearchApi() as site:
        feed.body = calendar(event("Choir", "20260105T190000Z", "RRULE:FREQ=WEEKLY"))
        site.pages["/news"] = f"<html><title>News</title><body><article>{article}"
        process, _ = start(betimes, llm_url=model.url, llm_model="stand-in", fetch_allowed_hosts="127.0.0.1")
        user.location(19.0, 72.8)
        user.ask("/goal add Swim by next month\nPractise", "Practise")
        assert user.ask("/goal show 1", "progress").photo
        address = f"{site.url}/news"
        model.script(Call("web_fetch", {"url": address}), "It is news.")
        user.ask(f"what does {address} say?", "It is news.*Sources")
        user.ask(f"/calendar add {feed.url}", "1 event")
        print(f"memory after a location, a chart, a page and a feed: {megabytes(process.pid):.0f} MB")


if __name__ == "__main__":
    for run in (briefs, morning, restart, memory):
        if run.__name__ in sys.argv[1:] or not sys.argv[1:]:
            run()
