"""The message that a reminder sends when it fires, and what replaces it once it is answered."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from core import formatting
from core.message import Button, Message, Text, bold, button, clip, compose, say
from core.place import Place
from core.user import Caller
from language.when.describe import every
from storage.goals import Goal
from storage.reminders import Reminder

LATE_AFTER = timedelta(minutes=1)
MAX_ALERTS = 12  # For a reminder that repeats until it is confirmed.
_MAX_PLACES = 3


def alert(
    reminder: Reminder, due_at: datetime, goal: Goal | None, caller: Caller, saved: Mapping[str, Place], sender: str
) -> Message:
    """Return the message of a reminder that fires. It can be snoozed until one of the `saved` places."""
    rings = {"timer": "Time is up.", "alarm": f"It is {formatting.clock(caller.now, caller)}."}
    notes = [rings.get(reminder.kind), _place(reminder), goal_line(reminder, goal), *attached_lines(reminder)]
    notes += [sender and f"{sender} set this for you.", _lateness(reminder, due_at, caller), _nag_note(reminder)]
    text = compose("⏲ " if reminder.kind == "timer" else "⏰ ", bold(reminder.text), *(f"\n{n}" for n in notes if n))
    message = say(text, Text(untrusted=reminder.sender_id is not None), buttons=answer_buttons(reminder, saved))
    nagging_again = reminder.alerts > 1
    return replace(message, file=reminder.attached.file) if reminder.attached and not nagging_again else message


def answer_buttons(reminder: Reminder, saved: Mapping[str, Place]) -> list[list[Button]]:
    key = reminder.id, reminder.version
    done, ten_minutes = button("Done", "done", *key), button("Snooze 10 minutes", "snooze", *key, 10)
    if reminder.kind == "timer":
        return [[done, button("1 more minute", "snooze", *key, 1), button("5 more minutes", "snooze", *key, 5)]]
    if reminder.kind == "alarm":
        return [[done, ten_minutes]]
    names = sorted(saved, key=lambda name: (name != "home", name != "work"))[:_MAX_PLACES]
    return [
        [done, ten_minutes],
        [button("Snooze 1 hour", "snooze", *key, 60), button("Until tomorrow", "snooze_day", *key)],
        [button(clip(f"📍 At {saved[name].name}", 24), "snooze_place", *key, place_number(name)) for name in names],
    ]


def place_number(key: str) -> int:
    """Return the number that stands for a saved place in a button. Places have names, and no ids."""
    return zlib.crc32(key.encode())


def attached_lines(reminder: Reminder) -> list[str]:
    if (attached := reminder.attached) is None:
        return []
    links = [f"🔗 {address}" for address in attached.links if address not in reminder.text]
    return [f"📎 {attached.file.label}", *links] if attached.file else links


def outcome(reminder: Reminder, caller: Caller) -> Message:
    sign = {"done": "✅", "pending": "💤", "fired": "⏰", "missed": "⏰"}.get(reminder.status, "✖️")
    lines = [f"{sign} {clip(reminder.text, 500)}", *attached_lines(reminder), state(reminder, caller)]
    return say("\n".join(lines))


def state(reminder: Reminder, caller: Caller) -> str:
    if reminder.status in ("done", "cancelled"):
        return "Done." if reminder.status == "done" else "Cancelled."
    if reminder.status == "silenced":
        return "Silenced along with its goal."
    if not reminder.timed:
        return f"Snoozed until {reminder.place.clause}." if reminder.place else "Waiting."
    when = formatting.brief_moment(reminder.due_at, caller)
    if reminder.status != "pending":
        return f"Reminded {when}."
    until = formatting.clock(reminder.due_at, caller) if formatting.is_today(reminder.due_at, caller) else when
    return f"Snoozed until {until}."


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
