"""Sets, lists and changes reminders."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from actions import place_reminders
from actions.action import Result, action
from actions.context import ActionContext
from actions.done_reports import report_change, report_done
from actions.item_reminders import tick_item_of_reminder
from agenda import brief_schedule
from agenda.reminders import alerts, messages, record, service
from agenda.reminders.service import Edit
from core.errors import Gone, Refusal
from core.i18n import LazyText, _, lazy, ngettext
from core.message import Text
from core.schedule import EventTime, Schedule
from language.en.place_reminders import PlaceRequest
from language.when import Reading
from language.when.describe import timer_title
from language.when.notice import as_far_ahead
from language.when.parts import ForGoal
from language.when.reading import MAX_TEXT_LENGTH
from storage import goals, reminders
from storage.agenda import count_overdue
from storage.goals import Goal
from storage.reminders import UNTIMED, Attached, Reminder, ReminderChannel, ReminderKind, ReminderStatus

MAX_PENDING = 1000
UNTITLED: dict[str, ReminderKind] = {"timer": "timer", "alarm": "alarm"}  # Tasks that only name a kind.
_MOVED = lazy("Moved: {title}")
_SKIPPED = lazy("Skipped once: {title}")
_GOAL_IS_SILENT = {
    "paused": lazy("Goal {number} is paused, so its reminders would stay silent. Resume it first."),
    "done": lazy("Goal {number} is done, so its reminders would stay silent. Resume it first."),
    "failed": lazy("Goal {number} is failed, so its reminders would stay silent. Resume it first."),
    "archived": lazy("Goal {number} is archived, so its reminders would stay silent. Resume it first."),
}


@dataclass(frozen=True)
class NewReminder:
    task: str
    when: Schedule | PlaceRequest
    channel: ReminderChannel = "chat"
    goal: ForGoal | None = None
    other_time: datetime | None = None  # A second reading of what the user said, to offer as a button.
    item_id: int | None = None
    kind: ReminderKind = "reminder"
    attached: Attached | None = None
    also: tuple[Schedule, ...] = ()  # Later reminders of the same event: "the day before and an hour before".
    event: EventTime | None = None

    @classmethod
    def at_time(cls, task: str, schedule: Schedule, reading: Reading, kind: ReminderKind = "reminder") -> "NewReminder":
        """Build a timed reminder, with whatever else the words asked for, such as "in my brief" or "for goal 2".

        A timer or an alarm needs no task, and a task of just "timer" or "alarm" makes one. One that comes
        ahead of an event names the event's time in its text.
        """
        if named := UNTITLED.get(task.strip().casefold()):
            task, kind = "", named
        if kind != "reminder" and not task:
            wait = reading.slots.delay if kind == "timer" else None
            task = timer_title(wait.length.about) if wait else _("Timer") if kind == "timer" else _("Alarm")
        channel = reading.slots.via.channel if reading.slots.via else "chat"
        if schedule.repeat and schedule.repeat.after_done and channel == "brief":  # It needs a Done button.
            channel = "chat"
        other = reading.other if reading.schedule == schedule else None
        notice = reading.notice_for(schedule)
        event = None
        if notice and notice.event and task.strip():
            task, event = f"{task} ({notice.event})", notice.once
        also = notice.schedules[1:] if notice else ()
        return cls(task, schedule, channel, reading.slots.goal, other, kind=kind, also=also, event=event)

    @classmethod
    def at_place(cls, request: PlaceRequest) -> "NewReminder":
        return cls(request.task, request, goal=request.goal)


@dataclass(frozen=True)
class ReminderPage:
    shown: list[Reminder]
    total: int


@action(writes=True, tool="reminder_set")
async def set_reminder(ctx: ActionContext, new: NewReminder) -> Result[Reminder]:
    db, caller = ctx.db, ctx.caller
    reminder = Reminder(ctx.user_id, _checked(new.task), UNTIMED, channel=new.channel, item_id=new.item_id)
    reminder = replace(reminder, kind=new.kind, attached=new.attached, event=new.event)
    if isinstance(new.when, PlaceRequest):
        reminder = replace(reminder, place=await place_reminders.locate(ctx, new.when))
    else:
        reminder = _scheduled(reminder, new.when)
    if await reminders.count_pending(db, ctx.user_id) + len(new.also) >= MAX_PENDING:
        raise Refusal(
            ngettext(
                "You have {count} reminder waiting, which is the limit. /reminders can cancel some.",
                "You have {count} reminders waiting, which is the limit. /reminders can cancel some.",
                MAX_PENDING,
            )
        )
    goal, step_id = await _goal_and_step(ctx, new.goal) if new.goal else (None, None)
    if new.channel == "brief":
        await brief_schedule.ensure(db, caller)
    reminder = replace(reminder, goal_id=goal.id if goal else None, step_id=step_id)
    later = [replace(_scheduled(reminder, each), item_id=None) for each in new.also]
    change = await service.save_change(db, caller, *((None, each) for each in [reminder, *later]))
    reminder, notes = change.reminder, Text()
    if isinstance(new.when, PlaceRequest):
        notes = await place_reminders.start_watching(db, caller, reminder)
    if later:
        receipt = messages.confirmation_of_several([reminder, *later], change.undo_id, goal, caller)
    else:
        receipt = messages.confirmation(reminder, goal, caller, new.other_time, notes)
    return Result(reminder, receipt, change.undo_id, reminder.subject, offers_undo=True)


@action(tool="reminder_list")
async def list_reminders(ctx: ActionContext, page: int = 0, size: int = messages.PAGE) -> Result[ReminderPage]:
    total = await reminders.count_pending(ctx.db, ctx.user_id)
    page = max(0, min(page, (total - 1) // size))
    shown = await reminders.pending(ctx.db, ctx.user_id, size, page * size)
    paused = await reminders.count_paused(ctx.db, ctx.user_id, ctx.caller.now)
    overdue = await count_overdue(ctx.db, ctx.user_id, ctx.caller.now)
    return Result(ReminderPage(shown, total), messages.listing(shown, page, total, paused, overdue, ctx.caller))


@action(no_tool="`reminder_list` has the timers and alarms too.")
async def list_timers(ctx: ActionContext, kind: ReminderKind = "timer") -> Result[list[Reminder]]:
    running = await reminders.of_kind(ctx.db, ctx.user_id, kind, messages.MAX_TIMERS_SHOWN + 1)
    return Result(running, messages.timers(running, kind, ctx.caller))


@action(tool="reminder_log")
async def show_reminder_log(ctx: ActionContext, reminder: Reminder) -> Result[list[Reminder]]:
    """Show when a reminder came, and when it was ticked off."""
    reminder = await _series_of(ctx, reminder) or reminder
    turns = await reminders.record(ctx.db, reminder, record.MAX_SHOWN)
    return Result(turns, record.message(reminder, turns, ctx.caller), about=reminder.subject)


@action(writes=True, tool="reminder_change")
async def move_reminder(ctx: ActionContext, reminder: Reminder, schedule: Schedule | EventTime) -> Result[Reminder]:
    """Move or snooze a reminder, or else the event that it gives notice of.

    A single time moves just the next turn of a series; a repeat replaces its rule.
    """
    if isinstance(schedule, EventTime):
        return await _move_event(ctx, reminder, schedule)
    if schedule.repeat:
        reminder = await _series_of(ctx, reminder) or reminder
    elif reminder.repeat and not reminder.timed:
        reminder = await _awaited_turn(ctx, reminder)
    if reminder.repeat and not schedule.repeat:
        once = service.moved_to(service.occurrence(reminder), schedule)
        return await _change(ctx, _MOVED, (None, once), (reminder, service.advanced(reminder)))
    return await _change(ctx, _MOVED, (reminder, service.moved_to(reminder, schedule)))


async def _move_event(ctx: ActionContext, reminder: Reminder, new: EventTime) -> Result[Reminder]:
    """Move the event that a reminder gives notice of. All its reminders name the new time, and keep their notice."""
    old = reminder.event
    assert old
    text = f"{reminder.text.removesuffix(f' ({old.label})')} ({new.label})"
    waiting = await reminders.pending(ctx.db, ctx.user_id)
    others = [each for each in waiting if (each.text, each.event) == (reminder.text, old) and each.id != reminder.id]

    def moved(each: Reminder) -> Reminder:
        schedule = Schedule(as_far_ahead(each.due_at, old, new, ctx.caller))
        return replace(
            service.moved_to(each, schedule) if each.timed and not each.repeat else each, text=text, event=new
        )

    return await _change(ctx, _MOVED, *((each, moved(each)) for each in [reminder, *others]))


@action(writes=True, tool="reminder_change")
async def move_reminder_to_place(ctx: ActionContext, reminder: Reminder, request: PlaceRequest) -> Result[Reminder]:
    """Move or snooze a reminder until a place. Of a repeat that is the next turn, unless it is for every time."""
    trigger = await place_reminders.locate(ctx, request)
    if await reminders.get(ctx.db, ctx.user_id, reminder.id) != reminder:
        raise Refusal(_("That reminder changed while I looked for the place. Please try again."))
    if trigger.every_time:
        reminder = await _series_of(ctx, reminder) or reminder
    elif reminder.repeat and not reminder.timed:
        reminder = await _awaited_turn(ctx, reminder)
    waiting = replace(service.moved_to(reminder, Schedule(UNTIMED)), place=trigger, channel="chat")
    edits: list[Edit] = [(reminder, replace(waiting, series_id=None) if trigger.every_time else waiting)]
    if reminder.repeat and not trigger.every_time:
        edits = [(None, service.occurrence(waiting)), (reminder, service.advanced(reminder))]
    change = await _save(ctx, *edits)
    notes = await place_reminders.start_watching(ctx.db, ctx.caller, change.reminder)
    receipt = messages.changed(_MOVED, change, ctx.caller, notes)
    return Result(change.reminder, receipt, change.undo_id, change.reminder.subject, offers_undo=True)


@action(writes=True, tool="reminder_change")
async def rename_reminder(ctx: ActionContext, reminder: Reminder, task: str) -> Result[Reminder]:
    return await _change(ctx, lazy("Reworded: {title}"), (reminder, replace(reminder, text=_checked(task), event=None)))


@action(writes=True, tool="reminder_change")
async def skip_reminder(
    ctx: ActionContext,
    series: Reminder,
    turn: datetime | None = None,
    periods: Sequence[tuple[datetime, datetime]] = (),
) -> Result[Reminder]:
    """Leave out the next turn of a repeat, or all of its turns on the day of a given `turn` and in some `periods`."""
    if not series.repeat:
        if series.is_series:
            raise Refusal(
                _("That reminder waits for a place, so it has no turn to skip. It can be cancelled or moved.")
            )
        raise Refusal(_("That reminder comes only once, so it has no turn to skip. It can be cancelled or moved."))
    if turn and not series.repeat.after_done:
        days = service.days_to_skip(series.repeat, turn, periods)
        heading = lazy("Skipped “{title}”") if len(days) > 1 else _SKIPPED
        return await _change(ctx, heading, (series, service.without_days(series, days, ctx.caller.now)))
    if not series.repeat.after_done:
        return await _change(ctx, _SKIPPED, (series, service.advanced(series)))
    later = service.counted_from(series, series.due_at if series.timed else ctx.caller.now)
    turns = await reminders.open_turns(ctx.db, series.id)
    return await _change(ctx, _SKIPPED, (series, later), *_with_status(turns, "cancelled"))


@action(writes=True, tool="reminder_cancel")
async def cancel_reminder(ctx: ActionContext, reminder: Reminder) -> Result[Reminder]:
    """Cancel a reminder, or drop one that has come. A series takes its open turns with it."""
    edits = _with_status([reminder, *await reminders.open_turns(ctx.db, reminder.id)], "cancelled")
    series = await _series_of(ctx, reminder)
    if series and series.repeat and not series.timed:  # It was waiting for this turn's tick.
        edits.append((series, service.counted_from(series, ctx.caller.now)))
    heading = lazy("Cancelled: {title}") if reminder.status == "pending" else lazy("Dropped: {title}")
    return await _change(ctx, heading, *edits)


@action(writes=True, tool="reminder_done")
async def finish_reminder(ctx: ActionContext, reminder: Reminder) -> Result[Reminder]:
    """Tick off a reminder, early or late. Of a series, that is its next turn. The value is the row that is done."""
    if reminder.status in ("done", "cancelled"):
        raise Gone(
            _("That is ticked off already.") if reminder.status == "done" else alerts.state(reminder, ctx.caller)
        )
    if reminder.repeat and not reminder.timed:
        reminder = await _awaited_turn(ctx, reminder)
    now, early = ctx.caller.now, reminder.is_series
    done = replace(service.occurrence(reminder) if early else reminder, status="done", done_at=now)
    edits: list[Edit] = [(None if early else reminder, done)]
    series, later = reminder if early else await _series_of(ctx, reminder), None
    if series and series.repeat and series.repeat.after_done:
        later = service.counted_from(series, now)
    elif early:
        later = service.advanced(reminder)
    if series and later:
        unticked = [each for each in await reminders.open_turns(ctx.db, series.id) if each.status == "fired"]
        edits += [(series, later), *_with_status([each for each in unticked if each.id != reminder.id], "missed")]
    change = await service.save_change(ctx.db, ctx.caller, *edits)
    await tick_item_of_reminder(ctx, change.reminder)
    await report_done(ctx, change.reminder)
    receipt = messages.ticked(change, later, ctx.caller)
    return Result(change.reminder, receipt, change.undo_id, change.reminder.subject, offers_undo=True)


async def _series_of(ctx: ActionContext, turn: Reminder) -> Reminder | None:
    """Return the series that a reminder is a turn of, if that is still running."""
    series = await reminders.get(ctx.db, ctx.user_id, turn.series_id) if turn.series_id else None
    return series if series and series.status == "pending" and series.is_series else None


async def _awaited_turn(ctx: ActionContext, series: Reminder) -> Reminder:
    """Return the turn whose tick a series is waiting for, or the series if that turn is gone."""
    return next(reversed(await reminders.open_turns(ctx.db, series.id)), series)


def _scheduled(reminder: Reminder, schedule: Schedule) -> Reminder:
    return replace(reminder, due_at=schedule.first, repeat=schedule.repeat, nag_seconds=schedule.nag_seconds)


def _with_status(some: list[Reminder], status: ReminderStatus) -> list[Edit]:
    return [(each, replace(each, status=status)) for each in some]


async def _save(ctx: ActionContext, *edits: Edit) -> service.Change:
    """Store a change, and tell the reminder's sender if it concerns them."""
    change = await service.save_change(ctx.db, ctx.caller, *edits)
    if before := edits[0][0]:
        await report_change(ctx, before, change.reminder)
    return change


