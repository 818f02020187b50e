"""A day's weather in a line."""

from datetime import datetime, time, timedelta

from core import formatting
from core.message import Text, compose
from core.place import Place
from core.schedule import wall_time
from core.user import Caller
from geo.maps.client import MapClient
from geo.maps.types import WEATHER_CREDIT


async def day(maps: MapClient, place: Place, caller: Caller, start: datetime) -> Text:
    """Describe the weather from `start` to the end of its day, with the source's credit."""
    midnight = wall_time(start.astimezone(caller.zone).date() + timedelta(days=1), time(0), caller.zone)
    found = await maps.day(place.point, start, midnight)
    low, high = round(found.low), round(found.high)
    rain = ""
    if found.rain_from:
        rain = f", wet from {formatting.time_of_day(max(found.rain_from, start).astimezone(caller.zone), caller)}"
    degrees = f"{low} to {high}" if low != high else f"{high}"
    return compose(f"{'🌧' if rain else '🌤'} {degrees} °C, {found.condition}{rain} (", WEATHER_CREDIT, ")")
