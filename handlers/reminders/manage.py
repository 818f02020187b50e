"""/reminders, and the buttons that change a reminder before it fires."""

from agenda.reminders import alerts, messages, service
from agenda.reminders.drafts import Draft
from core.schedule import Schedule
from handlers.reminders.clarify import ask
from handlers.turn import STALE, ButtonHandler, Command, Turn
from language import when
from storage import reminders
from storage.database import instant
from storage.reminders import Reminder


async def _command(turn: Turn, argument: str) -> None:
    await show_list(turn, int(argument) - 1 if argument.isdecimal() and len(argument) < 6 else 0)


async def show_list(turn: Turn, page: int = 0) -> None:
    total = await reminders.count_pending(turn.db, turn.user.id)
    page = max(0, min(page, (total - 1) // messages.PAGE))
    shown = await reminders.pending(turn.db, turn.user.id, messages.PAGE, page * messages.PAGE)
    turn.rewrite(messages.listing(shown, page, total, turn.caller))


async def _open(turn: Turn, reminder_id: int, page: int) -> None:
    if reminder := await _waiting(turn, reminder_id):
        turn.rewrite(messages.detail(reminder, page, turn.caller), about=reminder.subject)


async def _reschedule(turn: Turn, reminder_id: int) -> None:
    if reminder := await _waiting(turn, reminder_id):
        draft = Draft((), reminder.text, reminder.id, keep_time=True, options=when.usual_options(turn.caller))
        question = "When instead?"
        if reminder.repeat:
            question += " A clock time or a new repeat changes the series; anything else moves just the next one."
        await ask(turn, draft, question, editable=True)


async def _reword(turn: Turn, reminder_id: int) -> None:
    if reminder := await _waiting(turn, reminder_id):
        await ask(turn, Draft((), reminder.text, reminder.id, rewording=True), "What should it say instead?")


async def _instead(turn: Turn, reminder_id: int, version: int, timestamp: int) -> None:
    if reminder := await _waiting(turn, reminder_id, version):
        if not turn.now.timestamp() < timestamp < reminder.due_at.timestamp() + 31 * 86400:
            turn.toast = "That time has passed."
        else:
            _report(turn, "Moved", await service.move(turn.db, turn.caller, reminder, Schedule(instant(timestamp))))


async def _skip(turn: Turn, reminder_id: int, version: int) -> None:
    if (reminder := await _waiting(turn, reminder_id, version)) and reminder.repeat:
        _report(turn, "Skipped once", await service.skip_next(turn.db, turn.caller, reminder))


async def _cancel(turn: Turn, reminder_id: int) -> None:
    if reminder := await _waiting(turn, reminder_id):
        _report(turn, "Cancelled", await service.cancel(turn.db, turn.caller, reminder))


async def _undo(turn: Turn, undo_id: int) -> None:
    if reminder := await service.undo_change(turn.db, turn.caller, undo_id):
        turn.rewrite(messages.restored(reminder, turn.caller), about=reminder.subject)
    else:
        turn.toast = "That can't be undone any more: it has changed since."


async def _waiting(turn: Turn, reminder_id: int, version: int | None = None) -> Reminder | None:
    reminder = await reminders.get(turn.db, turn.user.id, reminder_id)
    if reminder is None or version not in (None, reminder.version):
        turn.toast = STALE
    elif reminder.status != "pending":
        turn.toast = f"It is no longer waiting. {alerts.state(reminder, turn.caller)}"
    else:
        return reminder
    return None


def _report(turn: Turn, verb: str, change: service.Change) -> None:
    turn.toast = f"{verb}."
    turn.rewrite(messages.changed(verb, change, turn.caller), about=change.reminder.subject)


COMMANDS = (Command("reminders", "see and change what is waiting", _command),)
BUTTONS: dict[str, ButtonHandler] = {
    "reminders": show_list,
    "reminder": _open,
    "change": _reschedule,
    "reword": _reword,
    "instead": _instead,
    "skip": _skip,
    "cancel": _cancel,
    "undo": _undo,
}
