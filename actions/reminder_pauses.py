"""Pauses reminders until a date, and resumes them."""

from datetime import datetime

from actions.action import Result, action
from actions.context import ActionContext
from agenda.reminders import messages, service
from core.errors import Gone, Refusal
from core.i18n import LazyText, _, lazy, ngettext
from core.message import say
from storage import reminders
from storage.reminders import Reminder

MAX_PAUSE_DAYS = 366


@action(writes=True, tool="reminder_pause")
async def pause_reminders(ctx: ActionContext, until: datetime, only: Reminder | None = None) -> Result[int]:
    """Hold one reminder, or all that are waiting except timers. The value is how many were changed."""
    caller = ctx.caller
    if until <= caller.now:
        raise Gone(_("That time has passed."))
    if (until - caller.now).days > MAX_PAUSE_DAYS:
        raise Refusal(_("A pause can last a year at most. Try an earlier date, or cancel the reminder."))
    if only and (only.status != "pending" or only.kind == "timer"):
        raise Refusal(_("That one can't be paused, but it can be moved or cancelled."))
    end = messages.pause_end(until, caller)
    some = await _one_or_all(ctx, only)
    held = [(each, service.paused(each, until, caller)) for each in some if each.status == "pending"]
    edits = [(before, after) for before, after in held if after and after != before and before.kind != "timer"]
    if not edits and any(each.resumes_at == until for each in some):
        if only:
            raise Gone(_("It is paused until {when} already.", when=end))
        raise Gone(_("They are paused until {when} already.", when=end))
    if not edits:
        if only:
            raise Refusal(_("That reminder does not come before {when} as it is.", when=end))
        raise Refusal(_("No reminder comes before {when} as it is.", when=end))
    summary = ngettext(
        "⏸ I've paused {count} reminder until {when}.",
        "⏸ I've paused {count} reminders until {when}.",
        len(edits),
        when=end,
    )
    summary += " " + _(
        "Repeats skip their turns, and the others come when the pause ends. "
        "Timers, and whatever you set from now on, still ring."
    )
    return await _save(ctx, edits, lazy("Paused: {title}") if only else None, summary)


@action(writes=True, tool="reminder_resume")
async def resume_reminders(ctx: ActionContext, only: Reminder | None = None) -> Result[int]:
    """End the pause of one reminder, or of all. The value is how many were paused."""
    now = ctx.caller.now
    some = await _one_or_all(ctx, only)
    edits = [(each, service.resumed(each, ctx.caller)) for each in some if each.is_paused(now)]
    if not edits:
        raise Gone(_("That reminder isn't paused.") if only else _("No reminder is paused."))
    summary = ngettext("▶️ I've resumed {count} reminder.", "▶️ I've resumed {count} reminders.", len(edits))
    return await _save(ctx, edits, lazy("Resumed: {title}") if only else None, summary)


async def _one_or_all(ctx: ActionContext, only: Reminder | None) -> list[Reminder]:
    """Return one reminder with its open turns, or else all that are waiting."""
    if only:
        return [only, *await reminders.open_turns(ctx.db, only.id)]
    return await reminders.pending(ctx.db, ctx.user_id)


async def _save(
    ctx: ActionContext, edits: list[tuple[Reminder, Reminder]], heading: LazyText | None, summary: str
) -> Result[int]:
    """Store the edits. With a `heading` the receipt shows the first reminder, and without one it is the `summary`."""
    change = await service.save_change(ctx.db, ctx.caller, *edits)
    if heading:
        receipt = messages.changed(heading, change, ctx.caller)
        return Result(len(edits), receipt, change.undo_id, change.reminder.subject, offers_undo=True)
    return Result(len(edits), say(summary), change.undo_id)
