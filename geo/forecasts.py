"""A day's weather in a line."""

from datetime import datetime, time, timedelta

from core.message import Text, compose
from core.place import Place
from core.schedule import wall
from core.user import Caller
from geo.maps.client import Atlas
from geo.maps.types import WEATHER_CREDIT


async def day(atlas: Atlas, place: Place, caller: Caller, start: datetime) -> Text:
    """From `start` to the end of its day, with the credit."""
    midnight = wall(start.astimezone(caller.zone).date() + timedelta(days=1), time(0), caller.zone)
    found = await atlas.day(place.point, start, midnight)
    low, high = round(found.low), round(found.high)
    rain = ""
    if found.rain_from:
        rain = f", wet from {max(found.rain_from, start).astimezone(caller.zone):%H:%M}"
    degrees = f"{low} to {high}" if low != high else f"{high}"
    return compose(f"{'🌧' if rain else '🌤'} {degrees} °C, {found.condition}{rain} (", WEATHER_CREDIT, ")")
