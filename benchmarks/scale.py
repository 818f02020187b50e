"""What a large database costs, and what a month of use leaves behind. Linux only.

python -m benchmarks.scale [NAME ...]
"""

import asyncio
import gc
import statistics
import sys
import tempfile
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from actions.goals import MAX_GOALS
from actions.habits import MAX_HABITS
from actions.reminders import MAX_PENDING
from agenda.commitments.service import MAX_COMMITMENTS, MAX_WATCHED
from agenda.goals.service import MAX_STEPS
from agenda.lists.changes import MAX_ITEMS, MAX_LISTS
from benchmarks.rig import median_reply, megabytes, rig, start
from benchmarks.speed import CHAT, REMIND
from bot.channels.replay.simulation import Transcript, simulate
from bot.settings import Settings
from core.clock import VirtualClock
from core.events import LocationUpdate, TextMessage
from proactive.tick import Ticker
from tests.standins.geo_api import GeoApi
from tests.standins.model_api import ModelApi

_WORDS = "'how are things ' || n % 97 || ' with number ' || n % 1013 || ' and the garden'"


def _rows(count):
    return f"WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {count})"


def filling(users, reminders, fixes, lines):
    """`lines` is of history, with a tenth as many memories. All are spread evenly over the users."""
    owner, now = f"1 + n % {users}", time.time()
    return f"""BEGIN;
        {_rows(users - 100)} INSERT INTO users (telegram_id, access) SELECT 500000 + n, 'invited' FROM numbers;
        {_rows(reminders)} INSERT INTO reminders (user_id, text, due_at, created_at)
            SELECT {owner}, 'task ' || n, {now} + 86400 + 60 * n, 0 FROM numbers;
        {_rows(fixes)} INSERT INTO fixes SELECT {owner}, {now} - 3600 - n, 51.5, -0.1, 10, 1 FROM numbers;
        {_rows(lines)} INSERT INTO history (user_id, role, origin, text, at)
            SELECT {owner}, 'user', 'user', {_WORDS}, {now} - 5e6 + n FROM numbers;
        {_rows(lines // 10)} INSERT INTO memories (user_id, kind, text, at) SELECT {owner}, 'fact', {_WORDS}, n
            FROM numbers;
        INSERT INTO trackers SELECT id, '{{}}' FROM users;
        INSERT INTO minds SELECT user_id, json_object('scanned_id', max(id)) FROM history GROUP BY user_id;
        COMMIT;"""


@asynccontextmanager
async def simulated(folder, **settings):
    clock = VirtualClock(datetime.now(UTC))
    with GeoApi() as maps:
        maps.now = clock.now
        chosen = Settings(
            data_dir=folder, timezone="Europe/London", duckduckgo_url=maps.url, **maps.settings, **settings
        )
        async with simulate(chosen, clock, Transcript(clock, lambda _: None)) as simulation:
            yield simulation, clock


async def _idle_tick(folder):
    async with simulated(folder) as (simulation, _):
        took = []
        for _ in range(21):
            began = time.perf_counter()
            simulation.service.jobs.workers.wake("tick")
            await simulation.service.wait_until_idle()
            took.append(time.perf_counter() - began)
    return statistics.median(took) * 1000


def sizes():
    cases = {
        "empty": None,
        "1,000 users, 10,000 reminders, 100,000 fixes, 10,000 lines": (1000, 10_000, 100_000, 10_000),
        "ten times the users and all of those": (10_000, 100_000, 1_000_000, 100_000),
        "ten times the history and memories alone": (1000, 10_000, 100_000, 100_000),
    }
    for name, counts in cases.items():
        with rig() as (betimes, users), ModelApi() as model:
            start(betimes)[0].stop()
            if counts:
                betimes.execute(filling(*counts))
            process, _ = start(betimes, llm_url=model.url, llm_model="stand-in")
            time.sleep(2)
            reply, turn = median_reply(users, REMIND), median_reply(users, CHAT)
            process.stop()
            tick = asyncio.run(_idle_tick(betimes.folder / "data"))
            print(f"{name}: idle tick {tick:.1f} ms, reply {reply:.1f} ms, chat turn {turn:.1f} ms")


