"""Asking for a reminder, and answering one."""

from datetime import datetime, time, timedelta

from agenda import when
from agenda.reminders import book, cards
from core.errors import Refusal, ZoneNeeded
from core.events import Said
from handlers import zone
from handlers.turn import STALE, Action, Command, Turn
from storage import reminders
from storage.reminders import Reminder

_MORNING = time(9)
_SMALL_HOURS = timedelta(hours=4)
_LONGEST_SNOOZE_MINUTES = 24 * 60


async def try_request(turn: Turn, said: Said) -> bool:
    if not when.is_request(said.text):
        return False
    await _set(turn, said.text)
    return True


async def _set(turn: Turn, text: str) -> None:
    reading = when.read(text, turn.speaker)
    if reading.at is None or not reading.task:
        raise Refusal("Tell me what and when, like this: remind me tomorrow at 9 to call the dentist")
    if reading.local and not turn.caller.zone_known:
        raise ZoneNeeded
    reminder = await book.add(turn.db, turn.caller, reading.task, reading.at)
    turn.reply(cards.confirmation(reminder, turn.caller), about=f"reminder:{reminder.id}")
    await zone.ask_once(turn)


async def _done(turn: Turn, reminder_id: int, version: int) -> None:
    if reminder := await _unanswered(turn, reminder_id, version):
        _show(turn, await book.finish(turn.db, reminder))


async def _snooze(turn: Turn, reminder_id: int, version: int, minutes: int) -> None:
    if reminder := await _unanswered(turn, reminder_id, version):
        until = turn.now + timedelta(minutes=min(minutes, _LONGEST_SNOOZE_MINUTES))
        _show(turn, await book.snooze(turn.db, reminder, until))


async def _snooze_day(turn: Turn, reminder_id: int, version: int) -> None:
    if reminder := await _unanswered(turn, reminder_id, version):
        # Someone still up at one in the morning means the morning that is coming.
        day = (turn.caller.local - _SMALL_HOURS).date() + timedelta(days=1)
        _show(turn, await book.snooze(turn.db, reminder, datetime.combine(day, _MORNING, turn.caller.zone)))


async def _unanswered(turn: Turn, reminder_id: int, version: int) -> Reminder | None:
    """The reminder, unless it has changed since the button was sent; then just show how it stands."""
    reminder = await reminders.get(turn.db, turn.user.id, reminder_id)
    if reminder is None:
        turn.toast = STALE
    elif reminder.version != version:
        _show(turn, reminder)
    else:
        return reminder
    return None


def _show(turn: Turn, reminder: Reminder) -> None:
    turn.toast = cards.state(reminder, turn.caller)
    turn.rewrite(cards.outcome(reminder, turn.caller))


COMMANDS = (Command("remind", "set a reminder: /remind tomorrow 9am call the dentist", _set),)
ACTIONS: dict[str, Action] = {"done": _done, "snooze": _snooze, "snooze_day": _snooze_day}
