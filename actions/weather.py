"""A weather report for words such as "Oslo tomorrow", for /weather and routines alike."""

import re
from dataclasses import dataclass
from datetime import time

from core import formatting
from core.message import Text, bold, compose, joined
from core.place import Place
from core.schedule import wall_time
from core.user import Caller
from geo import forecasts
from geo.maps.types import OSM_CREDIT
from geo.place_resolver import HERE
from geo.services import GeoServices
from geo.trips import messages
from language import when

_DAY_STARTS = time(6)
_NOW = re.compile(r"(?i)\b(?:right now|now|today|this morning|please)\b")


@dataclass(frozen=True)
class Report:
    text: Text
    words: str  # Those that named the place.
    candidates: list[Place]  # The report is for the first.


async def report(geo: GeoServices, caller: Caller, argument: str, chosen: Place | None = None) -> Report:
    argument = _NOW.sub("", argument).strip(" ,?")
    reading = when.read(argument, caller)
    words = re.sub(r"(?i)^(?:in|at|for)\b\s*", "", (reading.task if reading.schedule else argument).strip())
    at = reading.schedule.first if reading.schedule else None
    found = [chosen] if chosen else await geo.resolver.candidates(caller, words, roughly=True)
    place, delay = found[0], reading.slots.delay
    lines: list[str | Text] = [compose("Weather at " if place.kind == HERE else "Weather for ", bold(place.label))]
    if at is None or reading.slots.has_clock or (delay and not delay.length.dated):
        moment = _capital(formatting.brief_moment(at, caller)) if at else "Now"
        lines.append(f"{moment}: {messages.forecast(await geo.maps.weather(place.point, at))}")
    start = max(caller.now, wall_time((at or caller.now).astimezone(caller.zone).date(), _DAY_STARTS, caller.zone))
    lines.append(
        compose(
            f"{_capital(formatting.brief_day(start, caller))}: ", await forecasts.day(geo.maps, place, caller, start)
        )
    )
    return Report(compose(joined("\n", lines), messages.credit_line([OSM_CREDIT] * bool(place.address))), words, found)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
