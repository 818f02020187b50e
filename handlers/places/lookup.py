"""/weather, /near and /where. Each answers for the likeliest place, and offers the others as buttons."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from actions import maps
from actions.action import Result
from actions.weather import read_weather_query, report_weather, weather_query
from core.errors import Refusal
from core.message import Text, compose, say
from core.place import Place
from geo.maps.types import OSM_CREDIT, MapError
from geo.place_resolver import PlaceNotFound, is_clear
from geo.trips import messages
from handlers.places import disambiguate
from handlers.places.disambiguate import PlaceChoice
from handlers.turn import Command, Turn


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
        raise Refusal("What shall I look for? Try: /near pharmacy, or /near cafe near the station")
    what, centre, *_ = *re.split(r"(?i)\s+(?:near|at|in|around|by|close to)\s+", argument, maxsplit=1), "here"
    what = re.sub(r"(?i)^(?:an?|the|some)\s+(?:nearest\s+|closest\s+)?", "", what)
    result = await maps.find_nearby(turn, what, chosen or centre, what.split() if "=" in what else ())
    await _reply_offering_others(turn, result, PlaceChoice("near", argument, tuple(result.value.centres)), centre)


async def _reply_offering_others(turn: Turn, result: Result[Any], choice: PlaceChoice, words: str) -> None:
    others = () if is_clear(words, choice.places) else choice.places[1:]
    turn.reply(say(result.receipt.text, buttons=await disambiguate.buttons(turn, replace(choice, places=others))))


async def where(turn: Turn, argument: str) -> None:
    if argument and argument.casefold().strip(" ?") != "am i":
        return turn.reply(await maps.find_place(turn, re.sub(r"(?i)^is\s+", "", argument).strip(" ?")))
    text = Text((last := await maps.last_position(turn)).text)
    if last.value:
        with suppress(MapError, PlaceNotFound):
            address = (await maps.find_address(turn, last.value.point)).value
            text = compose(f"📍 Near {address.label}.\n", text, messages.credit_line([OSM_CREDIT]))
    turn.reply(text)


COMMANDS = (
    Command("weather", "here, or elsewhere: /weather Oslo tomorrow", weather, needs_geo=True),
    Command("near", "what is around: /near pharmacy", near, needs_geo=True),
    Command("where", "your last position", where, needs_geo=True),
)
