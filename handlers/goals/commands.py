"""/goal, /goals and /today."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from actions import brief, preferences, steps
from actions.research import TURNED_OFF
from agenda.goals import chart, messages, service
from agenda.goals.parse import parse_goal, wish_in
from core.errors import Refusal, ZoneNeeded
from core.message import Message, Text, button, compose, say
from geo import position
from handlers.parsing import split_word
from handlers.turn import Command, Turn
from storage import goals, reminders, research, suggested_goals
from storage.goals import Goal, GoalStatus

_USAGE = """\
/goal add Run a half marathon by May
   (add “priority 1” or “because …”; put your own steps on the next lines)
/goal show 1, /goal list all
/goal step 1 done, skip, start or reopen (the next step, unless you add its number)
/goal step 1 add Buy shoes
/goal step 1 rename 2 Run 5 km, note 2 …, move 2 to 1
/goal replan 1 by June, /goal smaller 1
/goal research 1, /goal priority 1 2, /goal rename 1 …
/goal pause, resume, complete, fail or archive 1"""


async def _goal(turn: Turn, argument: str) -> None:
    verb, rest = split_word(argument)
    if verb.isdecimal():  # "/goal 1" shows it, and "/goal 1 pause" is "/goal pause 1".
        number, (verb, rest) = verb, split_word(rest or "show")
        rest = f"{number} {rest}".strip()
    if verb not in _VERBS:
        raise Refusal(_USAGE)
    await _VERBS[verb](turn, rest)


async def _add(turn: Turn, text: str) -> None:
    if not text:
        raise Refusal(_USAGE)
    if not turn.caller.zone_known:
        raise ZoneNeeded
    typed = parse_goal(text, turn.speaker)
    async with turn.planning(needed=not typed.steps) as planner:
        goal = await service.add(
            turn.db, turn.speaker, planner, typed.title, typed.deadline,
            steps=typed.steps, priority=typed.priority, motivation=typed.motivation,
        )  # fmt: skip
    turn.reply(messages.created(goal, turn.caller))


async def try_wish(turn: Turn, text: str) -> bool:
    """With no model to judge it, "I'd like to …" is offered as a goal."""
    if not (wish_in(text) and turn.caller.zone_known and len(text) <= service.MAX_TITLE_LENGTH):
        return False
    typed = parse_goal(text, turn.speaker)
    wish_id = await suggested_goals.add(turn.db, turn.user.id, typed.title, typed.deadline, "offered", turn.now)
    buttons = [[button("Make it a goal", "wish_yes", wish_id), button("No thanks", "wish_no", wish_id)]]
    turn.reply(say(f"Shall I plan “{typed.title}” as a goal?", buttons=buttons))
    return True


async def _list(turn: Turn, argument: str) -> None:
    everything = argument.strip("- ").casefold() == "all"
    turn.reply(messages.overview(await goals.listed(turn.db, turn.user.id, ended_too=everything), turn.caller))


async def _show(turn: Turn, which: str) -> None:
    db, goal = turn.db, await service.find(turn.db, turn.caller, which)
    timeline = await goals.timeline(db, goal)
    card = messages.detail(
        goal, await research.findings(db, goal), await reminders.of_goal(db, goal.id), timeline, turn.caller
    )
    if turn.channel != "terminal":
        async with db.paused():
            picture = await chart.draw(goal, timeline, turn.caller)
        turn.reply(Message(Text(f"Planned and actual progress: {goal.title}"), picture=picture), kept=False)
    turn.reply(card)


async def _numbered(turn: Turn, text: str) -> tuple[Goal, str]:
    """The goal whose number comes first, or the only one that there is, and the rest of the text."""
    number, rest = split_word(text)
    named = number.removeprefix("#").isdecimal()
    return await service.find(turn.db, turn.caller, number if named else ""), rest if named else text


async def _step(turn: Turn, text: str) -> None:
    db, caller = turn.db, turn.caller
    if swapped := re.fullmatch(r"([a-z]+)\s+(\d+)(\s.*)?", text, re.IGNORECASE | re.DOTALL):  # "done 1" is "1 done".
        text = f"{swapped[2]} {swapped[1]}{swapped[3] or ''}"
    goal, rest = await _numbered(turn, text)
    verb, rest = split_word(rest)
    if verb.isdecimal() and rest:  # "1 2 done" is "1 done 2".
        which, (verb, rest) = verb, split_word(rest)
        rest = f"{which} {rest}".strip()
    which, words = split_word(rest)
    if verb in steps.VERBS:
        change = await steps.mark(
            db, caller, goal, steps.pick(goal, rest, finished=verb == "reopen"), steps.VERBS[verb]
        )
    elif verb == "add":
        change = await steps.add(db, caller, goal, rest)
    elif verb in ("rename", "note") and which.isdecimal():
        change = await (steps.rename if verb == "rename" else steps.note)(
            db, caller, goal, steps.pick(goal, which), words
        )
    elif verb in ("move", "reorder") and (place := re.fullmatch(r"(?:to\s+)?(\d{1,6})", words)):
        change = await steps.move(db, caller, goal, steps.pick(goal, which), int(place[1]))
    else:
        raise Refusal(_USAGE)
    turn.reply(messages.changed(change, caller))


async def _set_status(status: GoalStatus, turn: Turn, which: str) -> None:
    goal = await service.find(turn.db, turn.caller, which)
    turn.reply(messages.changed(await service.set_status(turn.db, turn.caller, goal, status), turn.caller))


async def _replan(turn: Turn, text: str) -> None:
    goal, rest = await _numbered(turn, text)
    deadline = service.deadline_from(re.sub(r"^(to|for|until)\s+", "", rest), turn.speaker)
    turn.reply(messages.changed(await service.replan(turn.db, turn.caller, goal, deadline), turn.caller))


async def _smaller(turn: Turn, which: str) -> None:
    goal = await service.find(turn.db, turn.caller, which)
    async with turn.planning() as planner:
        turn.reply(messages.changed(await steps.make_smaller(turn.db, turn.caller, planner, goal), turn.caller))


async def _priority(turn: Turn, text: str) -> None:
    goal, rest = await _numbered(turn, text)
    priority = int(rest) if rest.isdecimal() and len(rest) < 4 else 0
    turn.reply(messages.changed(await service.set_priority(turn.db, turn.caller, goal, priority), turn.caller))


async def _rename(turn: Turn, text: str) -> None:
    goal, rest = await _numbered(turn, text)
    turn.reply(messages.changed(await service.rename(turn.db, turn.caller, goal, rest), turn.caller))


async def _research(turn: Turn, which: str) -> None:
    if which.casefold() in ("on", "off"):
        turn.user = await preferences.change(turn.db, turn.user, "research", which, turn.caller)
        turn.reply(f"Research is {which.casefold()}.")
        return
    goal = await service.find(turn.db, turn.caller, which)
    if not turn.user.preferences.research:
        raise Refusal(TURNED_OFF)
    await research.enqueue(turn.db, goal, "request", turn.channel)
    turn.reply(f"Looking things up for “{goal.title}”. I'll tell you what I find.")


async def _today(turn: Turn, _: str) -> None:
    weather = None
    if turn.context.geo and await position.last(turn.db, turn.caller):
        async with turn.waiting():
            weather = await brief.weather_today(turn.db, turn.context.geo, turn.caller)
    message = await brief.compose(turn.db, turn.caller, weather) or say(
        "Nothing is due today, and no goal has an open step."
    )
    if turn.user.preferences.brief is None:
        message = replace(message, text=compose(message.text, "\n\nTo get this every day: /settings brief 08:00"))
    turn.reply(message)


_VERBS: dict[str, Callable[[Turn, str], Awaitable[None]]] = {
    "add": _add,
    "list": _list,
    "show": _show,
    "step": _step,
    "replan": _replan,
    "re-plan": _replan,
    "smaller": _smaller,
    "priority": _priority,
    "rename": _rename,
    "research": _research,
    "pause": partial(_set_status, "paused"),
    "resume": partial(_set_status, "active"),
    "complete": partial(_set_status, "done"),
    "done": partial(_set_status, "done"),
    "fail": partial(_set_status, "failed"),
    "archive": partial(_set_status, "archived"),
}

COMMANDS = (
    Command("goal", "plan a goal: /goal add Run a half marathon by May", _goal),
    Command("goals", "your goals, with progress and next steps", _list),
    Command("today", "today's reminders and next steps", _today),
)
