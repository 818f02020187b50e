"""Stores changes to reminders, with what it takes to undo them, and keeps them in step with goals and zones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from core.errors import Refusal
from core.schedule import Schedule
from core.user import Caller
from language import when
from language.when.recurrence import rezoned, same_wall_time
from storage import goals, reminders, undo
from storage.codec import Codec
from storage.database import Database
from storage.reminders import Reminder

_BEFORE_AND_AFTER = Codec[list[tuple[Reminder, Reminder]]](list[tuple[Reminder, Reminder]])


@dataclass(frozen=True)
class Change:
    reminder: Reminder
    undo_id: int


def retimed(reminder: Reminder, said: Sequence[str], schedule: Schedule, caller: Caller) -> Schedule:
    """Return the schedule for an edit. If the user gave only a clock time, a series keeps its days."""
    rule = reminder.repeat
    if not (rule and said) or any((slots := when.read(text, caller).slots).has_day or slots.repeats for text in said):
        return schedule
    if len(rule.times) > 1 and not schedule.repeat:
        raise Refusal("That one comes several times a day. Give me all of its times, as in “8am and 8pm”.")
    return when.retimed(rule, schedule, caller.now) or schedule


async def undo_change(db: Database, caller: Caller, detail: str) -> Reminder | None:
    """Put back the rows of an undo record. Returns None if any has changed or fired since."""
    earlier = []
    for before, after in _BEFORE_AND_AFTER.load(detail):
        current = await reminders.get(db, caller.user_id, after.id)
        if current is None or replace(current, version=after.version) != after:
            return None
        earlier.append(replace(before, version=current.version))
    restored = [await _save(db, each) for each in earlier]
    await follow_to_zone(db, caller)  # The user may have moved since.
    shown = next((each for each in restored if each.status != "cancelled"), restored[0])
    return await reminders.get(db, caller.user_id, shown.id)


async def follow_to_zone(db: Database, caller: Caller) -> list[Reminder]:
    """Make a user's repeats keep their wall time in their zone. Returns those that were moved.

    One whose time has gone by there is due at once: nothing is skipped by travelling east.
    """
    moved, zone = [], caller.zone
    for reminder in await reminders.pending(db, caller.user_id):
        rule = reminder.repeat
        if rule and rule.unit != "second" and not rule.zone_named and rule.zone != zone.key:
            due_at = max(same_wall_time(reminder.due_at, ZoneInfo(rule.zone), zone), caller.now)
            moved.append(await _save(db, replace(reminder, due_at=due_at, repeat=rezoned(rule, zone))))
    return moved


async def follow_goal(db: Database, caller: Caller, goal: goals.Goal) -> None:
    """Silence the reminders of a finished step, or of a goal that is not under way; bring back the others."""
    finished = {step.id for step in goal.steps if not step.open}
    for reminder in await reminders.of_goal(db, goal.id):
        silent = goal.status != "active" or reminder.step_id in finished
        if silent and reminder.status != "silenced":
            await _save(db, replace(reminder, status="silenced"))
        elif not silent and reminder.status == "silenced":
            due_at: datetime | None = reminder.due_at
            if reminder.due_at <= caller.now:  # What fell due meanwhile was meant to be silent.
                due_at = when.following(reminder.repeat, caller.now) if reminder.repeat else None
            resumed = replace(reminder, status="pending", due_at=due_at) if due_at else None
            await _save(db, resumed or replace(reminder, status="cancelled"))


def occurrence(series: Reminder) -> Reminder:
    """Return a series' next occurrence as a reminder of its own, not yet stored."""
    return replace(series, id=0, version=0, repeat=None, series_id=series.id, delivered_at=None)


def advanced(series: Reminder) -> Reminder:
    assert series.repeat
    due_at = when.following(series.repeat, series.due_at)
    return replace(series, due_at=due_at) if due_at else replace(series, status="done")


def moved_to(reminder: Reminder, schedule: Schedule) -> Reminder:
    return replace(
        reminder,
        status="pending",
        due_at=schedule.first,
        repeat=schedule.repeat,
        series_id=None if schedule.repeat else reminder.series_id,
        nag_seconds=schedule.nag_seconds or reminder.nag_seconds,
        alerts=0,
        missed=0,
        place=None,
    )


async def _save(db: Database, reminder: Reminder) -> Reminder:
    return await reminders.save(db, replace(reminder, version=reminder.version + 1))


async def save_change(db: Database, caller: Caller, *edits: tuple[Reminder | None, Reminder]) -> Change:
    """Store some edits as one change. Each is a row before and after; a new row has no before.

    The first is what the change is about.
    """
    async with db.transaction():
        pairs = []
        for before, after in edits:
            stored = await (_save(db, after) if before else reminders.add(db, after, caller.now))
            pairs.append((before or replace(stored, status="cancelled"), stored))
        undo_id = await undo.add(db, caller.user_id, "reminders", _BEFORE_AND_AFTER.dump(pairs), caller.now)
    return Change(pairs[0][1], undo_id)
