"""Sets and changes reminders. Every function returns the row as it was stored."""

from dataclasses import replace
from datetime import datetime, timedelta

from core.errors import Refusal
from core.user import Caller
from storage import reminders
from storage.database import Database
from storage.reminders import Reminder

FURTHEST_YEARS = 30


async def add(db: Database, caller: Caller, task: str, due_at: datetime) -> Reminder:
    if due_at > caller.now + timedelta(days=365.25 * FURTHEST_YEARS):
        raise Refusal(f"That is too far off: I keep reminders up to {FURTHEST_YEARS} years ahead.")
    return await reminders.add(db, caller.user_id, task, due_at, caller.now)


async def finish(db: Database, reminder: Reminder) -> Reminder:
    return await reminders.save(db, replace(reminder, status="done", version=reminder.version + 1))


async def snooze(db: Database, reminder: Reminder, until: datetime) -> Reminder:
    return await reminders.save(
        db, replace(reminder, status="pending", due_at=until, version=reminder.version + 1)
    )
