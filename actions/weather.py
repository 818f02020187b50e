"""Reports the weather."""

import re
from dataclasses import dataclass
from datetime import datetime, time

from actions.action import Result, action
from actions.context import ActionContext
from core import formatting
from core.message import Text, bold, compose, joined, say
from core.place import Place
from core.schedule import wall_time
from core.user import Caller
from geo import forecasts
from geo.maps.types import OSM_CREDIT, Weather
from geo.place_resolver import HERE
from geo.trips import messages
from language import when

_DAY_STARTS = time(6)
_NOW = re.compile(r"(?i)\b(?:right now|now|today|this morning|please)\b")


@dataclass(frozen=True)
class WeatherQuery:
    place: str
    at: datetime | None = None  # None is now.
    for_hour: bool = True
    for_day: bool = True


@dataclass(frozen=True)
class WeatherReport:
    places: list[Place]  # All that the words may mean. The report is for the first.
    weather: Weather | None  # At the hour that was asked for, if one was.


def read_weather_query(words: str, caller: Caller) -> WeatherQuery:
    """Split words such as "Oslo tomorrow" into a place and a time."""
    words = _NOW.sub("", words).strip(" ,?")
    reading = when.read(words, caller)
    place = re.sub(r"(?i)^(?:in|at|for)\b\s*", "", (reading.task if reading.schedule else words).strip())
    at, delay = reading.schedule.first if reading.schedule else None, reading.slots.delay
    return WeatherQuery(place, at, at is None or reading.slots.has_clock or bool(delay and not delay.length.dated))


@action(tool="geo_weather")
async def report_weather(ctx: ActionContext, query: WeatherQuery, chosen: Place | None = None) -> Result[WeatherReport]:
    geo, caller, at, weather = ctx.require_geo(), ctx.caller, query.at, None
    async with ctx.waiting():
        found = [chosen] if chosen else await geo.resolver.candidates(caller, query.place, roughly=True)
        place = found[0]
        lines: list[str | Text] = [compose("Weather at " if place.kind == HERE else "Weather for ", bold(place.label))]
        if query.for_hour:
            weather = await geo.maps.weather(place.point, at)
            moment = _capital(formatting.brief_moment(at, caller)) if at else "Now"
            lines.append(f"{moment}: {messages.forecast(weather)}")
        if query.for_day:
            day = (at or caller.now).astimezone(caller.zone).date()
            start = max(caller.now, wall_time(day, _DAY_STARTS, caller.zone))
            forecast = await forecasts.day(geo.maps, place, caller, start)
            lines.append(compose(f"{_capital(formatting.brief_day(start, caller))}: ", forecast))
    credits = messages.credit_line([OSM_CREDIT] if place.address else [])
    return Result(WeatherReport(found, weather), say(joined("\n", lines), credits))


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
