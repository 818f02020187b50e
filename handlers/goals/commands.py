"""/goal and /goals."""

import re
from datetime import datetime
from functools import partial

from actions import goals, preference_values, preferences
from actions.goal_verbs import GOAL_STATUSES, STEP_EDITS, STEP_STATUSES, change_goal, change_step
from agenda.goals import chart
from agenda.goals.parse import deadline_from, parse_goal, wish_in
from agenda.goals.service import MAX_TITLE_LENGTH, find_goal
from core.errors import Refusal
from core.message import Message, Text, button, say
from handlers.parsing import split_word
from handlers.turn import Command, Turn
from storage import suggested_goals
from storage.goals import Goal

_USAGE = """\
/goal add Run a half marathon by May
   (add “priority 1” or “because …”; put your own steps on the next lines)
/goal show 1, /goal list all
/goal step 1 done, skip, start or reopen (the next step, unless you add its number)
/goal step 1 add Buy shoes
/goal step 1 rename 2 Run 5 km, note 2 …, move 2 to 1, date 2 Friday
/goal replan 1 by June, /goal smaller 1
/goal research 1, /goal priority 1 2, /goal rename 1 …
/goal pause, resume, complete, fail or archive 1"""
_ALIASES = {"re-plan": "replan", "done": "complete"}


async def _goal(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb.isdecimal():  # "/goal 1" shows it, and "/goal 1 pause" is "/goal pause 1".
        number, (verb, rest) = verb, split_word(rest or "show")
        rest = f"{number} {rest}".strip()
    verb = _ALIASES.get(verb, verb)
    if verb in _SUBCOMMANDS:
        return await _SUBCOMMANDS[verb](turn, rest)
    if verb in ("replan", "priority", "rename"):
        goal, value = await _numbered(turn, rest)
    elif verb in GOAL_STATUSES or verb == "smaller":
        goal, value = await find_goal(turn.db, turn.caller, rest), ""
    else:
        raise Refusal(_USAGE)
    turn.reply(await change_goal(turn, goal, verb, value, partial(_read_date, turn)))


async def _add(turn: Turn, text: str) -> None:
    if not text:
        raise Refusal(_USAGE)
    turn.require_zone()
    turn.reply(await goals.add_goal(turn, parse_goal(text, turn.speaker)))


async def try_wish(turn: Turn, text: str) -> bool:
    """Offer "I'd like to …" as a goal, where there is no model to judge it."""
    if not (wish_in(text) and turn.caller.zone_known and len(text) <= MAX_TITLE_LENGTH):
        return False
    new = parse_goal(text, turn.speaker)
    suggestion_id = await suggested_goals.add(turn.db, turn.user.id, new.title, new.deadline, "offered", turn.now)
    buttons = [[button("Make it a goal", "wish_yes", suggestion_id), button("No thanks", "wish_no", suggestion_id)]]
    turn.reply(say(f"Shall I plan “{new.title}” as a goal?", buttons=buttons))
    return True


async def _list(turn: Turn, argument: str) -> None:
    turn.reply(await goals.list_goals(turn, ended_too=argument.strip("- ").casefold() == "all"))


async def _show(turn: Turn, which: str) -> None:
    result = await goals.show_goal(turn, goal := await find_goal(turn.db, turn.caller, which))
    if turn.channel != "terminal":
        async with turn.db.paused():
            picture = await chart.draw(goal, result.value.timeline, turn.caller)
        turn.reply(Message(Text(f"Planned and actual progress: {goal.title}"), picture=picture), kept=False)
    turn.reply(result)


async def _step(turn: Turn, text: str) -> None:
    if swapped := re.fullmatch(r"([a-z]+)\s+(\d+)(\s.*)?", text, re.IGNORECASE | re.DOTALL):  # "done 1" is "1 done".
        text = f"{swapped[2]} {swapped[1]}{swapped[3] or ''}"
    goal, rest = await _numbered(turn, text)
    verb, rest = split_word(rest)
    if verb.isdecimal() and rest:  # "1 2 done" is "1 done 2".
        which, (verb, rest) = verb, split_word(rest)
        rest = f"{which} {rest}".strip()
    verb = "move" if verb == "reorder" else verb
    which, value = split_word(rest) if verb in STEP_EDITS else (rest, "")
    is_edit = verb in STEP_EDITS and (which.isdecimal() or verb in ("move", "date"))
    if not (verb in STEP_STATUSES or verb == "add" or is_edit):
        raise Refusal(_USAGE)
    turn.reply(await change_step(turn, goal, verb, which, value, partial(_read_date, turn)))


async def _research(turn: Turn, which: str) -> None:
    if which.casefold() in ("on", "off"):
        await preferences.set_preference(turn, "research", preference_values.parse("research", which))
        return turn.reply(f"Research is {which.casefold()}.")
    turn.reply(await goals.research_goal(turn, await find_goal(turn.db, turn.caller, which), reply_on=turn.channel))


async def _numbered(turn: Turn, text: str) -> tuple[Goal, str]:
    """Return the goal whose number comes first, or else the only one that there is, and the rest of the text."""
    number, rest = split_word(text)
    named = number.removeprefix("#").isdecimal()
    return await find_goal(turn.db, turn.caller, number if named else ""), rest if named else text


def _read_date(turn: Turn, words: str) -> datetime | None:
    return deadline_from(re.sub(r"^(to|for|until)\s+", "", words), turn.speaker)


_SUBCOMMANDS = {"add": _add, "list": _list, "show": _show, "step": _step, "research": _research}
COMMANDS = (
    Command("goal", "plan a goal: /goal add Run a half marathon by May", _goal),
    Command("goals", "your goals, with progress and next steps", _list),
)
