"""/go."""

import re

from actions import trips
from core.errors import Refusal
from core.i18n import lazy
from core.place import Place, TravelMode
from geo import position
from geo.place_resolver import MAX_NAME_LENGTH, SeveralPlaces
from geo.trips import messages
from handlers.places import disambiguate
from handlers.turn import ButtonHandler, Command, Turn
from language.when.arrival import split_arrival

_USAGE = "Where to? Try: /go the central station by 15:30, or add “on foot”, “by bike” or “by car”."
_NO_TIMETABLES = "I know no timetables. I can plan a trip on foot, by bike or by car."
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


async def go(turn: Turn, argument: str, chosen: Place | None = None) -> None:
    if argument.casefold() in ("stop", "cancel", "off"):
        return turn.reply(await trips.stop_trips(turn))
    if not argument and (planned := (await trips.list_trips(turn)).value):
        sharing = await position.is_sharing(turn.db, turn.caller)
        for each in planned:  # A message each, since their buttons have the same label.
            turn.reply(messages.trip_started(each, turn.caller, sharing=sharing))
        return None
    if not argument or len(argument) > 2 * MAX_NAME_LENGTH:
        raise Refusal(_USAGE)
    if _TRANSIT.search(argument):
        raise Refusal(_NO_TIMETABLES)
    words, mode = _split_mode(_ASIDES.sub("", argument))
    words, arrive_by = split_arrival(words, turn.speaker)
    try:
        turn.reply(await trips.plan_trip(turn, words, mode, arrive_by, chosen))
    except SeveralPlaces as several:
        await disambiguate.ask(turn, disambiguate.PlaceChoice("go", argument, several.places))


def mode_in(request: str) -> TravelMode | None:
    """Return the way of travelling that a request names anywhere. Refuse public transport."""
    if _TRANSIT.search(request):
        raise Refusal(_NO_TIMETABLES)
    patterns = {mode: pattern.replace("$", "") for mode, pattern in _MODES.items()}
    return next(
        (mode for mode, each in patterns.items() if re.search(rf"\b(?:{each})\b", request, re.IGNORECASE)), None
    )


def _split_mode(text: str) -> tuple[str, TravelMode | None]:
    for mode, pattern in _MODES.items():
        if found := re.search(rf"[\s,]+(?:{pattern})\b", text, re.IGNORECASE):
            return text[: found.start()] + text[found.end() :], mode
    return text, None


async def _stop(turn: Turn, trip_id: int) -> None:
    turn.reply(await trips.stop_trips(turn, [trip_id]))


COMMANDS = (Command("go", lazy("a briefing for a trip: /go the station by 15:30"), go, needs_geo=True),)
BUTTONS: dict[str, ButtonHandler] = {"trip_stop": _stop}
