"""How a reminder reads in the chat. Everything here is drawn from the stored row."""

from datetime import timedelta

from core import wording
from core.message import Message, bold, button, clip, say
from core.user import Caller
from storage.reminders import Reminder

LATE_AFTER = timedelta(minutes=1)


def confirmation(reminder: Reminder, caller: Caller) -> Message:
    when = wording.moment(reminder.due_at, caller)
    if reminder.due_at + LATE_AFTER < caller.now:
        return say(f"I got to this late, sorry. It was for {when}, so here it comes: ", _short(reminder))
    return say(f"I'll remind you {when}: ", _short(reminder))


def alert(reminder: Reminder, caller: Caller) -> Message:
    delay = caller.now - reminder.due_at
    note = ""
    if delay >= LATE_AFTER:
        due = wording.brief_moment(reminder.due_at, caller)
        note = f"\nSorry, this is {wording.span(delay - delay % LATE_AFTER)} late: it was due {due}."
    key = reminder.id, reminder.version
    buttons = [
        [button("Done", "done", *key), button("Snooze 10 minutes", "snooze", *key, 10)],
        [button("Snooze 1 hour", "snooze", *key, 60), button("Until tomorrow", "snooze_day", *key)],
    ]
    return say("⏰ ", bold(reminder.text), note, buttons=buttons)


def outcome(reminder: Reminder, caller: Caller) -> Message:
    """What an alert turns into once it has been answered."""
    return say(
        {"done": "✅ ", "pending": "💤 "}.get(reminder.status, "⏰ "),
        _short(reminder),
        "\n",
        state(reminder, caller),
    )


def state(reminder: Reminder, caller: Caller) -> str:
    when = wording.brief_moment(reminder.due_at, caller)
    return {
        "pending": f"Snoozed until {when}.",
        "fired": f"Reminded again {when}.",
        "done": "Done.",
        "cancelled": "Cancelled.",
    }[reminder.status]


def _short(reminder: Reminder) -> str:
    return clip(reminder.text, 500)
