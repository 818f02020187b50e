"""Runs the scheduled jobs that are due: a few of each kind at once, and never two of one kind for one user."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from datetime import datetime

from bot.runtime.workers import Workers
from core.clock import Clock
from core.i18n import speaking
from core.user import Caller, Defaults, Origin
from storage import scheduled_jobs, users
from storage.database import Database
from storage.scheduled_jobs import JobKind

# Does whatever is due, and returns when to run again. It may be run twice, and must then repeat nothing.
Runner = Callable[[Caller], Awaitable[datetime | None]]

_AT_ONCE = 8


class ScheduledJobs:
    def __init__(self, db: Database, defaults: Defaults, clock: Clock, runners: Mapping[JobKind, Runner]) -> None:
        self._db = db
        self._defaults = defaults
        self._clock = clock
        self._runners = runners
        self._slots = defaultdict[JobKind, asyncio.Semaphore](lambda: asyncio.Semaphore(_AT_ONCE))
        self.workers = Workers[tuple[int, JobKind]]("scheduled jobs", self._step, clock, background=True)

    async def start_due(self, now: datetime) -> datetime | None:
        """Start the jobs that are due, and return when the next will be."""
        for key in await scheduled_jobs.due(self._db, now):
            self.workers.wake(key)
        return await scheduled_jobs.next_due(self._db, now)

    async def _step(self, key: tuple[int, JobKind]) -> bool:
        user_id, kind = key
        async with self._slots[kind]:
            now = self._clock.now()
            job = await scheduled_jobs.get(self._db, user_id, kind)
            if job is None or job.due_at > now:
                return False
            caller = self._defaults.caller(await users.get(self._db, user_id), now, Origin.REMINDER)
            run = self._runners.get(kind)  # Its feature may have been turned off since.
            with speaking(caller.language):
                await scheduled_jobs.finish(self._db, job, await run(caller) if run else None)
        return True
