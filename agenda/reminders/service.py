"""Stores changes to reminders, with what it takes to undo them, and keeps them in step with goals and zones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.errors import Refusal
from core.i18n import _
from core.schedule import Repeat, Schedule, wall_time
from core.user import Caller
from language import when
from language.when.recurrence import after_completion, first_from, rezoned, same_wall_time
from storage import goals, reminders, undo
from storage.codec import Codec
from storage.database import Database
from storage.reminders import UNTIMED, Reminder

_BEFORE_AND_AFTER = Codec[list[tuple[Reminder, Reminder]]](list[tuple[Reminder, Reminder]])
_MORNING = time(9)
_MAX_DAYS_SKIPPED = 366
_INSTANT = timedelta(microseconds=1)

Edit = tuple[Reminder | None, Reminder]  # A row before and after. A new row has no before.


@dataclass(frozen=True)
class Change:
    reminder: Reminder
    undo_id: int


@dataclass(frozen=True)
class Undone:
    """A change that was taken back."""

    was: Reminder  # The row that the change was about, as the change left it.
    rows: list[Reminder]  # Every row of the change as it now stands, that one first.

    @property
    def shown(self) -> list[Reminder]:
        """One row for each reminder, counting a series and its turns as one."""
        live = [each for each in self.rows if each.status != "cancelled"] or self.rows[:1]
        first: dict[int, Reminder] = {}
        for each in live:
            first.setdefault(each.series_id or each.id, each)
        return list(first.values())


def retimed(reminder: Reminder, said: Sequence[str], schedule: Schedule, caller: Caller) -> Schedule:
    """Return the schedule for an edit. If the user gave only a clock time, a series keeps its days."""
    rule = reminder.repeat
    if not (rule and said) or any((slots := when.read(text, caller).slots).has_day or slots.repeats for text in said):
        return schedule
    if len(rule.times) > 1 and not schedule.repeat:
        raise Refusal(_("That one comes several times a day. Give me all of its times, as in “8am and 8pm”."))
    return when.retimed(rule, schedule, caller.now) or schedule


async def undo_change(db: Database, caller: Caller, detail: str) -> Undone | None:
    """Put back the rows of an undo record. Returns None if any has changed or fired since."""
    pairs, earlier = _BEFORE_AND_AFTER.load(detail), []
    for before, after in pairs:
        current = await reminders.get(db, caller.user_id, after.id)
        if current is None or replace(current, version=after.version) != after:
            return None
        earlier.append(replace(_caught_up(before, after, caller), version=current.version))
    restored = [await _save(db, each) for each in earlier]
    moved = {each.id: each for each in await follow_to_zone(db, caller)}  # The user may have moved since.
    return Undone(pairs[0][1], [moved.get(each.id, each) for each in restored])


def _caught_up(before: Reminder, after: Reminder, caller: Caller) -> Reminder:
    """Return the row to put back. What fell due while it was paused, or its repeat cancelled, is as on resuming."""
    silent = after.resumes_at or (after.status == "cancelled" and before.repeat)
    if silent and before.status == "pending" and before.due_at < caller.now:
        return resumed(replace(before, was_due_at=before.due_at), caller)
    return before


async def follow_to_zone(db: Database, caller: Caller) -> list[Reminder]:
    """Make a user's repeats keep their wall time in their zone. Returns those that were moved.

    One whose time has gone by there is due at once: nothing is skipped by travelling east.
    """
    moved, zone = [], caller.zone
    for reminder in await reminders.pending(db, caller.user_id):
        rule = reminder.repeat
        if rule and rule.unit != "second" and not rule.zone_named and rule.zone != zone.key:
            due_at = max(same_wall_time(reminder.due_at, ZoneInfo(rule.zone), zone), caller.now)
            due_at = due_at if reminder.timed else UNTIMED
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
                due_at = first_from(reminder.repeat, caller.now + _INSTANT) if reminder.repeat else None
            resumed = replace(reminder, status="pending", due_at=due_at) if due_at else None
            await _save(db, resumed or replace(reminder, status="cancelled"))


def occurrence(series: Reminder) -> Reminder:
    """Return a series' next occurrence as a reminder of its own, not yet stored."""
    place = series.place and replace(series.place, every_time=False)
    turn = replace(series, id=0, version=0, repeat=None, series_id=series.id, delivered_at=None, place=place)
    return replace(turn, resumes_at=None, was_due_at=None)


def advanced(series: Reminder) -> Reminder:
    """Return a series without its next turn. One that counts from completion then waits for that turn's tick."""
    if series.repeat is None:
        return series
    return _due(series, UNTIMED if series.repeat.after_done else when.following(series.repeat, series.due_at))


