"""/go."""

import re

from actions import trips
from core.errors import Refusal
from core.i18n import _, lazy, lazy_pgettext
from core.place import MODE_LABELS, Place, TravelMode
from core.synonyms import splits
from geo import position
from geo.place_resolver import MAX_NAME_LENGTH, SeveralPlaces
from geo.trips import messages
from handlers.places import disambiguate
from handlers.turn import ButtonHandler, Command, Turn
from language.when.arrival import split_arrival
from language.when.local_words import english_ending

_NO_TIMETABLES = lazy("I know no timetables. I can plan a trip on foot, by bike or by car.")
# Translators: Never shown. List with commas what is typed for going by bus, train, tram, metro or public transport.
_BY_TRANSIT = lazy_pgettext("way to travel", "by public transport")
# Translators: Never shown. List with commas what may stand for "by" in “/go the station by 15:30”.
_BY_TIME = lazy_pgettext("typed in /go", "by")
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
        raise Refusal(_("Where to? Try: /go the central station by 15:30, or add “on foot”, “by bike” or “by car”."))
    _refuse_transit(argument)
    words, mode = _split_mode(_ASIDES.sub("", argument))
    words, arrive_by = split_arrival(_with_english_time(words), turn.speaker)
    try:
        turn.reply(await trips.plan_trip(turn, words, mode, arrive_by, chosen))
    except SeveralPlaces as several:
        await disambiguate.ask(turn, disambiguate.PlaceChoice("go", argument, several.places))


def mode_in(request: str) -> TravelMode | None:
    """Return the way of travelling that a request names anywhere. Refuse public transport."""
    _refuse_transit(request)
    patterns = {mode: pattern.replace("$", "") for mode, pattern in _MODES.items()}
    return next(
        (mode for mode, each in patterns.items() if re.search(rf"\b(?:{each})\b", request, re.IGNORECASE)), None
    )


def _refuse_transit(text: str) -> None:
    if _TRANSIT.search(text) or any(before for before, _after in splits(_BY_TRANSIT, text)):
        raise Refusal(_(_NO_TIMETABLES))


def _with_english_time(text: str) -> str:
    """Turn "estación a las 15:30" into "estación by 15:30", which the time grammar reads."""
    place, arrival = english_ending(text, ("at", "by", "in", "on", "today", "tomorrow", "until"))
    if place and arrival:
        return f"{place} {arrival.replace('until', 'by')}"
    timed = (f"{place} by {time}" for place, time in splits(_BY_TIME, text) if re.fullmatch(r"\d\d?([:.]\d\d)?", time))
    return next(timed, text)


def _split_mode(text: str) -> tuple[str, TravelMode | None]:
    for mode, label in MODE_LABELS.items():
        for before, after in splits(label, text):
            if before or after:
                return f"{before} {after}".strip(), mode
    for mode, pattern in _MODES.items():
        if found := re.search(rf"[\s,]+(?:{pattern})\b", text, re.IGNORECASE):
            return text[: found.start()] + text[found.end() :], mode
    return text, None


async def _stop(turn: Turn, trip_id: int) -> None:
    turn.reply(await trips.stop_trips(turn, [trip_id]))


COMMANDS = (Command("go", lazy("a briefing for a trip: /go the station by 15:30"), go, needs_geo=True),)
BUTTONS: dict[str, ButtonHandler] = {"trip_stop": _stop}