def month():
    """Five users who each chat, set a reminder, look at the weather and share 100 fixes, every day."""

    async def live(folder, model):
        people = (1, 2, 3, 4, 5)
        async with simulated(folder, allowed_users=people, llm_url=model.url, llm_model="stand-in") as (
            simulation,
            clock,
        ):
            for day in range(1, 61):
                for user in people:
                    for words in (CHAT.format(day), "remind me in 2 hours to stretch", f"/weather 51.{day}, 0"):
                        await simulation.send_event(user, TextMessage(words))
                    for step in range(100):
                        fix = LocationUpdate(51.5 + step / 5000, -0.1, 10, "fix")
                        await simulation.send_event(user, fix, clock.now() - timedelta(seconds=30 * (100 - step)))
                await simulation.run_until(clock.now() + timedelta(days=1))
                for kept in (model.requests, model.paths, model.keys):
                    kept.clear()
                if day in (5, 30, 60):
                    gc.collect()
                    db, tables = simulation.service.db, ("inbox", "outbox", "fixes", "effects")
                    counts = {table: await db.value(f"SELECT count(*) FROM {table}") for table in tables}
                    print(f"day {day}: {megabytes():.1f} MB, rows {counts}")

    with tempfile.TemporaryDirectory() as folder, ModelApi() as model:
        asyncio.run(live(Path(folder), model))


def up_to_the_limits():
    """Yield the commands that give one user as many things of each kind as they may have."""
    for n in range(MAX_PENDING):
        times = (f"every day at {n % 24}:{n % 60:02}", f"every monday at {n % 24}:15", f"in {n + 2} hours")
        yield f"/remind {times[min(n % 5, 2)]} to see to task {n}"
    for n in range(MAX_GOALS):
        yield f"/goal add Goal {n} by in {n + 7} days\n" + "\n".join(f"Step {step}" for step in range(MAX_STEPS))
    for n in range(MAX_COMMITMENTS):
        yield f"/event Meeting {chr(65 + n % 26)}{n} " + ("every friday at 10am" if n % 10 == 0 else f"in {n} days")
    for n in range(MAX_WATCHED):
        yield f"ugh, my {chr(97 + n % 26) * 3}{chr(97 + n // 26) * 2} insurance runs out in {n + 3} days"
    for n in range(MAX_HABITS):
        yield f"/habit add exercise {chr(97 + n) * 3} three times a week"
    for n in range(MAX_LISTS):
        yield f"/list shop{n} " + ", ".join(f"thing{item}" for item in range(MAX_ITEMS))


async def _time_ticks(simulation, clock):
    """Time what each tick of three days does under the lock, up to its commit."""
    took, survey = [], Ticker._survey

    async def timed(self, user_id, *, may_ask):
        began = time.perf_counter()
        context = await survey(self, user_id, may_ask=may_ask)
        took.append(time.perf_counter() - began)
        return context

    await simulation.run_until(clock.now() + timedelta(minutes=10))
    with patch.object(Ticker, "_survey", timed):
        await simulation.run_until(clock.now() + timedelta(days=3))
    median, slow, longest = (
        1000 * each for each in (statistics.median(took), statistics.quantiles(took, n=100)[-1], max(took))
    )
    print(f"{len(took)} ticks: median {median:.0f} ms, 99th percentile {slow:.0f} ms, longest {longest:.0f} ms")


def limits():
    """Time whole turns, from the message to the stored and sent reply, for a user who is at every limit."""

    async def run(folder):
        async with simulated(folder, allowed_users=(1,)) as (simulation, clock):
            await simulation.send_event(1, TextMessage("/settings research off"))
            for words in up_to_the_limits():
                await simulation.send_event(1, TextMessage(words))
            tables = ("reminders", "steps", "commitments", "habits", "list_items")
            print({table: await simulation.service.db.value(f"SELECT count(*) FROM {table}") for table in tables})
            for words in ("/today", "/agenda", "/agenda next month", "/agenda this year", "/list shop7", "/list"):
                took = []
                for _ in range(21):
                    began = time.perf_counter()
                    await simulation.send_event(1, TextMessage(words))
                    took.append(time.perf_counter() - began)
                print(f"{words}: {statistics.median(took) * 1000:.0f} ms")
            await _time_ticks(simulation, clock)

    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(run(Path(folder)))


if __name__ == "__main__":
    for run in (month, sizes, limits):
        if run.__name__ in sys.argv[1:] or not sys.argv[1:]:
            run()
