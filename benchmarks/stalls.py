"""The longest that one user can keep everybody else waiting, by holding the event loop or the database lock.

python -m benchmarks.stalls
"""

import asyncio
import gc
import tempfile
import time
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

from benchmarks.scale import simulated, up_to_the_limits
from core.events import ButtonTap, LocationUpdate, TextMessage
from core.priority_lock import PriorityLock
from tests.standins.model_api import ModelApi

SAID = (
    *("/today", "/agenda this year", "/reminders", "/goals", "/goal list all", "/habits", "/list", "/attention"),
    *("/why", "/memory", "/timezone Asia/Tokyo", "undo", "/export"),
    *("remind me tomorrow at 9 to call mum", "cancel the task 17 reminder", "move the meeting to friday"),
    *("what's on next week?", "cancel all my reminders", "I renewed the insurance", "got thing7", "hello"),
    "remind me " + "on monday at 5 and tomorrow at 6 " * 120,
    "the dentist is on friday at 3. " * 130,
    "\n".join(f"remind me at {n % 12 + 1}pm to do job {n}" for n in range(115)),
    "1 " * 2000,
    "a" * 4000,
)
ODD_ANSWERS = ("*" * 30_000, "[" * 30_000, "*a " * 10_000, "> " * 15_000, "I've set a reminder " * 1500, "a." * 15_000)


@contextmanager
def watching(longest):
    """Keep in `longest` the longest hold of a lock and the longest callback of the loop, in seconds."""
    acquire, release, run, since = PriorityLock.acquire, PriorityLock.release, asyncio.Handle._run, {}

    async def timed_acquire(self, *rank):
        await acquire(self, *rank)
        since[self] = time.perf_counter()

    def timed_release(self):
        longest["lock"] = max(longest["lock"], time.perf_counter() - since.pop(self, time.perf_counter()))
        release(self)

    def timed_run(self):
        began = time.perf_counter()
        run(self)
        longest["loop"] = max(longest["loop"], time.perf_counter() - began)

    with (
        patch.object(PriorityLock, "acquire", timed_acquire),
        patch.object(PriorityLock, "release", timed_release),
        patch.object(asyncio.Handle, "_run", timed_run),
    ):
        yield


async def report(name, work):
    with watching(longest := {"lock": 0, "loop": 0}):
        await work
    print(f"lock {longest['lock'] * 1000:5.0f} ms, loop {longest['loop'] * 1000:5.0f} ms: {name[:50]!r}", flush=True)


async def fill(folder):
    async with simulated(folder, allowed_users=(1,)) as (simulation, _):
        await simulation.send_event(1, TextMessage("/settings research off"))
        for words in (*up_to_the_limits(), "/settings brief 08:00"):
            await simulation.send_event(1, TextMessage(words))


async def measure(folder):
    async with simulated(folder, allowed_users=(1,)) as (simulation, clock):
        await simulation.send_event(1, TextMessage("ugh, I moved the meeting"))  # The readers load on first use.
        for words in SAID:
            await report(words, simulation.send_event(1, TextMessage(words)))
        await report("a location", simulation.send_event(1, LocationUpdate(51.5, -0.1)))
        await report("a day", simulation.run_until(clock.now() + timedelta(days=1)))
    with ModelApi() as model:
        async with simulated(folder, allowed_users=(1,), llm_url=model.url, llm_model="any") as (simulation, _):
            for answer in ("Hello.", *ODD_ANSWERS):
                model.default = lambda _, answer=answer: answer
                await report(f"a model says {answer}", simulation.send_event(1, TextMessage("tell me a story")))
            await report("erasure", simulation.send_event(1, ButtonTap("forget_everything:0", None)))
            assert not await simulation.service.db.value("SELECT count(*) FROM reminders")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        gc.freeze()  # As the service does once it has started.
        asyncio.run(fill(Path(scratch)))
        asyncio.run(measure(Path(scratch)))
