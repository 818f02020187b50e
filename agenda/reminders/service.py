"""Sets and changes reminders. Every function returns rows as they were stored, and every change can be undone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from agenda import brief_schedule
from core.errors import Refusal
from core.place import PlaceTrigger
from core.schedule import Schedule
from core.user import Caller
from language import when
from language.when.recurrence import rezoned, same_wall_time
from storage import goals, reminders, undo
from storage.codec import Codec
from storage.database import Database
from storage.reminders import Reminder, ReminderChannel

MAX_PENDING = 1000

_BEFORE_AND_AFTER = Codec[list[tuple[Reminder, Reminder]]](list[tuple[Reminder, Reminder]])


@dataclass(frozen=True)
class Change:
    reminder: Reminder
    undo_id: int


async def add(
    db: Database,
    caller: Caller,
    task: str,
    schedule: Schedule,
    *,
    channel: ReminderChannel = "chat",
    goal: int | None = None,
    step: int | None = None,
    place: PlaceTrigger | None = None,
) -> Reminder:
    """`goal` and `step` are numbers as the user sees them."""
    async with db.transaction():
        if await reminders.count_pending(db, caller.user_id) >= MAX_PENDING:
            raise Refusal(
                f"You have {MAX_PENDING:,} reminders waiting, which is the limit. /reminders can cancel some."
            )
        if channel == "brief":
            await brief_schedule.ensure(db, caller)
        goal_id, step_id = await _ids(db, caller, goal, step)
        reminder = Reminder(caller.user_id, task, schedule.first, channel=channel, goal_id=goal_id, step_id=step_id)
        return await reminders.add(
            db, replace(reminder, repeat=schedule.repeat, nag_seconds=schedule.nag_seconds, place=place), caller.now
        )


async def _ids(db: Database, caller: Caller, number: int | None, step: int | None) -> tuple[int | None, int | None]:
    if number is None:
        return None, None
    goal = await goals.by_number(db, caller.user_id, number)
    if goal is None:
        raise Refusal(f"You have no goal {number}. /goals lists yours.")
    if goal.status != "active":
        raise Refusal(f"Goal {number} is {goal.status}, so its reminders would stay silent. Resume it first.")
    if step is not None and not 1 <= step <= len(goal.steps):
        raise Refusal(f"Goal {number} has steps 1 to {len(goal.steps)}.")
    return goal.id, None if step is None else goal.steps[step - 1].id


async def finish(db: Database, reminder: Reminder) -> Reminder:
    return await _save(db, replace(reminder, status="done"))


async def snooze(db: Database, reminder: Reminder, until: datetime) -> Reminder:
    return await _save(db, _moved(reminder, Schedule(until)))


async def move(db: Database, caller: Caller, reminder: Reminder, schedule: Schedule) -> Change:
    """A single time moves just the next occurrence of a series. A repeat replaces the rule."""
    if schedule.repeat and reminder.series_id:
        series = await reminders.get(db, caller.user_id, reminder.series_id)
        reminder = series if series and series.status == "pending" else reminder
    if reminder.repeat and not schedule.repeat:
        return await _change(db, caller, (None, _moved(occurrence(reminder), schedule)), (reminder, advanced(reminder)))
    return await _change(db, caller, (reminder, _moved(reminder, schedule)))


def retimed(reminder: Reminder, said: Sequence[str], schedule: Schedule, caller: Caller) -> Schedule:
    """Told nothing but a clock time, a series keeps its days and takes that time."""
    rule = reminder.repeat
    if not (rule and said) or any((slots := when.read(text, caller).slots).has_day or slots.repeats for text in said):
        return schedule
    if len(rule.times) > 1 and not schedule.repeat:
        raise Refusal("That one comes several times a day. Give me all of its times, as in “8am and 8pm”.")
    return when.retimed(rule, schedule, caller.now) or schedule


async def rename(db: Database, caller: Caller, reminder: Reminder, text: str) -> Change:
    return await _change(db, caller, (reminder, replace(reminder, text=text)))


async def skip_next(db: Database, caller: Caller, series: Reminder) -> Change:
    return await _change(db, caller, (series, advanced(series)))


async def cancel(db: Database, caller: Caller, reminder: Reminder) -> Change:
    affected = [reminder, *await reminders.unfinished_occurrences(db, reminder.id)]
    return await _change(db, caller, *((each, replace(each, status="cancelled")) for each in affected))


async def undo_change(db: Database, caller: Caller, undo_id: int) -> Reminder | None:
    """Undo a change. None if that was done already, or if the reminder has changed or fired since."""
    detail = await undo.take(db, caller.user_id, "reminders", undo_id)
    pairs = _BEFORE_AND_AFTER.load(detail) if detail else []
    if not pairs or any([await reminders.get(db, caller.user_id, after.id) != after for _, after in pairs]):
        return None
    restored = [await _save(db, replace(before, version=after.version)) for before, after in pairs]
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
            await _save(
                db,
                replace(reminder, status="pending", due_at=due_at) if due_at else replace(reminder, status="cancelled"),
            )


def occurrence(series: Reminder) -> Reminder:
    """The next occurrence as a reminder of its own, not yet stored."""
    return replace(series, id=0, version=0, repeat=None, series_id=series.id, delivered_at=None)


def advanced(series: Reminder) -> Reminder:
    assert series.repeat
    due_at = when.following(series.repeat, series.due_at)
    return replace(series, due_at=due_at) if due_at else replace(series, status="done")


def _moved(reminder: Reminder, schedule: Schedule) -> Reminder:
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


async def _change(db: Database, caller: Caller, *edits: tuple[Reminder | None, Reminder]) -> Change:
    """Each edit is a row before and after; a new row has no before. The first is what the change is about."""
    async with db.transaction():
        pairs = []
        for before, after in edits:
            stored = await (_save(db, after) if before else reminders.add(db, after, caller.now))
            pairs.append((before or replace(stored, status="cancelled"), stored))
        undo_id = await undo.add(db, caller.user_id, "reminders", _BEFORE_AND_AFTER.dump(pairs), caller.now)
    return Change(pairs[0][1], undo_id)