def without_days(series: Reminder, left_out: Sequence[date], now: datetime) -> Reminder:
    """Return a series that leaves out some days, which are in its own zone."""
    assert series.repeat
    zone = ZoneInfo(series.repeat.zone)
    days = {each for each in series.repeat.skipped if each >= now.astimezone(zone).date()} | set(left_out)
    rule = replace(series.repeat, skipped=tuple(sorted(days)))
    return _due(replace(series, repeat=rule), first_from(rule, series.due_at))


def days_to_skip(rule: Repeat, turn: datetime, periods: Sequence[tuple[datetime, datetime]]) -> list[date]:
    """Return the day of a turn, and those of the later turns in some periods."""
    zone = ZoneInfo(rule.zone)
    days = {turn.astimezone(zone).date()}
    for start, end in periods:
        turns, at = list[date](), first_from(rule, max(start, turn))
        while at and at < end and len(turns) < _MAX_DAYS_SKIPPED:
            turns.append(at.astimezone(zone).date())
            at = first_from(rule, wall_time(turns[-1] + timedelta(days=1), time.min, zone))
        days.update(turns)
    return sorted(days)


def counted_from(series: Reminder, moment: datetime) -> Reminder:
    """Return a series that counts from completion, with its next turn counted from a moment."""
    assert series.repeat
    due_at = after_completion(series.repeat, moment)
    if due_at and series.resumes_at and due_at < series.resumes_at:
        return _due(replace(series, was_due_at=due_at), first_from(series.repeat, series.resumes_at))
    return _due(replace(series, was_due_at=None), due_at)


def _due(series: Reminder, due_at: datetime | None) -> Reminder:
    return replace(series, due_at=due_at) if due_at else replace(series, status="done")


def paused(reminder: Reminder, until: datetime, caller: Caller) -> Reminder | None:
    """Return a reminder held until a moment, or None if it would not come before then anyway."""
    free = resumed(reminder, caller) if reminder.is_paused(caller.now) else reminder
    if not free.timed:
        return replace(free, resumes_at=until, was_due_at=None)
    if free.due_at >= until:
        return None if free == reminder else free
    if free.repeat:  # One with no turn left stays until then, so that it can be resumed.
        due_at = first_from(free.repeat, until) or until
    elif free.kind == "alarm":
        due_at = _same_clock_time(free.due_at, until, caller)
    else:  # Nobody wants it at midnight.
        local = until.astimezone(caller.zone)
        due_at = wall_time(local.date(), _MORNING, caller.zone) if local.time() == time(0) else until
    return replace(free, due_at=due_at, resumes_at=until, was_due_at=free.due_at)


def resumed(reminder: Reminder, caller: Caller) -> Reminder:
    """Return a paused reminder as it is without the pause.

    A single one whose time has passed is due at once, or if it is an alarm, when its clock time next comes.
    """
    free = replace(reminder, resumes_at=None, was_due_at=None)
    if reminder.was_due_at is None or not reminder.timed:
        return free
    earliest = max(reminder.was_due_at, caller.now)
    if free.repeat:
        return _due(free, first_from(free.repeat, earliest))
    missed_alarm = free.kind == "alarm" and reminder.was_due_at < caller.now
    return _due(free, _same_clock_time(reminder.was_due_at, earliest, caller) if missed_alarm else earliest)


def _same_clock_time(moment: datetime, earliest: datetime, caller: Caller) -> datetime:
    """Return the first time from `earliest` on at which the user's clock reads as it does at a moment."""
    day, clock = earliest.astimezone(caller.zone).date(), moment.astimezone(caller.zone).time()
    that_day = wall_time(day, clock, caller.zone)
    return that_day if that_day >= earliest else wall_time(day + timedelta(days=1), clock, caller.zone)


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
        done_at=None,
        resumes_at=None,
        was_due_at=None,
    )


async def _save(db: Database, reminder: Reminder) -> Reminder:
    return await reminders.save(db, replace(reminder, version=reminder.version + 1))


async def save_change(db: Database, caller: Caller, *edits: Edit) -> Change:
    """Store some edits as one change. The first is what the change is about."""
    async with db.transaction():
        pairs = []
        for before, after in edits:
            stored = await (_save(db, after) if before else reminders.add(db, after, caller.now))
            pairs.append((before or replace(stored, status="cancelled"), stored))
        undo_id = await undo.add(db, caller.user_id, "reminders", _BEFORE_AND_AFTER.dump(pairs), caller.now)
    return Change(pairs[0][1], undo_id)
