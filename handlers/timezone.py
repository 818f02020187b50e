"""Asks for a user's time zone, and sets it. A request that needs the zone waits in the inbox until then."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from zoneinfo import ZoneInfo

from actions.timezone import ZONE_QUESTION, NoGeocoder, find_town, set_timezone, unknown_zone, zone_in_use
from core import formatting
from core.errors import Gone, Refusal
from core.i18n import _, lazy
from core.message import Button, Message, Text, button, clip, compose, say
from core.zones import zone_label, zone_showing
from geo.maps.types import OSM_CREDIT
from geo.timezones import TownMatch
from geo.trips.messages import credit_line
from handlers.turn import ButtonHandler, Command, Turn
from language.answers import is_everyday_words, may_name_a_town
from language.en.zones import town_in, zone_in
from language.intents import Intent
from language.when.hours import clocks_in
from storage import questions

_ANSWER_WITHIN = timedelta(minutes=15)
_WHICH_TOWN = "town"  # A question whose detail is the zones on its buttons.
_THE_TIME = "clock"  # The detail of a zone question that asks what time it is.
_MAX_CLOCK_WORDS = 6
_BUTTONS_LAST = timedelta(days=1)


async def ask_or_confirm(turn: Turn) -> None:
    """Ask for the zone, or say which one is in use."""
    if turn.caller.zone_known:
        await questions.ask(turn.db, turn.user.id, ZONE_QUESTION, "", turn.now)
        turn.reply(zone_in_use(turn.caller) + " " + _("If that is wrong, tell me your city."))
    else:
        await _ask(turn, _("First, where are you? I need your time zone."))


async def ask_once(turn: Turn) -> None:
    if not turn.caller.zone_known and not await questions.latest(turn.db, turn.user.id, ZONE_QUESTION):
        await _ask(turn, _("Where are you, by the way? With your time zone I can use your local time."))


async def ask_and_hold(turn: Turn) -> None:
    await _ask(turn, _("I'll do that as soon as I know your time zone."))


async def is_wanted(turn: Turn) -> bool:
    """Whether the zone is unknown, or has just been asked for."""
    if not turn.caller.zone_known:
        return True
    question = await questions.latest(turn.db, turn.user.id, ZONE_QUESTION)
    return question is not None and turn.sent_at < question.at + _ANSWER_WITHIN


async def ask_again(turn: Turn, text: str) -> None:
    """Answer a message that was not understood by asking for the zone, which is still unknown."""
    asked = await questions.latest(turn.db, turn.user.id, ZONE_QUESTION)
    a_place = asked and len(town_in(text).split()) <= 4 and "?" not in text
    await (
        _ask_the_time(turn, unknown_zone(text))
        if a_place
        else _ask(turn, _("First, where are you? I need your time zone."))
    )


async def change(turn: Turn, zone: str, preface: str = "", credit: Text | str = "") -> None:
    first_time = not turn.caller.zone_known
    result = await set_timezone(turn, zone, channel=turn.channel)
    prompt = " " + _("What shall I remind you of?") if first_time and not (result.value or preface) else ""
    turn.reply(Message(compose(preface, result.text, prompt, credit), location_key="hide"))


async def move_to(turn: Turn, words: str, *, exactly: bool = False) -> None:
    """Set the zone that some words name, or ask which town they mean. `exactly` always asks."""
    if zone := zone_in(words):
        return await _use(turn, zone)
    try:
        match = await find_town(turn, words, exactly=exactly)
    except NoGeocoder as down:
        return await _ask_the_time(turn, down.problem)
    if not match.towns:
        return await _ask_the_time(turn, unknown_zone(words))
    await _use_or_ask(turn, match)


async def take_town(turn: Turn, text: str, intents: Sequence[Intent]) -> bool:
    """Take a message for the town that was asked for, if the map has such a one. Return whether it was."""
    question = await questions.latest(turn.db, turn.user.id, ZONE_QUESTION) if may_name_a_town(text, intents) else None
    if question is None or (turn.caller.zone_known and turn.sent_at > question.at + _ANSWER_WITHIN):
        return False
    try:
        match = await find_town(turn, text, exactly="," not in text and is_everyday_words(town_in(text)))
    except Refusal:  # The geocoder is down, and this may have been no town at all.
        return False
    if match.towns:
        await _use_or_ask(turn, match)
    return bool(match.towns)


async def take_clock(turn: Turn, text: str) -> bool:
    """Take a message for the time that the user's clock shows, if that was asked for. Return whether it was."""
    if len(text.split()) > _MAX_CLOCK_WORDS or not (clocks := clocks_in(text)):
        return False
    question = await questions.latest(turn.db, turn.user.id, ZONE_QUESTION)
    if question is None or question.detail != _THE_TIME or turn.sent_at > question.at + _ANSWER_WITHIN:
        return False
    if not (zones := [zone for clock in clocks if (zone := zone_showing(clock, turn.sent_at))]):
        return False
    if len(zones) > 1:  # "3:15" may be in the afternoon.
        choices = await _zone_buttons(turn, [(zone_label(each), each) for each in zones])
        turn.reply(say(_("Which of these is the time where you are?"), buttons=choices))
    else:
        await _use(turn, zones[0])
    return True


