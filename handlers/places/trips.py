"""/go, and "I'm heading to X" where there is no model to compose the tools."""

import asyncio
import re
from dataclasses import replace

from core.errors import Refusal
from core.place import Place, TravelMode
from geo import position, routing
from geo.place_resolver import MAX_NAME_LENGTH
from geo.trips import briefing, messages
from handlers.places import disambiguate
from handlers.turn import ButtonHandler, Command, Turn
from language.when.arrival import split_arrival
from storage import trips
from storage.trips import Trip

_USAGE = "Where to? Try: /go the central station by 15:30, or add “on foot”, “by bike” or “by car”."
_THERE_METRES = 75
_MODES: dict[TravelMode, str] = {
    "walk": r"on foot|by foot|walking|(?-i:walk)$",
    "bike": r"by (?:bike|bicycle)|on (?:my|the) bike|cycling|biking|(?-i:bike)$",
    "drive": r"by (?:car|taxi)|driving|(?-i:drive)$",
}
_TRANSIT = re.compile(r"\sby (?:bus|train|tram|metro|tube|subway|public transport)\b", re.IGNORECASE)
_ASIDES = re.compile(
    r"^to\s+|\s+with\s+(?:my |the )?\w+|[,.;]?\s+(?:and |but )?(?:(?:i|we) )?"
    r"(?:(?:need|have|want|got) to|must|should) (?:be there|get there|arrive)",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"\s*(?:(?:i|we)(?:['’]?m| am|['’]re| are)\s+)?"
    r"(?P<how>heading|headed|off|on (?:my|our|the) way|driving|walking|cycling|biking)\s+"
    r"(?:over\s+|back\s+)?(?:to\s+|for\s+|(?=home\b))(?P<where>[^?\n]+?)(?:\s+now)?[\s.!]*",
    re.IGNORECASE,
)


async def try_heading(turn: Turn, text: str) -> bool:
    found = _HEADING.fullmatch(text) if turn.context.geo and len(text) < MAX_NAME_LENGTH else None
    if found is None or found["where"].casefold() in ("bed", "sleep"):
        return False
    await go(turn, found["where"] + f" {found['how']}" * found["how"].lower().endswith(("ving", "king", "ling")))
    return True


async def go(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    geo, caller = disambiguate.require_geo(turn), turn.caller
    if argument.casefold() in ("stop", "cancel", "off"):
        return turn.reply(messages.stopped(await geo.trips.stop(caller)))
    if not argument and (planned := await trips.list_trips(turn.db, turn.user.id)):
        sharing = await position.is_sharing(turn.db, caller)
        for each in planned:
            turn.reply(messages.begun(each, caller, sharing=sharing))
        return None
    if not argument or len(argument) > 2 * MAX_NAME_LENGTH:
        raise Refusal(_USAGE)
    if _TRANSIT.search(argument):
        raise Refusal("I know no timetables. I can plan a trip on foot, by bike or by car.")
    words, mode = _split_mode(_ASIDES.sub("", argument))
    words, arrive_by = split_arrival(words, turn.speaker)
    here = await position.current(turn.db, caller)
    async with turn.waiting():
        deadline = asyncio.get_running_loop().time() + briefing.SECONDS
        found = [chosen] if chosen else await _candidates(turn, words, deadline)
        if clear := disambiguate.is_clear(words, found):
            place = found[0]
            going = mode or routing.mode_for(geo.maps, here.point, place.point, turn.user.preferences.travel_mode)
            brief = briefing.Briefing(place, going, arrive_by)
            await briefing.look_up(geo.maps, brief, here.point, caller.now, deadline)
    if clear and arrive_by is None and here.point.metres_to(place.point) < _THERE_METRES:
        return turn.reply(f"You're already there: {place.label}.")
    if not clear:
        return await disambiguate.ask(turn, disambiguate.PlaceChoice("go", argument, tuple(found)))
    brief = replace(brief, personal=await briefing.personal_line(turn.db, caller, words, place))
    # A trip that is still to come may start from somewhere else, so the distance chooses its mode then.
    mode = (mode or turn.user.preferences.travel_mode) if arrive_by else going
    trip = await geo.trips.begin(caller, Trip(place, geo.trips.max_watch, mode, arrive_by), here.point, brief.way)
    turn.reply(messages.briefing(brief, trip, caller, sharing=here.sharing))


async def _candidates(turn: Turn, words: str, deadline: float) -> list[Place]:
    try:
        async with asyncio.timeout_at(deadline):
            return await disambiguate.require_geo(turn).resolver.candidates(turn.caller, words)
    except TimeoutError:
        raise Refusal("The geocoder took too long to find that place. Please try again.") from None


def _split_mode(text: str) -> tuple[str, TravelMode | None]:
    for mode, pattern in _MODES.items():
        if found := re.search(rf"[\s,]+(?:{pattern})\b", text, re.IGNORECASE):
            return text[: found.start()] + text[found.end() :], mode
    return text, None


async def _stop(turn: Turn, trip_id: int) -> None:
    ended = [trip for trip in await trips.list_trips(turn.db, turn.user.id) if trip.id == trip_id]
    if not ended:
        turn.toast = "That trip is over."
        return
    await trips.delete(turn.db, ended[0])
    turn.located = True
    turn.reply(messages.stopped(ended))


COMMANDS = (Command("go", "a briefing for a trip: /go the station by 15:30", go, needs_geo=True),)
BUTTONS: dict[str, ButtonHandler] = {"trip_stop": _stop}
