"""/timer and /alarm."""

import re

from actions.reminders import MAX_PENDING, cancel_reminder, list_timers
from agenda.reminders import search
from agenda.reminders.drafts import Draft
from core import formatting
from core.errors import Refusal
from core.i18n import _, lazy
from handlers.reminders.clarify import proceed
from handlers.turn import Command, Turn
from language.en.timers import read_alarm, read_timer
from language.when.describe import is_timer_title
from storage import reminders
from storage.reminders import Reminder, ReminderKind

_LISTING = ("list", "show", "all", "status")
_CANCEL = re.compile(r"(?:cancel|stop|delete|remove|clear|(?:turn |switch )?off)\b(?:\s+(?:the|my)\b)?", re.IGNORECASE)


async def _timer(turn: Turn, words: str) -> None:
    if not words or words.casefold() in _LISTING:
        return turn.reply(await list_timers(turn))
    reading = read_timer(words, turn.speaker)
    if await _try_cancel(turn, "timer", words, reading.task if reading else ""):
        return None
    if reading is None or (reading.ask and not reading.ask.refusal):
        raise Refusal(_("How long should the timer run? Try /timer 5 min, or /timer 1h30 roast."))
    await proceed(turn, Draft(task=reading.task, kind="timer"), reading)


async def _alarm(turn: Turn, words: str) -> None:
    if words.casefold() in _LISTING:
        return turn.reply(await list_timers(turn, "alarm"))
    found = read_alarm(words, turn.speaker)
    if await _try_cancel(turn, "alarm", words, found[1].task if found else ""):
        return None
    if found is None:
        raise Refusal(
            _("When should the alarm ring? Try /alarm 6:30am, or /alarm weekdays at 7. /alarm list shows yours.")
        )
    said, reading = found
    await proceed(turn, Draft((said,), reading.task, kind="alarm"), reading)


async def _try_cancel(turn: Turn, kind: ReminderKind, words: str, label: str) -> bool:
    """Handle "cancel 7am" or "7am off", and return whether the words were that. If in doubt, show them all."""
    if not (_CANCEL.match(words) or _CANCEL.fullmatch(label)):
        return False
    which = re.sub(rf"(?i)\b{kind}s?\b", "", _CANCEL.sub("", words, count=1)).strip()
    matches = await _named(turn, kind, which) if which else []
    turn.reply(await (cancel_reminder(turn, matches[0]) if len(matches) == 1 else list_timers(turn, kind)))
    return True


async def _named(turn: Turn, kind: ReminderKind, words: str) -> list[Reminder]:
    """Return the timers or alarms that fit all of some words: a label, an alarm's time or a timer's length."""
    fitting, caller = await reminders.of_kind(turn.db, turn.user.id, kind, MAX_PENDING), turn.caller
    if kind == "alarm" and (found := read_alarm(words, turn.speaker)):
        words, schedule = found[1].task, found[1].schedule
        clock = schedule and formatting.clock(schedule.first, caller)
        fitting = [each for each in fitting if each.timed and formatting.clock(each.due_at, caller) == clock]
        if schedule and schedule.repeat:
            fitting = [each for each in fitting if each.repeat]
        elif schedule and found[1].slots.has_day:  # Cancelling a repeat would take its other days too.
            fitting = [each for each in fitting if not each.repeat and each.due_at == schedule.first]
    elif kind == "timer" and (reading := read_timer(words, turn.speaker)) and (wait := reading.slots.delay):
        words, seconds = reading.task, wait.length.about
        fitting = fitting if words else [each for each in fitting if is_timer_title(each.text, seconds)]
    return search.among(fitting, words) if words else fitting


COMMANDS = (
    Command("timer", lazy("start a timer, or see those running: /timer 5 min"), _timer),
    Command("alarm", lazy("set an alarm: /alarm 6:30am"), _alarm),
)
