"""The message that a reminder sends when it fires, and what replaces it once it is answered."""

from datetime import datetime, timedelta

from core import formatting
from core.message import Message, bold, button, clip, say
from core.user import Caller
from language.when.describe import every
from storage.goals import Goal
from storage.reminders import Reminder

LATE_AFTER = timedelta(minutes=1)
MAX_ALERTS = 12  # For a reminder that repeats until it is confirmed.


def alert(reminder: Reminder, due_at: datetime, goal: Goal | None, caller: Caller) -> Message:
    notes = [_place(reminder), goal_line(reminder, goal), _lateness(reminder, due_at, caller), _nag_note(reminder)]
    key = reminder.id, reminder.version
    buttons = [
        [button("Done", "done", *key), button("Snooze 10 minutes", "snooze", *key, 10)],
        [button("Snooze 1 hour", "snooze", *key, 60), button("Until tomorrow", "snooze_day", *key)],
    ]
    return say("⏰ ", bold(reminder.text), *(f"\n{note}" for note in notes if note), buttons=buttons)


def outcome(reminder: Reminder, caller: Caller) -> Message:
    sign = {"done": "✅", "pending": "💤", "fired": "⏰"}.get(reminder.status, "✖️")
    return say(f"{sign} {clip(reminder.text, 500)}\n{state(reminder, caller)}")


def state(reminder: Reminder, caller: Caller) -> str:
    when = formatting.brief_moment(reminder.due_at, caller)
    until = formatting.clock(reminder.due_at, caller) if formatting.is_today(reminder.due_at, caller) else when
    states = {
        "pending": f"Snoozed until {until}.",
        "fired": f"Reminded {when}.",
        "done": "Done.",
        "cancelled": "Cancelled.",
    }
    return states.get(reminder.status, "Silenced along with its goal.")


def goal_line(reminder: Reminder, goal: Goal | None) -> str:
    if goal is None:
        return ""
    step = next((f": {step.title}" for step in goal.steps if step.id == reminder.step_id), "")
    return f"🎯 {goal.title}{step}"


def _place(reminder: Reminder) -> str:
    if reminder.place is None:
        return ""
    return f"📍 {'Leaving ' if reminder.place.leaving else ''}{reminder.place.name}"


def _lateness(reminder: Reminder, due_at: datetime, caller: Caller) -> str:
    delay, sentences = caller.now - due_at, []
    if delay >= LATE_AFTER:
        late = formatting.duration(delay - delay % LATE_AFTER)
        sentences.append(f"Sorry, this is {late} late: it was due {formatting.brief_moment(due_at, caller)}.")
    if reminder.missed and reminder.alerts == 1:
        sentences.append(f"It stands in for {formatting.count(reminder.missed, 'earlier one')} that never reached you.")
    return " ".join(sentences)


def _nag_note(reminder: Reminder) -> str:
    if not reminder.nag_seconds:
        return ""
    if reminder.alerts >= MAX_ALERTS:
        return f"That makes {MAX_ALERTS} times, so I'll stop here."
    return f"I'll ask {every(reminder.nag_seconds)} until you tap Done."
