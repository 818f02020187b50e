"""What reading calendar feeds costs: CPU time, processes and memory, and how long a hostile one holds up the rest.

    python -m benchmarks.feeds

It needs Linux. The feed's server runs in this process, and its CPU time is counted too.
"""

import asyncio
import base64
import random
import resource
import statistics
import tempfile
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from agenda.calendar import parse
from agenda.calendar.feeds import REFRESH, Feeds
from core.errors import Refusal
from core.fetch import Fetcher
from core.user import Caller
from storage import calendars, users
from storage.database import open_database
from tests.standins.feed import Feed, calendar, event

START = datetime(2027, 1, 12, tzinfo=UTC)
ALARMS = [f"BEGIN:VALARM\r\nTRIGGER:-PT{minutes}M\r\nEND:VALARM" for minutes in range(1, 6)]


def small(version):
    """Twenty events, of which one is weekly."""
    days = (START + timedelta(days=n, hours=9) for n in range(19))
    once = [event(f"e{n}", f"{day:%Y%m%dT%H%M%SZ}", "DURATION:PT1H", "LOCATION:Hall") for n, day in enumerate(days)]
    return calendar(*once, event("weekly", "20270106T180000Z", "RRULE:FREQ=WEEKLY", title=f"Choir {version}"))


def hostile():
    """Yields feeds that are as bad as the limits allow, each with a description."""
    daily = (event(f"{n}", "20261215T090000Z", "RRULE:FREQ=DAILY", *ALARMS, title=f"{n:x<200}") for n in range(75))
    yield "30,000 occurrences, 5 alarms each", calendar(*daily)
    noise = (f"COMMENT:{base64.b64encode(random.randbytes(70_000)).decode()}" for _ in range(105))
    yield "10 MB that does not compress", calendar(*(event(f"{n}", "20270201T090000Z", x) for n, x in enumerate(noise)))
    yield "endless rules", calendar(*(event(n, "20270101T000000Z", "RRULE:FREQ=SECONDLY;COUNT=99999999") for n in "ab"))


def workers():
    """Returns the folder in /proc of each child process."""
    pids = []
    for thread in Path("/proc/self/task").iterdir():
        with suppress(OSError):
            pids += (thread / "children").read_text().split()
    return [Path("/proc", pid) for pid in pids]


def cpu_seconds():
    """Of this process and its children, alive or ended."""
    ended = resource.getrusage(resource.RUSAGE_CHILDREN)
    alive = sum(int((each / "schedstat").read_text().split()[0]) for each in workers()) / 1e9
    return time.process_time() + ended.ru_utime + ended.ru_stime + alive


def worker_megabytes():
    with suppress(OSError):
        return sum(int((each / "statm").read_text().split()[1]) for each in workers()) * resource.getpagesize() / 2**20
    return 0


async def watching(work, measure):
    """Returns the greatest of each value that `measure` gives while the work runs."""
    task, values = asyncio.ensure_future(work), []
    while not task.done():
        values.append(await measure())
    await task
    return map(max, zip(*values, strict=True))


async def main(folder):
    async def notify(*_):
        return True

    async def subscribe(caller):
        with suppress(Refusal):
            read = await feeds.fetch(caller, feed.url)
            async with db.transaction():
                await feeds.store(caller, read)

    async def caller_for(number, rounds=0):
        return Caller((await users.find_or_add(db, number)).id, ZoneInfo("UTC"), START + rounds * REFRESH)

    async def refresh_cost(rounds):
        feed.body, caller, before = small(rounds), await caller_for(1, rounds), cpu_seconds()
        await feeds.refresh(caller)
        cost = cpu_seconds() - before
        assert f"Choir {rounds}" in str(await calendars.between(db, caller.user_id, START, START + timedelta(7)))
        return cost * 1000

    async def pool_size():
        await asyncio.sleep(0.01)
        return len(workers()), worker_megabytes()

    async def wait_for_loop_and_database():
        """Returns this process's CPU time meanwhile, and the time by the clock, which other programs add to."""
        cpu, began = time.process_time(), time.monotonic()
        await asyncio.sleep(0.002)
        await db.value("SELECT 1")
        return (time.process_time() - cpu) * 1000, (time.monotonic() - began) * 1000

    async def replace_and_remove(caller):
        for _ in range(2):
            await subscribe(caller)
        await calendars.between(db, caller.user_id, START, START + timedelta(400))
        async with db.transaction():
            for each in await calendars.list_calendars(db, caller.user_id):
                await calendars.delete(db, caller.user_id, each, START)
        await feeds.refresh(caller)

    with Feed() as feed:
        async with open_database(folder / "betimes.db") as db:
            feeds = Feeds(db, Fetcher(["127.0.0.1"], max_bytes=parse.MAX_MEGABYTES * 2**20), notify)
            feed.body = small(0)
            await subscribe(await caller_for(1))
            warm, cold = [await refresh_cost(rounds) for rounds in range(1, 31)], []
            for rounds in range(31, 36):
                parse.POOL.end_idle_workers()
                cold.append(await refresh_cost(rounds))
            print(f"A small changed feed: {statistics.median(warm):.0f} ms of CPU")
            print(f"The same, when a worker has to start: {statistics.median(cold):.0f} ms")

            twelve = [subscribe(await caller_for(number)) for number in range(2, 14)]
            count, megabytes = await watching(asyncio.gather(*twelve), pool_size)
            began = time.monotonic()
            while (await pool_size())[0]:
                pass
            print(f"12 at once: {count} workers with {megabytes:.0f} MB, gone {time.monotonic() - began:.0f} s later")

            for name, feed.body in hostile():
                cpu, wall = await watching(replace_and_remove(await caller_for(99)), wait_for_loop_and_database)
                print(f"Longest hold-up, {name}: {cpu:.0f} ms of CPU, {wall:.0f} ms in all")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
