"""/weather, /near and /where. Each answers for the likeliest place, and offers the others as buttons."""

import re
from contextlib import suppress

from actions.weather import report
from core import formatting
from core.errors import Refusal
from core.message import Button, compose, joined, link, say
from core.place import Place
from geo import position, surroundings
from geo.maps.links import maps_link
from geo.maps.types import OSM_CREDIT, MapError
from geo.trips import messages
from handlers.places import disambiguate
from handlers.turn import Command, Turn

_ASKS_WEATHER = re.compile(
    r"\s*(?:(?:what|how)(?:['’]?s| is| will)\s+)?(?:(?:the|today['’]s)\s+)?(?:weather(?:\s+forecast)?|forecast)"
    r"(?:\s+(?:be|like|looking|going to be|please))*"
    r"(?P<rest>(?:\s+(?:in|at|for|on|this|here|now|today|tonight|tomorrow)\b[^?!.\n]*)?)[\s?!.]*",
    re.IGNORECASE,
)


async def try_question(turn: Turn, text: str) -> bool:
    if turn.context.geo and text.casefold().strip(" ?") == "where am i":
        await _where(turn, "")
        return True
    if found := _ASKS_WEATHER.fullmatch(text) if turn.context.geo and len(text) < 200 else None:
        await weather(turn, found["rest"].strip())
    return found is not None


async def weather(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    geo = disambiguate.require_geo(turn)
    async with turn.waiting():
        found = await report(geo, turn.caller, argument, chosen)
    turn.reply(say(found.text, buttons=await _others(turn, "weather", argument, found.words, found.candidates)))


async def near(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    geo = disambiguate.require_geo(turn)
    if not argument:
        raise Refusal("What shall I look for? Try: /near pharmacy, or /near cafe near the station")
    what, where, *_ = *re.split(r"(?i)\s+(?:near|at|in|around|by|close to)\s+", argument, maxsplit=1), "here"
    what = re.sub(r"(?i)^(?:an?|the|some)\s+(?:nearest\s+|closest\s+)?", "", what)
    async with turn.waiting():
        centres = [chosen] if chosen else await geo.resolver.candidates(turn.caller, where)
        found, metres = await surroundings.around(geo.maps, centres[0], what, what.split() if "=" in what else ())
    lines = [
        compose(
            "• ",
            link(each.place.name, maps_link(each.place.point)),
            f", {formatting.distance(each.metres)} {each.bearing}",
        )
        for each in found
    ]
    heading = f"Near {centres[0].label}:"
    if not found:
        heading = f"The map has no “{what[:60]}” within {formatting.distance(metres)} of {centres[0].name}."
    others = await _others(turn, "near", argument, where, centres)
    turn.reply(say(joined("\n", [heading, *lines]), messages.credit_line([OSM_CREDIT]), buttons=others))


async def _others(turn: Turn, command: str, argument: str, words: str, found: list[Place]) -> list[list[Button]]:
    others = () if disambiguate.is_clear(words, found) else tuple(found[1:])
    return await disambiguate.buttons(turn, disambiguate.PlaceChoice(command, argument, others))


async def _where(turn: Turn, argument: str) -> None:
    geo, caller = disambiguate.require_geo(turn), turn.caller
    if argument and argument.casefold().strip(" ?") != "am i":
        async with turn.waiting():
            found = await geo.resolver.candidates(caller, re.sub(r"(?i)^is\s+", "", argument).strip(" ?"))
        lines = [
            compose(link(place.label, maps_link(place.point)), f" ({place.kind}): {place.point}") for place in found
        ]
        return turn.reply(say(joined("\n", lines), messages.credit_line([OSM_CREDIT])))
    text, address = await surroundings.last_seen(turn.db, caller), None
    if last := await position.last(turn.db, caller):
        async with turn.waiting():
            with suppress(MapError):
                address = await geo.maps.reverse(caller.user_id, last.point)
    turn.reply(compose(f"📍 Near {address.label}.\n{text}", messages.credit_line([OSM_CREDIT])) if address else text)


COMMANDS = (
    Command("weather", "here, or elsewhere: /weather Oslo tomorrow", weather, needs_geo=True),
    Command("near", "what is around: /near pharmacy", near, needs_geo=True),
    Command("where", "your last position", _where, needs_geo=True),
)
