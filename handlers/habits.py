"""/habits, and the buttons on its messages."""

import re
from collections.abc import Awaitable
from datetime import timedelta

from actions import habits
from actions.action import Result
from actions.habit_groups import change_together
from actions.undo import undo
from agenda.habits import chart, lookup, messages
from agenda.habits.lookup import Names
from core.errors import Refusal
from core.habit_target import Target
from core.i18n import _, lazy
from core.message import Message, Text, button, say
from handlers.parsing import split_word
from handlers.turn import ButtonHandler, Command, Turn, rewriting
from language.en.habits import VERBS, Verb, read_new_habits, read_target, split_target
from storage.habits import Habit, names
from storage.ledger import LedgerEntry

_USAGE = lazy("""\
/habits shows your habits, each with a button that ticks it. You can also write:
/habits add run three times a week
/habits done run, or done run yesterday
/habits untick run
/habits show run
/habits target run twice a week
/habits rename run to jog
/habits pause run, resume run or remove run""")
_MAX_COMMAND_LENGTH = 2000
_TO = re.compile(r"\s(?:to|as|->|→)(?=\s)|[,:\n]", re.IGNORECASE)
_SWITCHES = {"pause": habits.pause_habit, "resume": habits.resume_habit, "remove": habits.remove_habit}
_EARLIER_DAY = lazy("That message was from another day. It is up to date now.")


async def _command(turn: Turn, argument: str) -> None:
    if argument.casefold() in ("help", "?") or len(argument) > _MAX_COMMAND_LENGTH:
        return turn.reply(_(_USAGE))
    known = await names(turn.db, turn.user.id)
    verb, rest = _split_verb(known, argument)
    match verb:
        case "show" if not rest:
            turn.reply(await habits.list_habits(turn))
        case "show":
            shown = await habits.show_habit(turn, lookup.find_habit(known, rest))
            await _send_chart(turn, shown.value)
            turn.reply(shown)
        case "add":
            new = read_new_habits(rest) or [("", Target())]
            turn.reply(await change_together(turn, (habits.add_habit(turn, name, target) for name, target in new)))
        case "done" | "untick":
            found, day = lookup.find_habits_and_day(known, rest, turn.speaker)
            mark = habits.tick_habit if verb == "done" else habits.untick_habit
            turn.reply(await change_together(turn, (mark(turn, each, day) for each in found)))
        case "rename":
            turn.reply(await habits.rename_habit(turn, *_split_new_name(known, rest)))
        case "target":
            which = re.sub(r"(?i)(?:^|\s)(?:target|to)\b", "", name := split_target(rest)[0]).strip()
            habit_id = lookup.exact(known, name) or lookup.find_habit(known, which)
            turn.reply(await habits.set_habit_target(turn, habit_id, read_target(rest)))
        case _:
            everything = known and verb != "remove" and rest.casefold() == "all"
            found = list(known) if everything else lookup.find_habits(known, rest)
            turn.reply(await change_together(turn, (_SWITCHES[verb](turn, each) for each in found)))


def _split_verb(known: Names, text: str) -> tuple[Verb, str]:
    """Return what is to be done, and the other words. The verb may follow the name, or be left out."""
    first, rest = split_word(text)
    if not text or lookup.exact(known, text):
        return "show", text
    if verb := VERBS.get(first.rstrip(":,")):
        return verb, rest
    words = text.split()
    for index, word in enumerate(words):
        verb = VERBS.get(word.lower())
        if verb and verb != "add" and lookup.matches(known, " ".join(words[:index])):
            return verb, " ".join(words[:index] + words[index + 1 :])
    name, target = split_target(text)
    if target:
        return "target" if lookup.exact(known, name) else "add", text
    if lookup.matches(known, text):
        return "show", text
    raise Refusal(_("I don't know that habit or command.") + " " + _(_USAGE))


def _split_new_name(known: Names, text: str) -> tuple[int, str]:
    """Read "run to jog". Either name may have a "to" of its own, so an exact old name is tried first."""
    splits = [(text[: found.start()], text[found.end() :]) for found in _TO.finditer(text)]
    if not splits and len(words := text.split()) == 2:
        splits = [(words[0], words[1])]
    if not splits:
        # Translators: Keep “/habits rename” and “to” in English.
        raise Refusal(_("Give the old name and the new one, like this: /habits rename run to jog"))
    old, new = next((split for split in splits if lookup.exact(known, split[0])), splits[0])
    return lookup.find_habit(known, old), new


