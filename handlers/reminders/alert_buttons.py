"""The buttons on a reminder that has arrived."""

from datetime import datetime, time, timedelta

from actions.action import Result
from actions.reminders import finish_reminder, move_reminder, move_reminder_to_place
from agenda.reminders import alerts
from core.errors import Gone
from core.i18n import _
from core.message import Button, button, say
from core.schedule import Schedule, wall_time
from handlers.turn import ButtonHandler, Turn
from language.en.place_reminders import PlaceRequest
from storage import places, reminders
from storage.reminders import Reminder

_MORNING = time(9)
_SMALL_HOURS = timedelta(hours=4)
_MAX_SNOOZE_MINUTES = 24 * 60


async def _done(turn: Turn, reminder_id: int, version: int) -> None:
    if reminder := await _unanswered(turn, reminder_id, version):
        turn.rewrite(await finish_reminder(turn, reminder))
        turn.toast = _("Done.")


async def _snooze(turn: Turn, reminder_id: int, version: int, minutes: int) -> None:
    if reminder := await _unanswered(turn, reminder_id, version):
        until = turn.now + timedelta(minutes=min(minutes, _MAX_SNOOZE_MINUTES))
        await _snooze_until(turn, reminder, until)


async def _snooze_day(turn: Turn, reminder_id: int, version: int) -> None:
    if reminder := await _unanswered(turn, reminder_id, version):
        # Someone still up at one in the morning means the morning that is coming.
        day = (turn.caller.local - _SMALL_HOURS).date() + timedelta(days=1)
        await _snooze_until(turn, reminder, wall_time(day, _MORNING, turn.caller.zone))


async def _snooze_until(turn: Turn, reminder: Reminder, until: datetime) -> None:
    moved = await move_reminder(turn, reminder, Schedule(until))
    _show(turn, moved.value, button(_("Undo"), "undo", moved.undo_id))


async def _snooze_place(turn: Turn, reminder_id: int, version: int, number: int) -> None:
    if reminder := await _unanswered(turn, reminder_id, version):
        saved = await places.saved_places(turn.db, turn.user.id)
        place = next((place for key, place in saved.items() if alerts.place_number(key) == number), None)
        if place is None:
            raise Gone(_("That place is no longer saved."))
        turn.rewrite(await move_reminder_to_place(turn, reminder, PlaceRequest(reminder.text, place.name)))


async def _unanswered(turn: Turn, reminder_id: int, version: int) -> Reminder | None:
    """Return the reminder. If it has changed since the button was sent, show its state and return None."""
    reminder = await reminders.get(turn.db, turn.user.id, reminder_id)
    if reminder is None or reminder.is_series:
        raise Gone
    if reminder.version == version:
        return reminder
    _show(turn, reminder)
    return None


def _show(turn: Turn, reminder: Reminder, *buttons: Button) -> None:
    turn.toast = alerts.state(reminder, turn.caller)
    receipt = say(alerts.outcome(reminder, turn.caller).text, buttons=[buttons])
    turn.rewrite(Result(reminder, receipt, about=reminder.subject))


BUTTONS: dict[str, ButtonHandler] = {
    "done": _done,
    "snooze": _snooze,
    "snooze_day": _snooze_day,
    "snooze_place": _snooze_place,
}
