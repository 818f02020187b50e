"""/reminders, and the buttons that change a reminder before it fires."""

from actions.action import Result
from actions.reminders import cancel_reminder, list_reminders, move_reminder, skip_reminder
from agenda.reminders import alerts, messages
from agenda.reminders.drafts import Draft
from core.errors import Gone
from core.schedule import Schedule
from handlers.reminders.clarify import ask
from handlers.turn import ButtonHandler, Command, Turn
from language import when
from storage import reminders
from storage.database import instant
from storage.reminders import Reminder


async def _command(turn: Turn, argument: str) -> None:
    await show_list(turn, int(argument) - 1 if argument.isdecimal() and len(argument) < 6 else 0)


async def show_list(turn: Turn, page: int = 0) -> None:
    turn.rewrite(await list_reminders(turn, page))


async def _open(turn: Turn, reminder_id: int, page: int) -> None:
    reminder = await _waiting(turn, reminder_id)
    turn.rewrite(Result(reminder, messages.detail(reminder, page, turn.caller), about=reminder.subject))


async def _reschedule(turn: Turn, reminder_id: int) -> None:
    reminder, question = await _waiting(turn, reminder_id), "When instead?"
    if reminder.repeat:
        question += " A clock time or a new repeat changes the series; anything else moves just the next one."
    draft = Draft((), reminder.text, reminder.id, keep_time=True, options=when.usual_options(turn.caller))
    await ask(turn, draft, question, editable=True)


async def _reword(turn: Turn, reminder_id: int) -> None:
    reminder = await _waiting(turn, reminder_id)
    await ask(turn, Draft((), reminder.text, reminder.id, rewording=True), "What should it say instead?")


async def _instead(turn: Turn, reminder_id: int, version: int, timestamp: int) -> None:
    reminder = await _waiting(turn, reminder_id, version)
    if not turn.now.timestamp() < timestamp < reminder.due_at.timestamp() + 31 * 86400:
        raise Gone("That time has passed.")
    turn.rewrite(await move_reminder(turn, reminder, Schedule(instant(timestamp))))
    turn.toast = "Moved."


async def _skip(turn: Turn, reminder_id: int, version: int) -> None:
    turn.rewrite(await skip_reminder(turn, await _waiting(turn, reminder_id, version)))
    turn.toast = "Skipped once."


async def _cancel(turn: Turn, reminder_id: int) -> None:
    turn.rewrite(await cancel_reminder(turn, await _waiting(turn, reminder_id)))
    turn.toast = "Cancelled."


async def _waiting(turn: Turn, reminder_id: int, version: int | None = None) -> Reminder:
    reminder = await reminders.get(turn.db, turn.user.id, reminder_id)
    if reminder is None or version not in (None, reminder.version):
        raise Gone
    if reminder.status != "pending":
        raise Gone(f"It is no longer waiting. {alerts.state(reminder, turn.caller)}")
    return reminder


COMMANDS = (Command("reminders", "see and change what is waiting", _command),)
BUTTONS: dict[str, ButtonHandler] = {
    "reminders": show_list,
    "reminder": _open,
    "change": _reschedule,
    "reword": _reword,
    "instead": _instead,
    "skip": _skip,
    "cancel": _cancel,
}
