"""Pausing and resuming reminders in the chat. In a button, the id 0 means all of them."""

from datetime import timedelta

from actions.reminder_pauses import MAX_PAUSE_DAYS, pause_reminders, resume_reminders
from agenda.reminders import messages, search
from core.errors import Gone, Refusal
from core.i18n import _, lazy
from core.message import Button, button, clip, say
from handlers.reminders.ticks import no_match, stored
from handlers.turn import ButtonHandler, Turn
from language import when
from language.en.timers import read_pause_end, split_pause
from storage.database import instant
from storage.reminders import Reminder

_USUAL_DAYS = {lazy("For 3 days"): 3, lazy("For a week"): 7, lazy("For 2 weeks"): 14, lazy("For 4 weeks"): 28}


async def pause(turn: Turn, argument: str) -> None:
    turn.require_zone()
    words, end = split_pause(argument)
    if end.casefold().startswith("for") and not when.read(f"in {end[4:]}", turn.speaker).has_time:
        words, end = argument, ""  # "Pay for parking".
    until = read_pause_end(end, turn.speaker) if end else None
    matches = await _matches(turn, words)

    def choose(each: Reminder) -> Button:
        if until is None:
            return button("", "reminder_pause", each.id)
        return button("", "reminder_pause_until", each.id, int(until.timestamp()))

    if len(matches) > 1:
        turn.reply(messages.which_one(_("Which one shall I pause?"), matches, choose, turn.caller))
    elif until:
        turn.reply(await pause_reminders(turn, until, next(iter(matches), None)))
    else:
        await ask_how_long(turn, matches[0].id if matches else 0)


async def resume(turn: Turn, words: str) -> None:
    matches = await _matches(turn, words)
    matches = [each for each in matches if each.is_paused(turn.now)] or matches[:1]
    if len(matches) <= 1:
        return turn.reply(await resume_reminders(turn, next(iter(matches), None)))
    question = _("Which one shall I resume?")
    turn.reply(messages.which_one(question, matches, lambda each: button("", "reminder_resume", each.id), turn.caller))


async def _matches(turn: Turn, words: str) -> list[Reminder]:
    """Return the reminders that some words name, or none if they mean all."""
    if search.means_all(words):
        return []
    if matches := search.waiting_first(await search.find(turn.db, turn.caller, words)):
        return matches
    if when.read_time(words, turn.speaker).schedule:
        raise Refusal(_("To pause them all, say until when: /reminders pause until Friday"))
    raise no_match(words)


async def ask_how_long(turn: Turn, reminder_id: int) -> None:
    turn.require_zone()
    reminder, today = await _one_or_all(turn, reminder_id), turn.caller.local.date()
    ends = {_(label): turn.caller.midnight(today + timedelta(days)) for label, days in _USUAL_DAYS.items()}
    choices = [button(label, "reminder_pause_until", reminder_id, int(end.timestamp())) for label, end in ends.items()]
    words = clip(" ".join(reminder.text.split()), 60) if reminder else "all"
    if reminder:
        question = _("For how long shall I pause “{title}”?", title=words)
    else:
        question = _("For how long shall I pause all your reminders?")
    back = button(_("‹ Back"), "reminder", reminder_id, 0) if reminder else button(_("‹ Back"), "reminders", 0)
    hint = _("You can also name a day: /reminders pause {words} until Friday", words=words)
    turn.rewrite(say(question, " ", hint, buttons=[choices[:2], choices[2:], [back]]))


async def _pause_until(turn: Turn, reminder_id: int, timestamp: int) -> None:
    if timestamp > (turn.now + timedelta(days=MAX_PAUSE_DAYS + 1)).timestamp():
        raise Gone(_("A pause can last a year at most."))
    turn.rewrite(await pause_reminders(turn, instant(timestamp), await _one_or_all(turn, reminder_id)))


async def _resume(turn: Turn, reminder_id: int) -> None:
    turn.rewrite(await resume_reminders(turn, await _one_or_all(turn, reminder_id)))


async def _one_or_all(turn: Turn, reminder_id: int) -> Reminder | None:
    return await stored(turn, reminder_id) if reminder_id else None


BUTTONS: dict[str, ButtonHandler] = {
    "reminder_pause": ask_how_long,
    "reminder_pause_until": _pause_until,
    "reminder_resume": _resume,
}
