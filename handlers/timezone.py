"""Settles a user's time zone. A request that needs it waits in the inbox until then."""

import re
from dataclasses import replace
from datetime import timedelta

from agenda import brief_schedule
from agenda.reminders import service
from core import formatting
from core.errors import Refusal
from core.message import Message, Text, clip
from core.zones import find_zone, zone_label
from handlers.turn import Command, Turn
from storage import inbox, questions, reminders, scheduled_jobs, users

_QUESTION = "zone"
_ANSWER_WITHIN = timedelta(minutes=15)
_PREAMBLE = re.compile(r"^\s*(?:(?:i['’]?m|i am|i live|we['’]?re|it['’]?s)\s+)?(?:(?:in|near)\s+)?|\s+time\W*$", re.I)


async def ask_or_confirm(turn: Turn) -> None:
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
    zone = _find(text) if len(text) <= 80 and await is_wanted(turn) else None
    if zone:
        await change(turn, zone)
    return zone is not None


async def try_ask_again(turn: Turn, text: str) -> bool:
    """Nothing else made sense of the message. While the zone is unknown, ask for that."""
    if turn.caller.zone_known:
        return False
    asked = await questions.latest(turn.db, turn.user.id, _QUESTION)
    a_place = asked and len(text.split()) <= 4 and "?" not in text
    await _ask(turn, _unknown(text) if a_place else "First, where are you? I need your time zone.")
    return True


async def change(turn: Turn, zone: str, preface: str = "") -> None:
    before = turn.caller
    await users.set_zone(turn.db, turn.user.id, zone)
    await questions.close_all(turn.db, turn.user.id, _QUESTION)
    turn.user = replace(turn.user, zone=zone)
    await brief_schedule.schedule(turn.db, turn.caller)
    await scheduled_jobs.no_later_than(turn.db, turn.user.id, "calendars", turn.now)
    waiting = await inbox.release(turn.db, turn.user.id, turn.channel)
    if before.zone_known:
        rest = await _carry_reminders(turn) if before.zone.key != zone else ""
    else:
        rest = "" if waiting or preface else " What shall I remind you of?"
    turn.reply(Message(Text(f"{preface}{_in_use(turn)}{rest}"), location_key="hide"))


async def _carry_reminders(turn: Turn) -> str:
    """Move the repeats to the new zone, and say what happened to each kind of reminder."""
    moved = await service.follow_to_zone(turn.db, turn.caller)
    others = await reminders.count_pending(turn.db, turn.user.id) - len(moved)
    sentences = []
    if moved:
        soonest = min(moved, key=lambda each: each.due_at)
        due = (
            "has gone by here, so it comes now"
            if soonest.due_at <= turn.now
            else f"is next due {formatting.brief_moment(soonest.due_at, turn.caller)}"
        )
        sentences.append(
            f"Repeats keep their clock time here, so I moved {formatting.count(len(moved), 'repeating reminder')}: "
            f"“{clip(soonest.text, 60)}” {due}."
        )
    if others:
        sentences.append(
            f"{formatting.count(others, 'other reminder' if moved else 'reminder')} will come at the same instant as "
            "before, so the clock may show another time. /reminders has the new times."
        )
    return "".join(f" {sentence}" for sentence in sentences)


async def _command(turn: Turn, argument: str) -> None:
    if not argument:
        await _ask(turn, f"{_in_use(turn)} Somewhere else now?" if turn.caller.zone_known else "Where are you?")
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
