"""Has the reminders about a commitment follow it when it moves or closes."""

from dataclasses import replace
from datetime import timedelta

from actions import reminders
from actions.action import Result
from actions.context import ActionContext
from actions.undo import undo_changes, undone_by
from agenda.commitments import dates
from core import formatting
from core.i18n import _
from core.message import button, clip, joined, say
from core.schedule import Schedule, wall_time
from language.features import words_of
from language.titles import terms
from storage import reminders as stored_reminders
from storage.commitments import Commitment
from storage.reminders import Reminder

_MAX_FOLLOWING = 5


async def with_reminders(ctx: ActionContext, before: Commitment, result: Result[Commitment]) -> Result[Commitment]:
    """Move or cancel the reminders about a commitment that has just changed, under the same receipt and Undo.

    One that only may be about it stays, and is named, with a button to change or cancel it.
    """
    after, lines, undo_ids, offers = result.value, [], [], []
    for reminder, certain in await _about(ctx, before):
        title = clip(reminder.text, 80)
        moved = _moved(ctx, reminder, before, after) if after.status == "open" else None
        if certain and after.status != "open":
            undo_ids.append((await reminders.cancel_reminder(ctx, reminder)).undo_id)
            lines.append(_("I've cancelled the reminder “{title}” too.", title=title))
        elif certain and moved:
            undo_ids.append((await reminders.move_reminder(ctx, reminder, moved)).undo_id)
            when = formatting.brief_moment(moved.first, ctx.caller)
            lines.append(_("The reminder “{title}” now comes {when}.", title=title, when=when))
        else:
            when = formatting.brief_moment(reminder.due_at, ctx.caller)
            lines.append(_("You still have the reminder “{title}”, {when}.", title=title, when=when))
            change = button(_("Change the reminder"), "reminder", reminder.id, 0)
            cancel = button(_("Cancel the reminder"), "cancel", reminder.id)
            offers.append([change if after.status == "open" else cancel])
    undo_id = result.undo_id
    if undo_ids:
        every = [each for each in (undo_id, *undo_ids) if each]
        undo_id = await undone_by(ctx, "several", f"several {every[0]}", undo_changes, every)
    undo = button(_("Undo"), "undo", undo_id or 0)
    rows = [[undo if each.data.startswith("undo:") else each for each in row] for row in result.receipt.buttons]
    receipt = say(joined("\n", [result.receipt.text, *lines]), buttons=[*offers, *rows])
    return replace(result, receipt=receipt, undo_id=undo_id)


async def _about(ctx: ActionContext, commitment: Commitment) -> list[tuple[Reminder, bool]]:
    """Return the single reminders that have all of a commitment's name, and whether each is surely about it.

    "Renew the car insurance" is about "car insurance". "Call the dentist" need not be about a visit to the dentist.
    """
    name = terms(commitment.title.partition(" (")[0])
    turn = dates.in_hand(commitment, ctx.caller)
    if not name or turn is None or commitment.repeat:
        return []
    found = []
    for each in await stored_reminders.pending_before(ctx.db, ctx.user_id, turn.ends_at + timedelta(hours=1)):
        opening = min(name)[:3] in each.text.casefold()
        if opening and each.kind == "reminder" and each.timed and not each.repeat and name <= terms(each.text):
            task = terms(" ".join(word.key for word in words_of(each.text.partition(" (")[0]) if not word.time))
            spare = 1 if commitment.kind in dates.TO_DO and len(name) > 1 else 0
            found.append((each, len(task - name - terms(commitment.said)) <= spare))
    return found[:_MAX_FOLLOWING]


def _moved(ctx: ActionContext, reminder: Reminder, before: Commitment, after: Commitment) -> Schedule | None:
    """Return a reminder's time as far ahead of the new date as it was of the old one, unless that has passed."""
    old, new, zone = dates.in_hand(before, ctx.caller), dates.in_hand(after, ctx.caller), ctx.caller.zone
    if old is None or new is None:
        return None
    local = reminder.due_at.astimezone(zone)
    moment = wall_time(local.date() + (new.day - old.day), local.time(), zone)
    if not (old.all_day or new.all_day) and local.date() == old.day:
        moment = new.at - (old.at - reminder.due_at)
    return Schedule(moment, nag_seconds=reminder.nag_seconds) if moment > ctx.caller.now else None
