"""Pauses reminders until a date, and resumes them."""

from datetime import datetime

from actions.action import Result, action
from actions.context import ActionContext
from agenda.reminders import messages, service
from core import formatting
from core.errors import Gone, Refusal
from core.message import button, say
from storage import reminders
from storage.reminders import Reminder

MAX_PAUSE_DAYS = 366


@action(writes=True, tool="reminder_pause")
async def pause_reminders(ctx: ActionContext, until: datetime, only: Reminder | None = None) -> Result[int]:
    """Hold one reminder, or all that are waiting except timers. The value is how many were changed."""
    caller = ctx.caller
    if until <= caller.now:
        raise Gone("That time has passed.")
    if (until - caller.now).days > MAX_PAUSE_DAYS:
        raise Refusal("A pause can last a year at most. Try an earlier date, or cancel the reminder.")
    if only and (only.status != "pending" or only.kind == "timer"):
        raise Refusal("That one can't be paused, but it can be moved or cancelled.")
    end = messages.pause_end(until, caller)
    some = (
        [only, *await reminders.open_turns(ctx.db, only.id)] if only else await reminders.pending(ctx.db, ctx.user_id)
    )
    held = [(each, service.paused(each, until, caller)) for each in some if each.status == "pending"]
    edits = [(before, after) for before, after in held if after and after != before and before.kind != "timer"]
    if not edits and any(each.resumes_at == until for each in some):
        raise Gone(f"{'It is' if only else 'They are'} paused until {end} already.")
    if not edits:
        raise Refusal(f"{'That reminder does not come' if only else 'No reminder comes'} before {end} as it is.")
    summary = (
        f"⏸ I've paused {formatting.count(len(edits), 'reminder')} until {end}. Repeats skip their turns, and "
        "the others come when the pause ends. Timers, and whatever you set from now on, still ring."
    )
    return await _save(ctx, edits, "Paused" if only else "", summary)


@action(writes=True, tool="reminder_resume")
async def resume_reminders(ctx: ActionContext, only: Reminder | None = None) -> Result[int]:
    """End the pause of one reminder, or of all. The value is how many were paused."""
    now = ctx.caller.now
    some = (
        [only, *await reminders.open_turns(ctx.db, only.id)] if only else await reminders.pending(ctx.db, ctx.user_id)
    )
    edits = [(each, service.resumed(each, ctx.caller)) for each in some if each.is_paused(now)]
    if not edits:
        raise Gone("That reminder isn't paused." if only else "No reminder is paused.")
    summary = f"▶️ I've resumed {formatting.count(len(edits), 'reminder')}."
    return await _save(ctx, edits, "Resumed" if only else "", summary)


async def _save(ctx: ActionContext, edits: list[tuple[Reminder, Reminder]], verb: str, summary: str) -> Result[int]:
    """Store the edits. With a `verb` the receipt shows the first reminder, and without one it is the `summary`."""
    change = await service.save_change(ctx.db, ctx.caller, *edits)
    if verb:
        receipt = messages.changed(verb, change, ctx.caller)
        return Result(len(edits), receipt, change.undo_id, change.reminder.subject, offers_undo=True)
    receipt = say(summary, buttons=[[button("Undo", "undo", change.undo_id)]])
    return Result(len(edits), receipt, change.undo_id, offers_undo=True)
