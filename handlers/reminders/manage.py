"""/reminders, and the buttons that change a reminder."""

from actions.action import Result
from actions.reminders import cancel_reminder, list_reminders, move_reminder, skip_reminder
from agenda.reminders import alerts, messages, search
from agenda.reminders.drafts import Draft
from core.errors import Gone
from core.i18n import _, lazy
from core.message import button
from core.schedule import Schedule
from handlers.parsing import split_word
from handlers.reminders import pauses, ticks
from handlers.reminders.clarify import ask
from handlers.turn import ButtonHandler, Command, Turn
from language import when
from storage import reminders
from storage.database import instant
from storage.reminders import Reminder


async def _cancel_named(turn: Turn, words: str) -> None:
    """Cancel the waiting or overdue reminder that some words name."""
    if search.means_all(words):
        return await show_list(turn)
    matches = await search.find(turn.db, turn.caller, words)
    if not matches:
        raise ticks.no_match(words)
    if len(matches) == 1:
        return turn.reply(await cancel_reminder(turn, matches[0]))
    question = _("Which one shall I cancel?")
    turn.reply(messages.which_one(question, matches, lambda each: button("", "cancel", each.id), turn.caller))


_VERBS = {
    **dict.fromkeys(("cancel", "delete", "remove", "drop"), _cancel_named),
    "pause": pauses.pause,
    "resume": pauses.resume,
    "unpause": pauses.resume,
    "log": ticks.log,
    "history": ticks.log,
    "done": ticks.done,
}


async def _command(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb not in _VERBS and (words := argument.split()) and words[-1].lower() in _VERBS:  # "/reminders pills log"
        verb, rest = words[-1].lower(), " ".join(words[:-1])
    if verb in _VERBS:
        return await _VERBS[verb](turn, rest)
    await show_list(turn, int(argument) - 1 if argument.isdecimal() and len(argument) < 6 else 0)


async def show_list(turn: Turn, page: int = 0) -> None:
    turn.rewrite(await list_reminders(turn, page))


async def _open(turn: Turn, reminder_id: int, page: int) -> None:
    reminder = await _waiting(turn, reminder_id)
    to_tick = await search.open_turn(turn.db, turn.caller, reminder)
    turn.rewrite(Result(reminder, messages.detail(reminder, to_tick, page, turn.caller), about=reminder.subject))


async def _reschedule(turn: Turn, reminder_id: int) -> None:
    reminder, question = await _waiting(turn, reminder_id), _("When instead?")
    if reminder.repeat:
        question += " " + _("A clock time or a new repeat changes the series; anything else moves just the next one.")
    keep_time = reminder.status == "pending"
    draft = Draft((), reminder.text, reminder.id, keep_time=keep_time, options=when.usual_options(turn.caller))
    await ask(turn, draft, question, editable=True)


async def _reword(turn: Turn, reminder_id: int) -> None:
    reminder = await _waiting(turn, reminder_id)
    await ask(turn, Draft((), reminder.text, reminder.id, rewording=True), _("What should it say instead?"))


async def _instead(turn: Turn, reminder_id: int, version: int, timestamp: int) -> None:
    reminder = await _waiting(turn, reminder_id, version)
    if not turn.now.timestamp() < timestamp < reminder.due_at.timestamp() + 31 * 86400:
        raise Gone(_("That time has passed."))
    turn.rewrite(await move_reminder(turn, reminder, Schedule(instant(timestamp))))
    turn.toast = _("Moved.")


async def _skip(turn: Turn, reminder_id: int, version: int) -> None:
    turn.rewrite(await skip_reminder(turn, await _waiting(turn, reminder_id, version)))
    turn.toast = _("Skipped once.")


async def _cancel(turn: Turn, reminder_id: int) -> None:
    turn.rewrite(await cancel_reminder(turn, await _waiting(turn, reminder_id)))
    turn.toast = _("Cancelled.")


async def _waiting(turn: Turn, reminder_id: int, version: int | None = None) -> Reminder:
    """Return a reminder that is still to come, or has come and is not ticked off."""
    reminder = await reminders.get(turn.db, turn.user.id, reminder_id)
    if reminder is None or version not in (None, reminder.version):
        raise Gone
    if not reminder.is_open:
        raise Gone(_("It is no longer waiting.") + " " + alerts.state(reminder, turn.caller))
    return reminder


COMMANDS = (Command("reminders", lazy("see, change or pause what is waiting"), _command),)
BUTTONS: dict[str, ButtonHandler] = {
    "reminders": show_list,
    "reminder": _open,
    "change": _reschedule,
    "reword": _reword,
    "instead": _instead,
    "skip": _skip,
    "cancel": _cancel,
}
