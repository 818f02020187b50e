"""Moves what is due from the schedule to the outbox. The gate has no say in this."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from agenda.reminders import alerts, service
from core.message import Message, clip
from core.user import Caller, Defaults, Origin
from language.keywords import word_overlap
from language.when import occurrences
from storage import goals, ledger, outbox, reminders, users
from storage.database import Database, instant
from storage.reminders import Reminder

# Small enough that replies get their turn at the database during a flood of reminders.
_BATCH = 25


async def fire_due(db: Database, defaults: Defaults, now: datetime) -> None:
    while True:
        async with db.transaction():
            batch = await reminders.due(db, now, _BATCH)
            for reminder in batch:
                caller = defaults.caller(await users.get(db, reminder.user_id), now, Origin.REMINDER)
                if reminder.repeat:
                    await _fire(db, await _next_occurrence(db, reminder, now), caller)
                # A newer occurrence of the same series, earlier in this batch, may have taken its place.
                elif not reminder.series_id or await reminders.get(db, reminder.user_id, reminder.id) == reminder:
                    await _fire(db, reminder, caller)
        if len(batch) < _BATCH:
            return


async def _next_occurrence(db: Database, series: Reminder, now: datetime) -> Reminder:
    """One reminder for the latest occurrence that is due, standing in for any that the user never got."""
    assert series.repeat
    missed = 0
    for moment in occurrences(series.repeat, series.due_at):
        if moment > now:
            break
        series, missed = replace(series, due_at=moment), missed + 1
    for earlier in await reminders.unfinished_occurrences(db, series.id):
        if earlier.alerts:  # Its alert is stuck in the outbox, or it is still asking to be confirmed.
            missed += 0 if earlier.delivered_at else earlier.missed + 1
            await reminders.save(db, replace(earlier, status="fired" if earlier.delivered_at else "cancelled"))
        elif earlier.due_at <= now:  # It was snoozed to this very time, and one alert is enough.
            await reminders.save(db, replace(earlier, status="cancelled"))
    await reminders.save(db, service.advanced(series))
    return await reminders.add(db, replace(service.occurrence(series), missed=missed), now)


async def _fire(db: Database, reminder: Reminder, caller: Caller) -> None:
    due_at, fired = reminder.due_at, replace(reminder, status="fired", alerts=reminder.alerts + 1)
    if reminder.nag_seconds and fired.alerts < alerts.MAX_ALERTS:
        since = due_at if caller.now - due_at < alerts.LATE_AFTER else caller.now
        fired = replace(fired, status="pending", due_at=since + timedelta(seconds=reminder.nag_seconds))
    await reminders.save(db, fired)
    about = f"reminder:{fired.id}"
    occasion = f"{about}:{fired.version}:{fired.alerts}:{due_at.timestamp():.0f}"
    topic = topic_of(fired, await goals.active(db, caller.user_id))
    entry_id = await ledger.add(
        db, caller.user_id, ledger.LedgerEntry("reminder", topic, occasion, caller.now, clip(fired.text, 200))
    )
    # A notification has no Done button, so one that waits to be confirmed goes to the chat.
    channel = outbox.DESKTOP if fired.channel == "desktop" and not fired.nag_seconds else outbox.HOME
    message = await _alert(db, fired, due_at, caller)
    await outbox.add(db, caller.user_id, outbox.Outgoing("reminder", message, channel, about, entry_id), caller.now)


def topic_of(reminder: Reminder, active: Sequence[goals.Goal]) -> str:
    """A reminder is about a goal if it was set on it, or has most of its title's words."""
    goal_id = reminder.goal_id or next(
        (goal.id for goal in active if word_overlap(goal.title, reminder.text) > 0.6), None
    )
    return f"goal:{goal_id}" if goal_id else f"reminder:{reminder.id}"


async def current_alert(db: Database, caller: Caller, entry: ledger.LedgerEntry) -> Message | None:
    """A queued alert as it should read now, which may be much later. None if it has been overtaken."""
    reminder_id, version, number, due_at = map(int, entry.occasion.split(":")[1:])
    reminder = await reminders.get(db, caller.user_id, reminder_id)
    if reminder is None or reminder.status == "cancelled" or (reminder.version, reminder.alerts) != (version, number):
        return None
    return await _alert(db, reminder, instant(due_at), caller)


async def note_delivered(db: Database, entry: ledger.LedgerEntry, now: datetime) -> None:
    await reminders.mark_delivered(db, int(entry.occasion.split(":")[1]), now)


async def _alert(db: Database, reminder: Reminder, due_at: datetime, caller: Caller) -> Message:
    goal = await goals.get(db, caller.user_id, reminder.goal_id) if reminder.goal_id else None
    return alerts.alert(reminder, due_at, goal, caller)