async def _zone_buttons(turn: Turn, choices: Sequence[tuple[str, str]]) -> list[list[Button]]:
    """Return a button for each label and zone, with the time there."""
    zones = " ".join(zone for _label, zone in choices)
    question_id = await questions.ask(turn.db, turn.user.id, _WHICH_TOWN, zones, turn.now)
    rows = []
    for index, (label, zone) in enumerate(choices):
        clock = formatting.time_of_day(turn.now.astimezone(ZoneInfo(zone)), turn.caller)
        rows.append([button(f"{clip(label, 50)} ({clock})", "zone_pick", question_id, index)])
    return rows


async def _use_or_ask(turn: Turn, match: TownMatch) -> None:
    credit, best = credit_line([OSM_CREDIT]), match.towns[0]
    if match.sure:
        return await _use(turn, best.zone, _("I found {place} on the map.", place=best.place.label) + " ", credit)
    rows = await _zone_buttons(turn, [(each.place.label, each.zone) for each in match.towns])
    question = _("Which one are you in?") if len(rows) > 1 else _("Do you mean {place}?", place=best.place.label)
    advice = _("If I have the wrong place, send /timezone and the nearest big city.")
    turn.reply(say(f"{question} {advice}", credit, buttons=rows))


async def _use(turn: Turn, zone: str, preface: str = "", credit: Text | str = "") -> None:
    if await is_wanted(turn):
        await change(turn, zone, preface, credit)
    elif zone == turn.caller.zone.key:
        turn.reply(compose(preface, zone_in_use(turn.caller), credit))
    else:
        result = await set_timezone(turn, zone, channel=turn.channel)
        turn.reply(replace(result, receipt=replace(result.receipt, text=compose(preface, result.receipt.text, credit))))


async def _pick(turn: Turn, question_id: int, index: int) -> None:
    question = await questions.get(turn.db, turn.user.id, _WHICH_TOWN, question_id)
    if question is None or turn.now > question.at + _BUTTONS_LAST or index >= len(zones := question.detail.split()):
        raise Gone
    await questions.close(turn.db, question_id)
    await _use(turn, zones[index])


async def _command(turn: Turn, argument: str) -> None:
    if argument and turn.caller.zone_known and (zone := zone_in(argument)):
        return turn.reply(await set_timezone(turn, zone, channel=turn.channel))
    if argument:
        return await move_to(turn, argument)
    await _ask(
        turn,
        zone_in_use(turn.caller) + " " + _("Somewhere else now?") if turn.caller.zone_known else _("Where are you?"),
    )


async def _ask(turn: Turn, opening: str) -> None:
    await questions.ask(turn.db, turn.user.id, ZONE_QUESTION, "", turn.now)
    if turn.can_locate:
        how = _("Tell me the nearest big city or a zone such as Europe/Berlin, or share your location.")
    else:
        how = _("Tell me the nearest big city or a zone such as Europe/Berlin.")
    text = Text(f"{opening} {how}")
    turn.reply(Message(text, location_key="show" if turn.can_locate else None))


async def _ask_the_time(turn: Turn, problem: str) -> None:
    await questions.ask(turn.db, turn.user.id, ZONE_QUESTION, _THE_TIME, turn.now)
    question = _("What time is it there now? Or tell me the nearest big city, or a zone such as Europe/Berlin.")
    turn.reply(Message(Text(f"{problem} {question}"), location_key="show" if turn.can_locate else None))


COMMANDS = (Command("timezone", lazy("see or change your time zone"), _command),)
BUTTONS: dict[str, ButtonHandler] = {"zone_pick": _pick}
