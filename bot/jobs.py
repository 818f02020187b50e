"""The work that time itself brings about. Whoever keeps the time, real or virtual, only wakes these."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from agenda.reminders.firing import fire_due
from bot.workers import Workers
from core.clock import Clock
from core.user import Defaults
from proactive.tick import tick
from storage import reminders
from storage.database import Database
from storage.pruning import prune

Job = Literal["reminders", "tick", "prune"]

PRUNE_SECONDS = 6 * 3600


class Jobs:
    def __init__(self, db: Database, defaults: Defaults, clock: Clock) -> None:
        self._db = db
        self._defaults = defaults
        self._clock = clock
        self._set_alarm: Callable[[datetime | None], None] = lambda _: None
        self.workers = Workers[Job]("jobs", self._step, clock)

    def start(self, set_alarm: Callable[[datetime | None], None]) -> None:
        """`set_alarm` is told when the next reminder is due, whenever that may have changed."""
        self._set_alarm = set_alarm
        self._db.listen("reminders", lambda _: self.workers.wake("reminders"))
        self.workers.wake("reminders")

    async def _step(self, job: Job) -> bool:
        now = self._clock.now()
        if job == "tick":
            await tick(self._db, self._defaults, now)
        elif job == "prune":
            await prune(self._db, now)
        else:
            due = await reminders.next_due(self._db)
            if due and due <= now:
                await fire_due(self._db, self._defaults, now)
                return True
            self._set_alarm(due)
        return False
