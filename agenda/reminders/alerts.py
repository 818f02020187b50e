"""The message that a reminder sends when it fires, and what replaces it once it is answered."""

import zlib
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime, timedelta

from core import formatting
from core.i18n import _, ngettext, pgettext
from core.message import Button, Message, Text, bold, button, clip, compose, say
from core.place import Place, PlaceTrigger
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
    rings = {"timer": _("Time is up."), "alarm": _("It is {time}.", time=formatting.clock(caller.now, caller))}
    notes = [rings.get(reminder.kind), _place(reminder), goal_line(reminder, goal), *attached_lines(reminder)]
    notes += [sender and _("{name} set this for you.", name=sender)]
    notes += [_lateness(reminder, due_at, caller), _nag_note(reminder)]
    text = compose("⏲ " if reminder.kind == "timer" else "⏰ ", bold(reminder.text), *(f"\n{n}" for n in notes if n))
    message = say(text, Text(untrusted=reminder.sender_id is not None), buttons=answer_buttons(reminder, saved))
    nagging_again = reminder.alerts > 1
    return replace(message, file=reminder.attached.file) if reminder.attached and not nagging_again else message


def answer_buttons(reminder: Reminder, saved: Mapping[str, Place]) -> list[list[Button]]:
    key = reminder.id, reminder.version
    done, ten_minutes = (
        button(pgettext("button", "Done"), "done", *key),
        button(_("Snooze 10 minutes"), "snooze", *key, 10),
    )
    if reminder.kind == "timer":
        return [[done, button(_("1 more minute"), "snooze", *key, 1), button(_("5 more minutes"), "snooze", *key, 5)]]
    if reminder.kind == "alarm":
        return [[done, ten_minutes]]
    names = sorted(saved, key=lambda name: (name != "home", name != "work"))[:_MAX_PLACES]
    # Translators: A button that puts a reminder off until the user is at a saved place.
    labels = {name: _("📍 At {place}", place=saved[name].name) for name in names}
    return [
        [done, ten_minutes],
        [button(_("Snooze 1 hour"), "snooze", *key, 60), button(_("Until tomorrow"), "snooze_day", *key)],
        [button(clip(label, 24), "snooze_place", *key, place_number(name)) for name, label in labels.items()],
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
        return _("Done.") if reminder.status == "done" else _("Cancelled.")
    if reminder.status == "silenced":
        return _("Silenced along with its goal.")
    if not reminder.timed:
        return _snoozed_until(reminder.place) if reminder.place else _("Waiting.")
    when = formatting.brief_moment(reminder.due_at, caller)
    if reminder.status != "pending":
        return _("Reminded {when}.", when=when)
    until = formatting.clock(reminder.due_at, caller) if formatting.is_today(reminder.due_at, caller) else when
    # Translators: {when} is "14:30", or "tomorrow at 09:00".
    return _("Snoozed until {when}.", when=until)


def _snoozed_until(place: PlaceTrigger) -> str:
    if place.leaving:
        return _("Snoozed until you leave {place}.", place=place.name)
    if place.passing:
        return _("Snoozed until you are near {place}.", place=place.name)
    if place.is_home:
        return _("Snoozed until you get home.")
    return _("Snoozed until you get to {place}.", place=place.name)


def goal_line(reminder: Reminder, goal: Goal | None) -> str:
    if goal is None:
        return ""
    step = next((f": {step.title}" for step in goal.steps if step.id == reminder.step_id), "")
    return f"🎯 {goal.title}{step}"


def _place(reminder: Reminder) -> str:
    if reminder.place is None:
        return ""
    name = reminder.place.name
    return _("📍 Leaving {place}", place=name) if reminder.place.leaving else f"📍 {name}"


def _lateness(reminder: Reminder, due_at: datetime, caller: Caller) -> str:
    delay, sentences = caller.now - due_at, []
    if delay >= LATE_AFTER:
        late, due = formatting.duration(delay - delay % LATE_AFTER), formatting.brief_moment(due_at, caller)
        sentences.append(_("Sorry, this is {duration} late: it was due {when}.", duration=late, when=due))
    if reminder.missed and reminder.alerts == 1:
        sentences.append(
            ngettext(
                "It stands in for {count} earlier one that never reached you.",
                "It stands in for {count} earlier ones that never reached you.",
                reminder.missed,
            )
        )
    return " ".join(sentences)


def _nag_note(reminder: Reminder) -> str:
    if not reminder.nag_seconds:
        return ""
    if reminder.alerts >= MAX_ALERTS:
        return ngettext(
            "That makes {count} time, so I'll stop here.", "That makes {count} times, so I'll stop here.", MAX_ALERTS
        )
    # Translators: {period} is "every 10 minutes" or the like.
    return _("I'll ask {period} until you tap Done.", period=every(reminder.nag_seconds))
