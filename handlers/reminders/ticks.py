"""/done, and a reminder's record of ticks."""

from contextlib import suppress
from typing import Any

from actions.action import Result
from actions.commitments import NoSuchCommitment, finish_commitment, named
from actions.habits import tick_habit
from actions.lists import tick_items
from actions.reminders import finish_reminder, show_reminder_log
from agenda.commitments import service as commitments
from agenda.habits import lookup as habit_lookup
from agenda.lists.lookup import NoSuchItem, item_named
from agenda.reminders import messages, search
from core.errors import Gone, Refusal
from core.events import TextMessage
from core.i18n import _, lazy
from core.message import button, clip
from handlers.quotes import require_known_quote
from handlers.turn import ButtonHandler, Command, Turn
from storage import habits, outbox, reminders
from storage.reminders import Reminder


async def done(turn: Turn, words: str) -> None:
    matches = await search.find(turn.db, turn.caller, words) if words else [await _last(turn)]
    if not matches:
        return turn.reply(await _finish_other(turn, words))
    if len(matches) == 1:
        return turn.reply(await finish_reminder(turn, await search.turn_to_tick(turn.db, turn.caller, matches[0])))
    shown = [await search.open_turn(turn.db, turn.caller, each) for each in matches[: messages.PAGE]]
    shown += matches[messages.PAGE :]
    turn.reply(
        messages.which_one(
            _("Which one is done?"), shown, lambda each: button("", "reminder_tick", each.id, each.version), turn.caller
        )
    )


async def _finish_other(turn: Turn, words: str) -> Result[Any]:
    """Tick off the list item, commitment or habit that some words name. A whole name goes before part of one."""
    habit_names, today = await habits.names(turn.db, turn.user.id), turn.speaker.local.date()
    current = await commitments.current(turn.db, turn.caller)
    if habit_id := habit_lookup.exact(habit_names, words):
        return await tick_habit(turn, habit_id, today)
    if not any(each.title.casefold() == words.casefold() for each in current):
        with suppress(NoSuchItem):
            if not (item := await item_named(turn.db, turn.user.id, words)).done_at:
                return await tick_items(turn, [item])
    with suppress(NoSuchCommitment):
        return await finish_commitment(turn, named(current, words, turn.caller).id)
    if habit_lookup.matches(habit_names, words):
        return await tick_habit(turn, habit_lookup.find_habit(habit_names, words), today)
    raise Refusal(
        _(
            "No open reminder, to-do, deadline or habit matches “{words}”. /agenda shows what is coming.",
            words=clip(words, 100),
        )
    )


async def log(turn: Turn, words: str) -> None:
    if not words:
        raise Refusal(_("Which reminder's record would you like? Try /reminders log pills"))
    matches = search.distinct(await search.find(turn.db, turn.caller, words, or_done=True))
    if not matches:
        raise no_match(words)
    if len(matches) == 1:
        return turn.reply(await show_reminder_log(turn, matches[0]))
    turn.reply(
        messages.which_one(_("Which one?"), matches, lambda each: button("", "reminder_log", each.id), turn.caller)
    )


def no_match(words: str) -> Refusal:
    return Refusal(
        _("No open reminder matches “{words}”. /reminders lists those that are waiting.", words=clip(words, 100))
    )


async def stored(turn: Turn, reminder_id: int) -> Reminder:
    if (reminder := await reminders.get(turn.db, turn.user.id, reminder_id)) is None:
        raise Gone
    return reminder


async def _last(turn: Turn) -> Reminder:
    """Return the reminder that the message replies to, or else the last one that came."""
    if isinstance(turn.event, TextMessage) and (quote := turn.event.quote):
        subject = await outbox.subject_of(turn.db, turn.user.id, turn.channel, quote.message_id)
        if (quoted := await reminders.get(turn.db, turn.user.id, subject.id)) and quoted.subject == subject:
            return quoted
    await require_known_quote(turn)
    last = await reminders.last_delivered(turn.db, turn.user.id)
    if last is None or not last.is_open:
        problem = _("No reminder has come yet.")
        if last:
            problem = _("The last reminder, “{title}”, is dealt with.", title=clip(last.text, 100))
        raise Refusal(f"{problem} " + _("To tick off another, name it: /done call the dentist"))
    return last


async def _tick(turn: Turn, reminder_id: int, version: int) -> None:
    reminder = await stored(turn, reminder_id)
    if reminder.version != version:
        raise Gone(_("That reminder has changed since. /reminders shows how it stands."))
    turn.rewrite(await finish_reminder(turn, reminder))
    turn.toast = _("Done.")


async def _log(turn: Turn, reminder_id: int) -> None:
    turn.rewrite(await show_reminder_log(turn, await stored(turn, reminder_id)))


COMMANDS = (Command("done", lazy("tick off a reminder, to-do, deadline or habit: /done pills"), done),)
BUTTONS: dict[str, ButtonHandler] = {"reminder_tick": _tick, "reminder_log": _log}
