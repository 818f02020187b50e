"""Notices background work that has died or stopped going round, and leaves word of it for `betimes health`."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime

from bot.runtime import status
from bot.runtime.backups import Backups
from bot.runtime.locks import HEARTBEAT_SECONDS
from bot.runtime.service import Service
from bot.settings import Settings
from core.errors import StorageBusy
from storage import reminders

log = logging.getLogger(__name__)

QUICK_WORK_SECONDS = 120.0
SLOW_WORK_SECONDS = 3600.0  # For work that may wait its turn for a model or the network.


class Watchdog:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._service = service
        self._settings = settings
        self._backups = Backups(service.db, service.clock, settings.daily_backups)
        self._late: tuple[datetime | None, float] = (None, 0.0)  # A due time that has passed, and when that was seen.
        self.backing_up = asyncio.create_task(self._backups.run())
        self.backing_up.add_done_callback(_log_death)

    async def run(self) -> None:
        reported: list[str] = []
        while True:
            problems = await self.problems()
            for problem in problems:
                if problem not in reported and problem != self._backups.problem:
                    log.error("%s", problem)
            status.write(self._settings.data_dir, reported := problems)
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async def problems(self) -> list[str]:
        service, jobs = self._service, self._service.jobs
        quick = (jobs.workers, service.lanes.workers)
        stalled = [
            workers.name
            for workers in service.workers
            if workers.steps.longest_unfinished() > (QUICK_WORK_SECONDS if workers in quick else SLOW_WORK_SECONDS)
        ]
        if time.monotonic() - jobs.last_tick > self._settings.tick_seconds + QUICK_WORK_SECONDS:
            stalled.append("timer for nudges")
        if await self._seconds_stuck_on_a_reminder() > QUICK_WORK_SECONDS:
            stalled.append("timer for reminders")
        if self.backing_up.done():
            stalled.append("daily backups")
        found = [f"Background work has stopped, or keeps failing: {', '.join(stalled)}. {status.ADVICE}"]
        return (found if stalled else []) + ([self._backups.problem] if self._backups.problem else [])

    async def _seconds_stuck_on_a_reminder(self) -> float:
        """Return for how long the same reminder has been next and overdue. After downtime, lateness alone is normal."""
        due = None
        with suppress(StorageBusy):
            due = await reminders.next_due(self._service.db)
        if due is None or due > self._service.clock.now():
            self._late = (None, 0.0)
            return 0.0
        if due != self._late[0]:
            self._late = (due, time.monotonic())
        return time.monotonic() - self._late[1]


@asynccontextmanager
async def run_watchdog(service: Service, settings: Settings) -> AsyncIterator[Watchdog]:
    """Keep the daily backups and the status file. It is for the process that runs the schedule."""
    status.write(settings.data_dir, [])
    watchdog = Watchdog(service, settings)
    tasks = [asyncio.create_task(watchdog.run()), watchdog.backing_up]
    tasks[0].add_done_callback(_log_death)
    try:
        yield watchdog
    finally:
        for task in tasks:
            task.cancel()
        status.remove(settings.data_dir)
        await asyncio.wait(tasks)


def _log_death(task: asyncio.Task[None]) -> None:
    if not task.cancelled():
        log.error("A background loop has died", exc_info=task.exception())
