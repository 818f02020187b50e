"""/agenda and /today, and the buttons on overdue reminders."""

from dataclasses import replace

from actions import agenda, brief
from actions.reminders import finish_reminder
from core.errors import Gone
from core.i18n import _, lazy
from core.message import compose
from handlers import commitments
from handlers.parsing import split_word
from handlers.reminders import manage
from handlers.turn import ButtonHandler, Command, Turn
from language.when.periods import days_meant
from storage import reminders
from storage.database import instant

_LATEST = 200_000_000_000  # Seconds. A larger number in a button is no date.


async def _agenda(turn: Turn, argument: str) -> None:
    turn.require_zone()
    verb, rest = split_word(argument)
    if verb == "add":
        await commitments.add_from_words(turn, rest)
    elif verb == "move":
        turn.reply(await agenda.move_overdue(turn, agenda.read_move_time(rest, turn.speaker)))
    elif verb == "drop" and rest.casefold() in ("", "all", "overdue", "all overdue"):
        turn.reply(await agenda.drop_overdue(turn))
    elif verb == "overdue":
        turn.reply(await agenda.overdue_block(turn.db, turn.caller) or _("Nothing is overdue."))
    else:
        turn.reply(await agenda.show_agenda(turn, *days_meant(argument[:100], turn.speaker)))


async def _today(turn: Turn, argument: str) -> None:
    if argument:
        return await _agenda(turn, argument)
    message = (await brief.show_brief(turn)).receipt
    if turn.user.preferences.brief is None:
        hint = _("To get this every day: /settings brief 08:00")
        message = replace(message, text=compose(message.text, "\n\n", hint))
    turn.reply(message)


async def _page(turn: Turn, start: int, end: int, page: int) -> None:
    if not 0 < start < end < _LATEST:
        raise Gone
    turn.reply(await agenda.show_agenda(turn, instant(start), instant(end), page))


async def _done(turn: Turn, reminder_id: int) -> None:
    reminder = await reminders.get(turn.db, turn.user.id, reminder_id)
    if reminder is None or reminder.status not in ("fired", "missed"):
        raise Gone(_("That is no longer overdue."))
    turn.reply(await finish_reminder(turn, reminder))


async def _open(turn: Turn, reminder_id: int) -> None:
    turn.keep_message = True
    await manage.BUTTONS["reminder"](turn, reminder_id, 0)


async def _move_all(turn: Turn, as_of: int) -> None:
    turn.reply(await agenda.move_overdue(turn, agenda.read_move_time("", turn.caller), instant(min(as_of, _LATEST))))


async def _drop_all(turn: Turn, as_of: int) -> None:
    turn.reply(await agenda.drop_overdue(turn, instant(min(as_of, _LATEST))))


COMMANDS = (
    Command("today", lazy("today's brief, with what is overdue"), _today),
    Command("agenda", lazy("everything on a day or in a period: /agenda next week"), _agenda),
)
BUTTONS: dict[str, ButtonHandler] = {
    "agenda": _page,
    "overdue_done": _done,
    "overdue_open": _open,
    "overdue_move": _move_all,
    "overdue_drop": _drop_all,
}
