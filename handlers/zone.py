"""Settles a user's time zone. A request that needs it waits in the inbox until then."""

import re
from dataclasses import replace
from datetime import timedelta

from core.errors import Refusal
from core.message import Message, Text, clip
from core.zones import find_zone, zone_label
from handlers.turn import Command, Turn
from storage import inbox, questions, users

_QUESTION = "zone"
_ANSWER_WITHIN = timedelta(minutes=15)
_PREAMBLE = re.compile(
    r"^\s*(?:(?:i['’]?m|i am|i live|we['’]?re|it['’]?s)\s+)?(?:(?:in|near)\s+)?|\s+time\W*$", re.I
)


async def settle(turn: Turn) -> None:
    """Ask for the zone, or say which one is in use."""
    if turn.caller.zone_known:
        await questions.ask(turn.db, turn.user.id, _QUESTION, "", turn.now)
        turn.reply(f"{_in_use(turn)} If that is wrong, tell me your city.")
    else:
        await _ask(turn, "First, where are you? I need your time zone.")


async def ask_once(turn: Turn) -> None:
    if not turn.caller.zone_known and not await questions.latest(turn.db, turn.user.id, _QUESTION):
        await _ask(turn, "Where are you, by the way? With your time zone I can use your local time.")


async def ask_and_hold(turn: Turn) -> None:
    await _ask(turn, "I'll do that as soon as I know your time zone.")


async def is_wanted(turn: Turn) -> bool:
    if not turn.caller.zone_known:
        return True
    question = await questions.latest(turn.db, turn.user.id, _QUESTION)
    return question is not None and turn.sent_at < question.at + _ANSWER_WITHIN


async def try_answer(turn: Turn, text: str) -> bool:
    if len(text) > 80 or not await is_wanted(turn):
        return False
    if zone := _find(text):
        await change(turn, zone)
    elif not turn.caller.zone_known:
        asked = await questions.latest(turn.db, turn.user.id, _QUESTION)
        a_place = asked and len(text.split()) <= 4 and "?" not in text
        await _ask(turn, _unknown(text) if a_place else "First, where are you? I need your time zone.")
    else:
        return False
    return True


async def change(turn: Turn, zone: str, preface: str = "") -> None:
    first = not turn.caller.zone_known
    await users.set_zone(turn.db, turn.user.id, zone)
    await questions.close_all(turn.db, turn.user.id, _QUESTION)
    turn.user = replace(turn.user, zone=zone)
    waiting = await inbox.release(turn.db, turn.user.id, turn.channel)
    invitation = " What shall I remind you of?" if first and not waiting and not preface else ""
    turn.reply(Message(Text(f"{preface}{_in_use(turn)}{invitation}"), location_key="hide"))


async def _command(turn: Turn, argument: str) -> None:
    if not argument:
        await _ask(
            turn, f"{_in_use(turn)} Somewhere else now?" if turn.caller.zone_known else "Where are you?"
        )
    elif zone := _find(argument):
        await change(turn, zone)
    else:
        raise Refusal(f"{_unknown(argument)} Try the nearest big city, or a zone such as Europe/Berlin.")


async def _ask(turn: Turn, opening: str) -> None:
    await questions.ask(turn.db, turn.user.id, _QUESTION, "", turn.now)
    sharing = ", or share your location" if turn.can_locate else ""
    text = Text(f"{opening} Tell me the nearest big city or a zone such as Europe/Berlin{sharing}.")
    turn.reply(Message(text, location_key="show" if turn.can_locate else None))


def _find(text: str) -> str | None:
    return find_zone(text) or find_zone(_PREAMBLE.sub("", text))


def _unknown(text: str) -> str:
    return f"I can't find a time zone for “{clip(text.strip(), 80)}”."


def _in_use(turn: Turn) -> str:
    return f"Your time zone is {zone_label(turn.caller.zone.key)}, where it is {turn.caller.local:%H:%M}."


COMMANDS = (Command("timezone", "see or change your time zone", _command),)
