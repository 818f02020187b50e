"""The work that is driven by time: reminders, ticks and pruning. A real or virtual scheduler wakes it."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Literal

from actions import (
    brief,
    caldav_sync,
    commitment_notices,
    event_alarms,
    location_silence,
    place_reminders,
    sent_reminders,
)
from actions.context import ActionContext
from actions.leave_alerts import LeaveAlerts
from actions.location import LocationTracker
from agenda.reminders.firing import fire_due
from bot.runtime.scheduled_jobs import Runner, ScheduledJobs
from bot.runtime.workers import Workers
from bot.settings import Settings
from bot.wiring.components import Components
from core.clock import Clock
from core.i18n import speaking
from core.user import Origin
from geo import visit_log
from proactive import standing_tasks
from proactive.reflection import reflect
from storage import conversations, reminders, research, scheduled_jobs, tick_schedule, users
from storage.database import Database
from storage.pruning import prune

Job = Literal["reminders", "tick", "prune"]

PRUNE_SECONDS = 6 * 3600

_TICKS_AT_ONCE = 16  # Few enough that replies get their turn at the database.


class Jobs:
    def __init__(self, db: Database, settings: Settings, clock: Clock, components: Components) -> None:
        self._db = db
        self._defaults = settings.defaults
        self._keep_days = settings.geo_keep_days
        self._clock = clock
        self._services = components.services
        self._notify = components.services.notify
        self.scheduled = ScheduledJobs(db, self._defaults, clock, _runners(components))
        self._set_alarm: Callable[[datetime | None], None] = lambda _: None
        self.workers = Workers[Job]("jobs", self._step, clock)
        self._gateway = components.assistant.gateway if components.assistant else None
        self.reflections = Workers("reflections", self._reflect, clock, background=True)
        self._researcher = components.services.researcher
        self.research = Workers("research", self._research, clock, background=True)
        self._ticker = components.ticker
        self._tick_slots = asyncio.Semaphore(_TICKS_AT_ONCE)
        self.ticks = Workers("ticks", self._tick_user, clock, background=True)
        self.last_tick = time.monotonic()
        db.listen("tick_schedule", self.ticks.wake)
        db.listen("research", self.research.wake)

    def start(self, set_alarm: Callable[[datetime | None], None]) -> None:
        """Start firing reminders. `set_alarm` is told when the next is due, whenever that may have changed."""
        self._set_alarm = set_alarm
        self._db.listen("reminders", lambda _: self.workers.wake("reminders"))
        self.workers.wake("reminders")

    async def idle_until(self) -> datetime | None:
        """Return the earliest time at which a tick would have work, unless something is written meanwhile."""
        if await research.waiting_users(self._db):
            return self._clock.now()
        reflection_at = await conversations.next_reflection_at(self._db) if self._gateway else None
        return min(filter(None, [await tick_schedule.earliest(self._db), reflection_at]), default=None)

    async def _step(self, job: Job) -> bool:
        now = self._clock.now()
        if job == "tick":
            self.last_tick = time.monotonic()
            for user_id in await tick_schedule.due(self._db, now):
                self.ticks.wake(user_id)
            for user_id in await conversations.due_for_reflection(self._db, now) if self._gateway else ():
                self.reflections.wake(user_id)
            for user_id in await research.waiting_users(self._db):  # Left by a crash, or by a command.
                self.research.wake(user_id)
        elif job == "prune":
            await prune(self._db, now, self._keep_days)
        else:
            due = await reminders.next_due(self._db)
            if due and due <= now:
                await fire_due(self._db, self._defaults, self._notify, now)
                return True
            self._set_alarm(min(filter(None, [due, await self.scheduled.start_due(now)]), default=None))
        return False

    async def _tick_user(self, user_id: int) -> bool:
        async with self._tick_slots:
            await self._ticker.tick(user_id)
        return False

    async def _reflect(self, user_id: int) -> bool:
        """Run a user's reflection. It is separate from the tick, which must not wait for a model."""
        assert self._gateway
        user = await users.get(self._db, user_id)
        caller = self._defaults.caller(user, self._clock.now(), Origin.MEMORY)
        with speaking(caller.language):
            await reflect(ActionContext(self._services, caller), self._gateway)
        return False

    async def _research(self, user_id: int) -> bool:
        user = await users.get(self._db, user_id)
        caller = self._defaults.caller(user, self._clock.now(), Origin.TASK)
        with speaking(caller.language):
            return await self._researcher.run_next(caller)


def _runners(components: Components) -> dict[scheduled_jobs.JobKind, Runner]:
    services = components.services
    db, geo = services.db, services.geo
    runners: dict[scheduled_jobs.JobKind, Runner] = {
        "brief": partial(brief.send_daily, services),
        "household": partial(sent_reminders.drop_expired, services),
        "tasks": components.tasks.run,
        "standing": partial(standing_tasks.run_due, components.tasks),
        "calendars": services.feeds.refresh,
        "alarms": partial(event_alarms.send_due, services),
        "caldav": partial(caldav_sync.run, services),
        "commitments": partial(commitment_notices.send_due, db, services.notify),
        "departures": LeaveAlerts(db, geo, services.feeds, services.notify).run,
    }
    if geo:
        runners |= {
            "trips": geo.trips.run,
            "arrivals": partial(place_reminders.advance_by_time, db),
            "share": LocationTracker(db, geo, services.notify).expire_share,
            "silence": partial(location_silence.tell, db, services.notify),
            "visits": partial(visit_log.name_new, db, geo.maps),
        }
    return runners
