"""Moves a reminder that gives notice of an event, where a move may be of the event or of the reminder alone."""

import re
from dataclasses import replace

from actions.reminders import move_reminder
from agenda.commitments import dates, moves
from core.i18n import _
from core.message import Text, clip
from handlers.intents import ask
from handlers.turn import Turn
from language.intents import Intent
from language.titles import terms
from language.when.notice import event_time
from storage.commitments import Commitment
from storage.reminders import Reminder

_OF_THE_REMINDER = re.compile(r"\b(?:remind|snooze)", re.IGNORECASE)


async def move_if_meant(turn: Turn, intent: Intent, reminder: Reminder, words: str) -> bool:
    """Move the event to the time in `words`, or ask whether that is meant. Return False if it plainly is not."""
    event, named = reminder.event, terms(intent.what)
    if event is None or _OF_THE_REMINDER.search(intent.text) or (reminder.alerts and not named):
        return False
    subject = reminder.text.removesuffix(f" ({event.label})").partition(": ")[0]  # A task may follow it.
    if not named & terms(subject):
        choices = [
            (_("Move the event"), replace(intent, what=subject, text=intent.text.replace(intent.what, ""))),
            (_("Move only the reminder"), replace(intent, text=f"reminder: {intent.text}")),
        ]
        if terms(subject):
            question = f"“{clip(reminder.text, 200)}”\n" + _("Which one shall I move?")
            await ask.with_buttons(turn, Text(question), choices)
        return bool(terms(subject))
    day = None if event.timed else event.at.astimezone(turn.caller.zone).date()
    current = dates.first(Commitment(subject, "event", turn.now, event.at, day), turn.speaker)
    if (timing := moves.timing(words, "event", turn.speaker, current)).repeat:
        return False
    new = event_time(timing.first, timing.day is None, turn.caller)
    turn.reply(await move_reminder(turn, reminder, new))
    return True
