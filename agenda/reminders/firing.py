"""Moves what is due from the schedule to the outbox. The gate has no say in this."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from agenda.household.names import sender_name
from agenda.reminders import alerts, service
from core.i18n import speaking
from core.message import Message, clip
from core.notification import Alert, Notification, Notify
from core.subject import Subject, SubjectKind
from core.user import Caller, Defaults, Origin
from language.keywords import word_overlap
from language.when import occurrences
from storage import goals, places, reminders, users
from storage.database import Database
from storage.reminders import Reminder

# Small enough that replies get their turn at the database during a flood of reminders.
_BATCH = 10


async def fire_due(db: Database, defaults: Defaults, notify: Notify, now: datetime) -> None:
    """Fire one batch of the reminders that are due. Those that can still be on time go ahead of a backlog."""
    async with db.transaction():
        on_time = await reminders.due(db, now, _BATCH, since=now - alerts.LATE_AFTER)
        for reminder in on_time or await reminders.due(db, now, _BATCH):
            caller = defaults.caller(await users.get(db, reminder.user_id), now, Origin.REMINDER)
            with speaking(caller.language):
                await _take_turn(db, notify, reminder, caller)


async def _take_turn(db: Database, notify: Notify, reminder: Reminder, caller: Caller) -> None:
    if reminder.ends_in_pause:
        await reminders.save(db, replace(reminder, status="done"))
    elif reminder.repeat:
        await _fire(db, notify, await _next_occurrence(db, reminder, caller.now), caller)
    # A newer occurrence of the same series, earlier in this batch, may have taken its place.
    elif not reminder.series_id or await reminders.get(db, reminder.user_id, reminder.id) == reminder:
        await _fire(db, notify, reminder, caller)


async def _next_occurrence(db: Database, series: Reminder, now: datetime) -> Reminder:
    """Advance a series and store its latest due occurrence, which stands in for any that the user never got."""
    assert series.repeat
    missed = 0
    for moment in () if series.repeat.after_done else occurrences(series.repeat, series.due_at):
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


async def _fire(db: Database, notify: Notify, reminder: Reminder, caller: Caller) -> None:
    due_at, fired = reminder.due_at, replace(reminder, status="fired", alerts=reminder.alerts + 1)
    if reminder.nag_seconds and fired.alerts < alerts.MAX_ALERTS:
        since = due_at if caller.now - due_at < alerts.LATE_AFTER else caller.now
        fired = replace(fired, status="pending", due_at=since + timedelta(seconds=reminder.nag_seconds))
    if reminder.series_id:
        await reminders.mark_missed(db, reminder.series_id)
    await reminders.save(db, fired)
    notification = Notification(
        "requested",
        await _alert(db, fired, due_at, caller),
        subject_of(fired, await goals.active_titles(db, caller.user_id)),
        title=clip(fired.text, 200),
        alert=Alert(fired.id, fired.version, fired.alerts, due_at),
        # The desktop has no Done button and shows no files, so a reminder that needs them goes to the chat.
        desktop=fired.channel == "desktop" and not (fired.nag_seconds or fired.attached),
    )
    await notify(caller, notification)


def subject_of(reminder: Reminder, titles: Mapping[int, str]) -> Subject:
    """Return the goal that a reminder was set on or mostly names, or else the reminder itself."""
    goal_id = reminder.goal_id or next((key for key in titles if names_goal(reminder.text, titles[key])), None)
    return Subject(SubjectKind.GOAL, goal_id) if goal_id else reminder.subject


def names_goal(text: str, title: str) -> bool:
    return word_overlap(title, text) > 0.6


async def current_alert(db: Database, caller: Caller, alert: Alert, *, locations: bool = True) -> Message | None:
    """Word a queued alert as it should read now, or return None if it is stale."""
    reminder = await reminders.get(db, caller.user_id, alert.reminder_id)
    if reminder is None or reminder.status == "cancelled":
        return None
    current = (reminder.version, reminder.alerts) == (alert.version, alert.number)
    return await _alert(db, reminder, alert.due_at, caller, locations=locations) if current else None


async def _alert(
    db: Database, reminder: Reminder, due_at: datetime, caller: Caller, *, locations: bool = False
) -> Message:
    goal = await goals.get(db, caller.user_id, reminder.goal_id) if reminder.goal_id else None
    saved = await places.saved_places(db, caller.user_id) if locations and reminder.kind == "reminder" else {}
    return alerts.alert(reminder, due_at, goal, caller, saved, await sender_name(db, reminder))
