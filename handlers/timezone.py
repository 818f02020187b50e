"""Asks for a user's time zone, and sets it. A request that needs the zone waits in the inbox until then."""

from datetime import timedelta

from actions.timezone import ZONE_QUESTION, require_zone_in, set_timezone, unknown_zone, zone_in_use
from core.message import Message, Text
from handlers.turn import Command, Turn
from storage import questions

_ANSWER_WITHIN = timedelta(minutes=15)


async def ask_or_confirm(turn: Turn) -> None:
    """Ask for the zone, or say which one is in use."""
    if turn.caller.zone_known:
        await questions.ask(turn.db, turn.user.id, ZONE_QUESTION, "", turn.now)
        turn.reply(f"{zone_in_use(turn.caller)} If that is wrong, tell me your city.")
    else:
        await _ask(turn, "First, where are you? I need your time zone.")


async def ask_once(turn: Turn) -> None:
    if not turn.caller.zone_known and not await questions.latest(turn.db, turn.user.id, ZONE_QUESTION):
        await _ask(turn, "Where are you, by the way? With your time zone I can use your local time.")


async def ask_and_hold(turn: Turn) -> None:
    await _ask(turn, "I'll do that as soon as I know your time zone.")


async def is_wanted(turn: Turn) -> bool:
    """Whether the zone is unknown, or has just been asked for."""
    if not turn.caller.zone_known:
        return True
    question = await questions.latest(turn.db, turn.user.id, ZONE_QUESTION)
    return question is not None and turn.sent_at < question.at + _ANSWER_WITHIN


async def ask_again(turn: Turn, text: str) -> None:
    """Answer a message that was not understood by asking for the zone, which is still unknown."""
    asked = await questions.latest(turn.db, turn.user.id, ZONE_QUESTION)
    a_place = asked and len(text.split()) <= 4 and "?" not in text
    await _ask(turn, unknown_zone(text) if a_place else "First, where are you? I need your time zone.")


async def change(turn: Turn, zone: str, preface: str = "") -> None:
    first_time = not turn.caller.zone_known
    result = await set_timezone(turn, zone, channel=turn.channel)
    prompt = " What shall I remind you of?" if first_time and not (result.value or preface) else ""
    turn.reply(Message(Text(f"{preface}{result.text}{prompt}"), location_key="hide"))


async def _command(turn: Turn, argument: str) -> None:
    if argument and turn.caller.zone_known:
        return turn.reply(await set_timezone(turn, require_zone_in(argument), channel=turn.channel))
    if argument:
        return await change(turn, require_zone_in(argument))
    await _ask(turn, f"{zone_in_use(turn.caller)} Somewhere else now?" if turn.caller.zone_known else "Where are you?")


async def _ask(turn: Turn, opening: str) -> None:
    await questions.ask(turn.db, turn.user.id, ZONE_QUESTION, "", turn.now)
    sharing = ", or share your location" if turn.can_locate else ""
    text = Text(f"{opening} Tell me the nearest big city or a zone such as Europe/Berlin{sharing}.")
    turn.reply(Message(text, location_key="show" if turn.can_locate else None))


COMMANDS = (Command("timezone", "see or change your time zone", _command),)
