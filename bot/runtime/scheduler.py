"""Wakes the jobs in real time."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.runtime.jobs import PRUNE_SECONDS, Job
from bot.runtime.locks import HEARTBEAT_SECONDS, write_heartbeat
from bot.runtime.service import Service
from core.errors import StorageBusy

log = logging.getLogger(__name__)

_WATCH_SECONDS = 0.25


class _Scheduler:
    def __init__(self, service: Service, tick_seconds: float) -> None:
        self._service = service
        self._periods: dict[Job, float] = {"tick": tick_seconds, "prune": PRUNE_SECONDS}
        # APScheduler drops a job that is over a second late, unless told otherwise.
        self.scheduler = AsyncIOScheduler(timezone=UTC, job_defaults={"misfire_grace_time": None, "coalesce": True})

    def restart_periods(self) -> None:
        now = self._service.clock.now()
        for job, seconds in self._periods.items():
            self.scheduler.add_job(
                self._wake, "interval", [job], seconds=seconds, next_run_time=now, id=job, replace_existing=True
            )

    def set_alarm(self, due: datetime | None) -> None:
        if due:
            self.scheduler.add_job(self._wake, "date", ["reminders"], run_date=due, id="alarm", replace_existing=True)

    async def _wake(self, job: Job) -> None:
        self._service.jobs.workers.wake(job)

    async def watch(self, folder: Path) -> None:
        """Write the heartbeat, and poll for what no timer sees: another process's writes, a clock jump or a sleep."""
        service = self._service
        version, offset, next_heartbeat = -1, time.time() - time.monotonic(), 0.0
        while True:
            if time.monotonic() >= next_heartbeat:
                write_heartbeat(folder)
                await service.db.finish_scrubbing()
                next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
            jumped = abs((new_offset := time.time() - time.monotonic()) - offset) > 0.5
            if jumped:
                log.info("The clock moved by %.0f seconds", new_offset - offset)
                offset = new_offset
                self.restart_periods()
            with suppress(StorageBusy):
                if (new_version := await service.db.outside_version()) != version or jumped:
                    service.jobs.workers.wake("reminders")
                    await service.sender.resume()
                    version = new_version
            await asyncio.sleep(_WATCH_SECONDS)


@asynccontextmanager
async def run_scheduler(service: Service, tick_seconds: float, folder: Path) -> AsyncIterator[None]:
    timers = _Scheduler(service, tick_seconds)
    timers.scheduler.start()
    timers.restart_periods()
    service.jobs.start(timers.set_alarm)
    watching = asyncio.create_task(timers.watch(folder))
    try:
        yield
    finally:
        watching.cancel()
        timers.scheduler.shutdown(wait=False)
        await asyncio.wait([watching])
