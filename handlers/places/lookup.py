"""/weather, /near and /where. Each answers for the likeliest place, and offers the others as buttons."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from actions import maps
from actions.action import Result
from actions.weather import read_weather_query, report_weather, weather_query
from core import synonyms
from core.errors import Refusal
from core.i18n import _, lazy, lazy_pgettext
from core.message import Button, Text, compose
from core.place import Place
from core.tool import Outcome
from geo.maps.tags import is_category
from geo.maps.types import OSM_CREDIT, MapError
from geo.place_resolver import PlaceNotFound, find_saved, is_clear
from geo.trips import messages
from handlers.places import disambiguate
from handlers.places.disambiguate import PlaceChoice
from handlers.turn import Command, Turn
from storage import places as saved

_BEFORE_CENTRE = re.compile(r"(?i)\s+(?:near|at|in|around|by|close to)\s+")
# Translators: Never shown. List with commas what may stand for the second "near" in “/near cafe near the station”.
_NEAR = lazy_pgettext("typed in /near", "near")


async def weather(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    result = await report_weather(turn, query := read_weather_query(argument, turn.caller), chosen)
    choice = PlaceChoice("weather", argument, tuple(result.value.places))
    await _reply_offering_others(turn, result, choice, query.place)


async def weather_at(turn: Turn, place: str, when_words: str) -> None:
    result = await report_weather(turn, query := weather_query(place, when_words, turn.speaker))
    choice = PlaceChoice("weather", f"{place} {when_words}", tuple(result.value.places))
    await _reply_offering_others(turn, result, choice, query.place)


async def near(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    if not argument:
        raise Refusal(_("What shall I look for? Try: /near pharmacy, or /near cafe near the station"))
    what, centre = _what_and_where(re.sub(r"(?i)\s+(?:nearby|close by)\W*$", "", argument))
    what = re.sub(r"(?i)^(?:an?|the|some)\s+(?:nearest\s+|closest\s+)?", "", what)
    result = await maps.find_nearby(turn, what, chosen or centre, what.split() if "=" in what else ())
    await _reply_with_nearby(turn, result, argument, centre)


def _what_and_where(argument: str) -> tuple[str, str]:
    """Split "cafe near the station" in two, but leave a known phrase such as "hole in the wall" whole."""
    if is_category(argument):
        return argument, "here"
    splits = [each for each in synonyms.splits(_NEAR, argument) if all(each)]
    splits += [(argument[: each.start()], argument[each.end() :]) for each in _BEFORE_CENTRE.finditer(argument)]
    return next((each for each in splits if is_category(each[0])), splits[0] if splits else (argument, "here"))


async def _reply_with_nearby(turn: Turn, result: Result[maps.Surroundings], argument: str, centre: str) -> None:
    pins = await _pin_buttons(turn, [each.place for each in result.value.found[1:]])
    await _reply_offering_others(turn, result, PlaceChoice("near", argument, tuple(result.value.centres)), centre, pins)


async def _reply_offering_others(
    turn: Turn, result: Result[Any], choice: PlaceChoice, words: str, pins: Sequence[Sequence[Button]] = ()
) -> None:
    others = () if is_clear(words, choice.places) else choice.places[1:]
    rows = [*pins, *await disambiguate.buttons(turn, replace(choice, places=others))]
    turn.reply(replace(result.receipt, buttons=tuple(map(tuple, rows))))


async def _pin_buttons(turn: Turn, places: Sequence[Place]) -> list[list[Button]]:
    return await disambiguate.buttons(turn, PlaceChoice(disambiguate.PIN, "", tuple(places))) if turn.can_locate else []


async def show_pin(turn: Turn, _argument: str, chosen: Place | None) -> None:
    assert chosen
    turn.require_geo()
    turn.keep_message = True
    turn.reply(maps.show_places([chosen]))


def pin_for(answer: str, outcomes: Sequence[Outcome]) -> Place | None:
    """Return the place that a model's answer names first, of those that its tools found last.

    If it names none, that is the best one, unless the model went on to other tools.
    """
    found = next((each.places for each in reversed(outcomes) if each.places), ())
    text = answer.casefold()
    if named := [each for each in found if each.name.casefold() in text]:
        return min(named, key=lambda each: text.index(each.name.casefold()))
    return found[0] if found and outcomes[-1].places else None


async def find_or_nearest(turn: Turn, words: str) -> None:
    """Show where a place is. Words such as "the toilet" mean the nearest, if there is one around."""
    if is_category(words) and not find_saved(await saved.saved_places(turn.db, turn.user.id), words):
        with suppress(MapError):
            if (result := await maps.find_nearby(turn, words, "here")).value.found:
                return await _reply_with_nearby(turn, result, words, "here")
    await find(turn, words)


async def find(turn: Turn, words: str) -> None:
    result = await maps.find_place(turn, words)
    turn.reply(replace(result.receipt, buttons=tuple(map(tuple, await _pin_buttons(turn, result.value[1:])))))


async def where(turn: Turn, argument: str) -> None:
    if argument and argument.casefold().strip(" ?") != "am i":
        return await find(turn, re.sub(r"(?i)^is\s+", "", argument).strip(" ?"))
    text = Text((last := await maps.last_position(turn)).text)
    if last.value:
        with suppress(MapError, PlaceNotFound):
            address = (await maps.find_address(turn, last.value.point)).value
            text = compose(
                "📍 ", _("Near {place}.", place=address.label), "\n", text, messages.credit_line([OSM_CREDIT])
            )
    turn.reply(text)


COMMANDS = (
    Command("weather", lazy("here, or elsewhere: /weather Oslo tomorrow"), weather, needs_geo=True),
    Command("near", lazy("what is around: /near pharmacy"), near, needs_geo=True),
    Command("where", lazy("your last position, or a place: /where Louvre"), where, needs_geo=True),
)