async def _send_chart(turn: Turn, habit: Habit) -> None:
    if turn.channel != "terminal":
        async with turn.db.paused():
            picture = await chart.draw(habit.log, turn.caller.local.date())
        turn.reply(Message(Text(chart.caption(habit)), picture=picture), kept=False)


async def _chart(turn: Turn, habit_id: int) -> None:
    await _send_chart(turn, await habits.get_habit(turn, habit_id))
    if turn.channel == "terminal":
        turn.toast = _("Pictures can't be shown here.")


async def _list(turn: Turn) -> None:
    turn.rewrite(await habits.list_habits(turn))


async def _pick(turn: Turn) -> None:
    turn.rewrite(messages.picker(await names(turn.db, turn.user.id)))


async def _tick_in_list(turn: Turn, habit_id: int, shown_on: int, count: int) -> None:
    """Tick a habit for today, even from an earlier day's list, which may be pinned."""
    today = turn.speaker.local.date()
    await _update_list(turn, habits.tick_habit(turn, habit_id, today, count if shown_on == today.toordinal() else 1))


async def _untick_in_list(turn: Turn, habit_id: int, shown_on: int, count: int) -> None:
    if shown_on == (today := turn.speaker.local.date()).toordinal():
        return await _update_list(turn, habits.untick_habit(turn, habit_id, today, count))
    await habits.get_habit(turn, habit_id)
    turn.toast = _(_EARLIER_DAY)
    await _list(turn)


async def _update_list(turn: Turn, change: Awaitable[Result[Habit]]) -> None:
    """Make a change, and draw the list again in place, with the receipt and Undo below it."""
    try:
        result = await change
    except habits.Unchanged as unchanged:
        turn.toast = str(unchanged)
        return await _list(turn)
    listed = (await habits.list_habits(turn)).receipt
    *rows, last = listed.buttons
    buttons = [*rows, (*last, button(_("Undo"), "habit_undo", result.undo_id))]
    turn.rewrite(say(listed.text, "\n\n", result.receipt.text, buttons=buttons))


async def _undo_in_list(turn: Turn, undo_id: int) -> None:
    turn.toast = (await undo(turn, undo_id)).text
    await _list(turn)


async def _done(turn: Turn, habit_id: int, shown_on: int, days_back: int, count: int) -> None:
    """Tick the day that a button calls today or yesterday, as long as that is still true."""
    today = turn.speaker.local.date()
    if shown_on == today.toordinal() and days_back <= 1:
        return turn.rewrite(await habits.tick_habit(turn, habit_id, today - timedelta(days=days_back), count))
    turn.rewrite(await habits.show_habit(turn, habit_id))
    turn.toast = _("Nothing was ticked.") + " " + _(_EARLIER_DAY)


async def answer_nudge(turn: Turn, entry: LedgerEntry, habit_id: int) -> None:
    """Tick the habit of a nudge for today or, once the nudge's period is over, for the day on which it came."""
    number_of = (await habits.get_habit(turn, habit_id)).log.target.period_number
    today, sent_on = turn.speaker.local.date(), entry.at.astimezone(turn.caller.zone).date()
    turn.rewrite(await habits.tick_habit(turn, habit_id, today if number_of(today) == number_of(sent_on) else sent_on))


COMMANDS = (
    Command("habits", lazy("tick your habits and see their streaks"), _command),
    Command("habit", lazy("the same as /habits"), _command),
)
BUTTONS: dict[str, ButtonHandler] = {
    "habits": _list,
    "habit": rewriting(habits.show_habit),
    "habit_pick": _pick,
    "habit_chart": _chart,
    "habit_tick": _tick_in_list,
    "habit_untick": _untick_in_list,
    "habit_undo": _undo_in_list,
    "habit_done": _done,
    "habit_pause": rewriting(habits.pause_habit),
    "habit_resume": rewriting(habits.resume_habit),
    "habit_remove": rewriting(habits.remove_habit),
}
