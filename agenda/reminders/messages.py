"""The messages that confirm, list and change reminders, all built from stored rows."""

from collections.abc import Sequence
from datetime import datetime

from agenda.reminders.alerts import LATE_AFTER, MAX_ALERTS, goal_line, outcome
from agenda.reminders.service import Change
from core import formatting
from core.message import Button, Message, Text, bold, button, clip, compose, joined, say
from core.user import Caller
from language.when.describe import describe, every
from storage.goals import Goal
from storage.reminders import Reminder

PAGE = 8


def confirmation(
    reminder: Reminder, goal: Goal | None, caller: Caller, other: datetime | None, *notes: str | Text
) -> Message:
    """Confirm a new reminder. `other` is a second reading of its time, offered as a button."""
    when = when_it_comes(reminder, caller)
    opening = f"I'll remind you {when}: "
    if reminder.due_at + LATE_AFTER < caller.now:
        opening = f"I read this late. It was for {when}, so here it comes: "
    lines = filter(None, [*_delivery_notes(reminder, caller), goal_line(reminder, goal)])
    # What a model set may not have been asked for, so there it is "Undo".
    cancel = button("Undo" if caller.scene else "Cancel", "cancel", reminder.id)
    buttons = [[button("Change", "change", reminder.id), cancel]]
    if other:
        label = f"Make it {formatting.day(other, caller)} at {formatting.clock(other, caller)}"
        buttons.append([button(label, "instead", reminder.id, reminder.version, int(other.timestamp()))])
    return say(opening, _short(reminder), *(f"\n{line}" for line in lines), *notes, buttons=buttons)


def changed(verb: str, change: Change, caller: Caller) -> Message:
    """Return the receipt for a change, with Undo. `verb` says what was done, such as "Moved"."""
    undo = [[button("Undo", "undo", change.undo_id)]]
    return say(f"{verb}: ", _short(change.reminder), _schedule_lines(change.reminder, caller), buttons=undo)


def restored(reminder: Reminder, caller: Caller) -> Message:
    if reminder.status in ("fired", "done"):
        return say("Undone. ", outcome(reminder, caller).text)
    return say("Undone: ", _short(reminder), _schedule_lines(reminder, caller) or "\nIt is no longer set.")


def listing(page: Sequence[Reminder], number: int, total: int, caller: Caller) -> Message:
    if not total:
        return say("No reminders are waiting. Try “remind me tomorrow at 9 to call the dentist”.")
    numbered = list(enumerate(page, number * PAGE + 1))
    pages = (total - 1) // PAGE + 1
    heading = formatting.count(total, "reminder") + (f", page {number + 1} of {pages}" if pages > 1 else "")
    lines = [compose(f"{n}. ", bold(clip(each.text, 120)), f"\n    {_timing(each, caller)}") for n, each in numbered]
    picks = [
        [button(clip(f"{n}. {' '.join(each.text.split())}", 36), "reminder", each.id, number)] for n, each in numbered
    ]
    turns = [button("‹ Earlier", "reminders", number - 1)] if number > 0 else []
    turns += [button("Next page ›", "reminders", number + 1)] if number + 1 < pages else []
    return say(f"{heading}. Pick one to change it.\n\n", joined("\n", lines), buttons=[*picks, turns])


def detail(reminder: Reminder, page: int, caller: Caller) -> Message:
    skip: list[Button] = [button("Skip next", "skip", reminder.id, reminder.version)] if reminder.repeat else []
    buttons = [
        [button("Reschedule", "change", reminder.id), button("Edit text", "reword", reminder.id)],
        [*skip, button("Cancel", "cancel", reminder.id)],
        [button("‹ Back", "reminders", page)],
    ]
    return say(bold(_short(reminder)), _schedule_lines(reminder, caller), buttons=buttons)


def when_it_comes(reminder: Reminder, caller: Caller, *, brief: bool = False) -> str:
    if trigger := reminder.awaits:
        return f"{trigger}, from {formatting.brief_moment(trigger.after, caller)} on" if trigger.after else str(trigger)
    return (formatting.brief_moment if brief else formatting.moment)(reminder.due_at, caller)


def _schedule_lines(reminder: Reminder, caller: Caller) -> str:
    if reminder.status != "pending":
        return "\nThat was its last time." if reminder.status == "done" and reminder.repeat else ""
    lines = [f"I'll remind you {when_it_comes(reminder, caller)}.", *_delivery_notes(reminder, caller)]
    return "".join(f"\n{line}" for line in lines)


def _delivery_notes(reminder: Reminder, caller: Caller) -> list[str]:
    lines = [f"🔁 Repeats {describe(reminder.repeat, caller)}."] if reminder.repeat else []
    if reminder.series_id:
        lines.append("Just this once: the repeat stays as it is.")
    if reminder.nag_seconds:
        lines.append(f"🔔 Again {every(reminder.nag_seconds)} until you tap Done, {MAX_ALERTS} times at most.")
    elif reminder.channel == "brief":
        lines.append("📋 In that day's brief, and not as a message of its own. /settings has the brief's time.")
    elif reminder.channel == "desktop":
        lines.append("🖥 As a desktop notification, or here if there is no desktop.")
    return lines


def _timing(reminder: Reminder, caller: Caller) -> str:
    repeat = f" · 🔁 {describe(reminder.repeat, caller)}" if reminder.repeat else ""
    return when_it_comes(reminder, caller, brief=True) + repeat + (" · until Done" if reminder.nag_seconds else "")


def _short(reminder: Reminder) -> str:
    return clip(reminder.text, 500)
