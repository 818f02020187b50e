"""/goal and /goals."""

import re
from datetime import datetime
from functools import partial

from actions import goals, preference_values, preferences
from actions.goal_verbs import GOAL_STATUSES, STEP_EDITS, STEP_STATUSES, change_goal, change_step
from agenda.goals import chart
from agenda.goals.parse import deadline_from, parse_goal
from agenda.goals.service import MAX_TITLE_LENGTH, checked_text, find_goal
from core import formatting
from core.errors import Refusal
from core.i18n import _, lazy
from core.message import Message, Text, button, say
from handlers.parsing import split_word
from handlers.turn import Command, Turn
from language.keywords import word_overlap
from storage import goals as stored_goals
from storage import suggested_goals
from storage.goals import Goal

_USAGE = lazy("""\
/goal add Run a half marathon by May
   (add “priority 1” or “because …”; put your own steps on the next lines)
/goal show 1, /goal list all
/goal step 1 done, skip, start or reopen (the next step, unless you add its number)
/goal step 1 add Buy shoes
/goal step 1 rename 2 Run 5 km, note 2 …, move 2 to 1, date 2 Friday
/goal replan 1 by June, /goal smaller 1
/goal research 1, /goal priority 1 2, /goal rename 1 …
/goal pause, resume, complete, fail or archive 1""")
_ALIASES = {"re-plan": "replan", "done": "complete"}
_STEP_VERBS = (*STEP_STATUSES, *STEP_EDITS, "add", "reorder")
_NAME_BEFORE_STEP = re.compile(rf"(.+?)\s+((?:\d+\s+)?(?:{'|'.join(_STEP_VERBS)})\b.*)", re.IGNORECASE | re.DOTALL)


