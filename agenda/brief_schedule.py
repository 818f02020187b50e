"""Schedules the daily brief."""

from dataclasses import replace
from datetime import datetime, time, timedelta

from core.schedule import wall_time
from core.user import Caller
from storage import reminders, scheduled_jobs, users
from storage.database import Database

USUAL_TIME = time(8)


async def ensure(db: Database, caller: Caller) -> None:
    """Turn the daily brief on if it is off, for a reminder that is to come in it."""
    preferences = (await users.get(db, caller.user_id)).preferences
    if preferences.brief is None:
        await users.set_preferences(db, caller.user_id, replace(preferences, brief=USUAL_TIME))
        await schedule(db, caller)


async def schedule(db: Database, caller: Caller) -> None:
    """Schedule the next brief, or move its reminders to the chat if it is off.

    Call after a brief, and whenever its time or the user's zone has changed.
    """
    clock = (await users.get(db, caller.user_id)).preferences.brief
    if clock is None:
        for reminder in await reminders.pending(db, caller.user_id):
            if reminder.channel == "brief":
                await reminders.save(db, replace(reminder, channel="chat"))
        return await scheduled_jobs.put(db, caller.user_id, "brief", None)
    moments = (wall_time(caller.local.date() + timedelta(days=ahead), clock, caller.zone) for ahead in range(3))
    await scheduled_jobs.put(db, caller.user_id, "brief", next(moment for moment in moments if moment > caller.now))


async def last_due(db: Database, caller: Caller) -> datetime:
    """Return the latest time at which a brief was due, however many were missed before it."""
    clock = (await users.get(db, caller.user_id)).preferences.brief or USUAL_TIME
    moments = (wall_time(caller.local.date() - timedelta(days=back), clock, caller.zone) for back in range(3))
    return next(moment for moment in moments if moment <= caller.now)


async def follow_to_zone(db: Database, before: Caller, caller: Caller) -> None:
    """Schedule the brief in a new zone. If today's has not come yet, and its time has gone by there, it comes now."""
    owed = await scheduled_jobs.get(db, caller.user_id, "brief")
    await schedule(db, caller)
    if (
        owed
        and owed.due_at.astimezone(before.zone).date() <= (await last_due(db, caller)).astimezone(caller.zone).date()
    ):
        await scheduled_jobs.put(db, caller.user_id, "brief", caller.now)
