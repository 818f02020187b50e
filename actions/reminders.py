"""Sets, lists and changes reminders."""

from dataclasses import dataclass, replace
from datetime import datetime

from actions import place_reminders
from actions.action import Result, action
from actions.context import ActionContext
from agenda import brief_schedule
from agenda.reminders import alerts, messages, service
from core.errors import Refusal
from core.message import Text
from core.schedule import Schedule
from language.en.place_reminders import PlaceRequest
from language.when import Reading
from language.when.parts import ForGoal
from language.when.reading import MAX_TEXT_LENGTH
from storage import goals, reminders
from storage.goals import Goal
from storage.reminders import Reminder, ReminderChannel

MAX_PENDING = 1000


@dataclass(frozen=True)
class NewReminder:
    task: str
    when: Schedule | PlaceRequest
    channel: ReminderChannel = "chat"
    goal: ForGoal | None = None
    other_time: datetime | None = None  # A second reading of what the user said, to offer as a button.

    item_id: int | None = None

    @classmethod
    def at_time(cls, task: str, schedule: Schedule, reading: Reading) -> "NewReminder":
        """Build a timed reminder, with whatever else the words asked for, such as "in my brief" or "for goal 2"."""
        channel = reading.slots.via.channel if reading.slots.via else "chat"
        return cls(task, schedule, channel, reading.slots.goal, reading.other if reading.schedule == schedule else None)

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
    reminder = Reminder(ctx.user_id, _checked(new.task), reminders.UNTIMED, channel=new.channel, item_id=new.item_id)
    if isinstance(new.when, PlaceRequest):
        reminder = replace(reminder, place=await place_reminders.locate(ctx, new.when))
    else:
        reminder = replace(reminder, due_at=new.when.first, repeat=new.when.repeat, nag_seconds=new.when.nag_seconds)
    if await reminders.count_pending(db, ctx.user_id) >= MAX_PENDING:
        raise Refusal(f"You have {MAX_PENDING:,} reminders waiting, which is the limit. /reminders can cancel some.")
    goal, step_id = await _goal_and_step(ctx, new.goal) if new.goal else (None, None)
    if new.channel == "brief":
        await brief_schedule.ensure(db, caller)
    reminder = replace(reminder, goal_id=goal.id if goal else None, step_id=step_id)
    change = await service.save_change(db, caller, (None, reminder))
    reminder, notes = change.reminder, Text()
    if isinstance(new.when, PlaceRequest):
        notes = await place_reminders.start_watching(db, caller, reminder, new.when)
    receipt = messages.confirmation(reminder, goal, caller, new.other_time, notes)
    return Result(reminder, receipt, change.undo_id, reminder.subject, offers_undo=True)


@action(tool="reminder_list")
async def list_reminders(ctx: ActionContext, page: int = 0, size: int = messages.PAGE) -> Result[ReminderPage]:
    total = await reminders.count_pending(ctx.db, ctx.user_id)
    page = max(0, min(page, (total - 1) // size))
    shown = await reminders.pending(ctx.db, ctx.user_id, size, page * size)
    return Result(ReminderPage(shown, total), messages.listing(shown, page, total, ctx.caller))


@action(writes=True, tool="reminder_change")
async def move_reminder(ctx: ActionContext, reminder: Reminder, schedule: Schedule) -> Result[Reminder]:
    """Move or snooze a reminder. A single time moves just the next turn of a series; a repeat replaces its rule."""
    if schedule.repeat and reminder.series_id:
        series = await reminders.get(ctx.db, ctx.user_id, reminder.series_id)
        reminder = series if series and series.status == "pending" else reminder
    if reminder.repeat and not schedule.repeat:
        once = service.moved_to(service.occurrence(reminder), schedule)
        return await _change(ctx, "Moved", (None, once), (reminder, service.advanced(reminder)))
    return await _change(ctx, "Moved", (reminder, service.moved_to(reminder, schedule)))


@action(writes=True, tool="reminder_change")
async def rename_reminder(ctx: ActionContext, reminder: Reminder, task: str) -> Result[Reminder]:
    return await _change(ctx, "Reworded", (reminder, replace(reminder, text=_checked(task))))


@action(writes=True, tool="reminder_change")
async def skip_reminder(ctx: ActionContext, series: Reminder) -> Result[Reminder]:
    """Leave out the next turn of a repeat."""
    if not series.repeat:
        raise Refusal("That reminder comes only once, so it has no turn to skip. It can be cancelled or moved.")
    return await _change(ctx, "Skipped once", (series, service.advanced(series)))


@action(writes=True, tool="reminder_cancel")
async def cancel_reminder(ctx: ActionContext, reminder: Reminder) -> Result[Reminder]:
    affected = [reminder, *await reminders.unfinished_occurrences(ctx.db, reminder.id)]
    return await _change(ctx, "Cancelled", *((each, replace(each, status="cancelled")) for each in affected))


@action(writes=True, tool="reminder_done")
async def finish_reminder(ctx: ActionContext, reminder: Reminder) -> Result[Reminder]:
    """Tick off a reminder, early or late. Of a series, that is its next turn."""
    edits: list[tuple[Reminder | None, Reminder]] = [(reminder, replace(reminder, status="done"))]
    if reminder.repeat:
        edits = [(None, replace(service.occurrence(reminder), status="done")), (reminder, service.advanced(reminder))]
    change = await service.save_change(ctx.db, ctx.caller, *edits)
    return Result(change.reminder, alerts.outcome(change.reminder, ctx.caller), change.undo_id, change.reminder.subject)


async def _change(ctx: ActionContext, verb: str, *edits: tuple[Reminder | None, Reminder]) -> Result[Reminder]:
    change = await service.save_change(ctx.db, ctx.caller, *edits)
    receipt = messages.changed(verb, change, ctx.caller)
    return Result(change.reminder, receipt, change.undo_id, change.reminder.subject, offers_undo=True)


def _checked(task: str) -> str:
    if not task.strip():
        raise Refusal("What should I remind you of? Give a task as well as a time.")
    if len(task) > 2 * MAX_TEXT_LENGTH:  # A message, and the one that it quotes.
        raise Refusal(f"That is too long for a reminder. I keep up to {2 * MAX_TEXT_LENGTH:,} characters in one.")
    return task


async def _goal_and_step(ctx: ActionContext, link: ForGoal) -> tuple[Goal, int | None]:
    """Return the goal and the step's id, from the numbers that the user sees."""
    goal = await goals.by_number(ctx.db, ctx.user_id, link.number)
    if goal is None:
        raise Refusal(f"You have no goal {link.number}. /goals lists yours.")
    if goal.status != "active":
        raise Refusal(f"Goal {goal.number} is {goal.status}, so its reminders would stay silent. Resume it first.")
    if link.step is not None and not 1 <= link.step <= len(goal.steps):
        raise Refusal(f"Goal {goal.number} has steps 1 to {len(goal.steps)}.")
    return goal, None if link.step is None else goal.steps[link.step - 1].id