async def _goal(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb.isdecimal():  # "/goal 1" shows it, and "/goal 1 pause" is "/goal pause 1".
        number, (verb, rest) = verb, split_word(rest or "show")
        rest = f"{number} {rest}".strip()
    verb = _ALIASES.get(verb, verb)
    if verb in _SUBCOMMANDS:
        return await _SUBCOMMANDS[verb](turn, rest)
    if verb in ("replan", "priority", "rename"):
        goal, value = await _goal_and_value(turn, verb, rest)
    elif verb in GOAL_STATUSES or verb == "smaller":
        goal, value = await find_goal(turn.db, turn.caller, rest), ""
    else:
        raise Refusal(_(_USAGE))
    turn.reply(await change_goal(turn, goal, verb, value, partial(_read_date, turn)))


async def _add(turn: Turn, text: str) -> None:
    if not text:
        raise Refusal(_(_USAGE))
    turn.require_zone()
    turn.reply(await goals.add_goal(turn, parse_goal(text, turn.speaker)))


async def offer_goal(turn: Turn, text: str) -> None:
    """Offer to plan a wish as a goal."""
    text = checked_text(text)
    new = parse_goal(formatting.capitalized(text), turn.speaker)
    suggestion_id = await suggested_goals.add(turn.db, turn.user.id, new.title, new.deadline, "offered", turn.now)
    buttons = [
        [button(_("Make it a goal"), "wish_yes", suggestion_id), button(_("No thanks"), "wish_no", suggestion_id)]
    ]
    turn.reply(say(_("Shall I plan “{title}” as a goal?", title=new.title), buttons=buttons))


async def _list(turn: Turn, argument: str) -> None:
    turn.reply(await goals.list_goals(turn, ended_too=argument.strip("- ").casefold() == "all"))


async def _show(turn: Turn, which: str) -> None:
    result = await goals.show_goal(turn, goal := await find_goal(turn.db, turn.caller, which))
    if turn.channel != "terminal":
        async with turn.db.paused():
            picture = await chart.draw(goal, result.value.timeline, turn.caller)
        turn.reply(Message(Text(chart.caption(goal)), picture=picture), kept=False)
    turn.reply(result)


async def _step(turn: Turn, text: str) -> None:
    goal, rest = await _goal_of_step(turn, text)
    verb, rest = split_word(rest)
    if verb.isdecimal() and rest:  # "1 2 done" is "1 done 2".
        which, (verb, rest) = verb, split_word(rest)
        rest = f"{which} {rest}".strip()
    verb = "move" if verb == "reorder" else verb
    which, value = split_word(rest) if verb in STEP_EDITS else (rest, "")
    is_edit = verb in STEP_EDITS and (which.isdecimal() or verb in ("move", "date"))
    if not (verb in STEP_STATUSES or verb == "add" or is_edit):
        raise Refusal(_(_USAGE))
    turn.reply(await change_step(turn, goal, verb, which, value, partial(_read_date, turn)))


async def _research(turn: Turn, which: str) -> None:
    if which.casefold() in ("on", "off"):
        await preferences.set_preference(turn, "research", preference_values.parse("research", which))
        return turn.reply(_("Research is on.") if which.casefold() == "on" else _("Research is off."))
    turn.reply(await goals.research_goal(turn, await find_goal(turn.db, turn.caller, which), reply_on=turn.channel))


async def _goal_of_step(turn: Turn, text: str) -> tuple[Goal, str]:
    """Return the goal that a step command is about, and the rest of the command."""
    first, rest = split_word(text)
    swapped = re.fullmatch(r"([a-z]+)\s+(\d+)(\s.*)?", text, re.IGNORECASE | re.DOTALL)
    if swapped and first in _STEP_VERBS:  # "done 1" is "1 done".
        first, rest = swapped[2], f"{swapped[1]}{swapped[3] or ''}"
    if first.isdecimal() and await _is_step_number(turn, int(first[:18]), rest):
        return await find_goal(turn.db, turn.caller, ""), f"{first} {rest}"
    if first.removeprefix("#").isdecimal():
        return await find_goal(turn.db, turn.caller, first), rest
    if first not in _STEP_VERBS and (named := _NAME_BEFORE_STEP.fullmatch(text)):
        return await find_goal(turn.db, turn.caller, named[1]), named[2]
    return await find_goal(turn.db, turn.caller, ""), text


async def _is_step_number(turn: Turn, number: int, rest: str) -> bool:
    """Whether the number in "2 done" is a step's: there is one goal under way, and it is not goal 2."""
    verb, value = split_word(rest)
    known = await stored_goals.listed(turn.db, turn.user.id)
    if len(known) != 1 or known[0].number == number or verb == "add" or verb not in _STEP_VERBS:
        return False
    if await stored_goals.by_number(turn.db, turn.user.id, number) and number > len(known[0].steps):
        return False  # It can only be the goal that has ended.
    return not value if verb in STEP_STATUSES else verb in ("move", "reorder", "date") or not value[:1].isdecimal()


async def _goal_and_value(turn: Turn, verb: str, text: str) -> tuple[Goal, str]:
    """Return the goal whose number or name comes first, or else the only one that there is, and the rest."""
    first, rest = split_word(text)
    known = await stored_goals.listed(turn.db, turn.user.id)
    if first.removeprefix("#").isdecimal():
        if verb == "priority" and not rest and len(known) == 1:
            return known[0], first
        return await find_goal(turn.db, turn.caller, first), rest
    for name, value in _splits(turn, verb, text):
        if any(word_overlap(name, goal.title) > 0.5 for goal in known):
            return await find_goal(turn.db, turn.caller, name), value
    return await find_goal(turn.db, turn.caller, ""), text


def _splits(turn: Turn, verb: str, text: str) -> list[tuple[str, str]]:
    """Return the ways in which a text may be a goal's name and then a value, the likeliest first."""
    if verb == "priority":
        found = re.fullmatch(r"(.+?)\s+(?:to\s+)?(\d+)", text)
        return [(found[1], found[2])] if found else []
    if verb == "rename":  # Without "to" or a colon, all of the text is the new title.
        gaps = list(re.finditer(r"(?i)\s+(?:to|as)\s+|:\s+", text))
        return [(text[: gap.start()], text[gap.end() :]) for gap in gaps]
    if _is_date(turn, text):
        return []
    cuts = [(text[: gap.start()], text[gap.end() :]) for gap in re.finditer(r"\s+", text[:MAX_TITLE_LENGTH])]
    dated = [(name, value) for name, value in cuts if _is_date(turn, value) or split_word(value)[0] == "by"]
    return dated or [(text, "")]


def _is_date(turn: Turn, words: str) -> bool:
    try:
        return _read_date(turn, words) is not None
    except Refusal:
        return False


def _read_date(turn: Turn, words: str) -> datetime | None:
    return deadline_from(re.sub(r"^(to|for|until)\s+", "", words), turn.speaker)


_SUBCOMMANDS = {"add": _add, "list": _list, "show": _show, "step": _step, "research": _research}
COMMANDS = (
    Command("goal", lazy("plan a goal: /goal add Run a half marathon by May"), _goal),
    Command("goals", lazy("your goals, with progress and next steps"), _list),
)