async def _change(ctx: ActionContext, heading: LazyText, *edits: Edit) -> Result[Reminder]:
    change = await _save(ctx, *edits)
    receipt = messages.changed(heading, change, ctx.caller)
    return Result(change.reminder, receipt, change.undo_id, change.reminder.subject, offers_undo=True)


def _checked(task: str) -> str:
    if not task.strip():
        raise Refusal(_("What should I remind you of? Give a task as well as a time."))
    if len(task) > 2 * MAX_TEXT_LENGTH:  # A message, and the one that it quotes.
        raise Refusal(
            ngettext(
                "That is too long for a reminder. I keep up to {count} character in one.",
                "That is too long for a reminder. I keep up to {count} characters in one.",
                2 * MAX_TEXT_LENGTH,
            )
        )
    return task


async def _goal_and_step(ctx: ActionContext, link: ForGoal) -> tuple[Goal, int | None]:
    """Return the goal and the step's id, from the numbers that the user sees."""
    goal = await goals.by_number(ctx.db, ctx.user_id, link.number)
    if goal is None:
        raise Refusal(_("You have no goal {number}. /goals lists yours.", number=link.number))
    if goal.status != "active":
        raise Refusal(_(_GOAL_IS_SILENT[goal.status], number=goal.number))
    if link.step is not None and not 1 <= link.step <= len(goal.steps):
        raise Refusal(_("Goal {number} has steps 1 to {last}.", number=goal.number, last=len(goal.steps)))
    return goal, None if link.step is None else goal.steps[link.step - 1].id
