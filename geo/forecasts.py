"""A day's weather in a line, and the advice that follows from its figures."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from core import formatting
from core.message import Text, compose
from core.place import Place
from core.user import Caller
from geo.maps.client import MapClient
from geo.maps.open_meteo import forecast_end
from geo.maps.types import WEATHER_CREDIT, DayWeather

STRONG_WIND_KMH = 39  # Force 6 on the Beaufort scale.
_COAT_BELOW = 15
_WARM_COAT_BELOW = 5
_SUNSCREEN_FROM_UV = 3
_DAY = timedelta(days=1)


async def day(maps: MapClient, place: Place, caller: Caller, start: datetime) -> Text:
    """Describe the weather from `start` to the end of its day, with the source's credit."""
    found = await maps.day(place.point, start, caller.midnight(start.astimezone(caller.zone).date() + _DAY))
    return compose(describe(found, start, caller), " (", WEATHER_CREDIT, ")")


def describe(found: DayWeather, start: datetime, caller: Caller) -> str:
    """Describe the weather of a day, or a part of one, that begins at `start`."""
    low, high = round(found.low), round(found.high)
    rain = ""
    if found.rain_from:
        rain = f", wet from {formatting.time_of_day(max(found.rain_from, start).astimezone(caller.zone), caller)}"
    wind = f", wind up to {found.wind_kmh:.0f} km/h" if found.wind_kmh >= STRONG_WIND_KMH else ""
    degrees = f"{low} to {high}" if low != high else f"{high}"
    return f"{'🌨' if found.snow else '🌧' if rain else '🌤'} {degrees} °C, {found.condition}{rain}{wind}"


def advice(days: Sequence[DayWeather]) -> str:
    """Return one sentence on what to take and what not, which names any snow, frost or strong wind."""
    low, uv = min(each.low for each in days), [each.uv_index for each in days if each.uv_index is not None]
    expected = {
        "snow": any(each.snow for each in days),
        "frost": low <= 0,
        "strong wind": any(each.wind_kmh >= STRONG_WIND_KMH for each in days),
    }
    needed = {
        "a warm coat" if low < _WARM_COAT_BELOW else "a coat": low < _COAT_BELOW,
        "an umbrella": any(each.rain for each in days),
        **({"sunscreen": max(uv) >= _SUNSCREEN_FROM_UV} if uv else {}),  # Some forecast models give no UV index.
    }
    hazards = _listed([name for name, found in expected.items() if found], "and")
    take = _listed([name for name, wanted in needed.items() if wanted], "and")
    leave = _listed([name for name, wanted in needed.items() if not wanted], "or")
    if hazards:
        return f"Expect {hazards}, so take {take}." if take else f"Expect {hazards}, but you won't need {leave}."
    if take:
        return f"Take {take}, but you won't need {leave}." if leave else f"Take {take}."
    return f"You won't need {leave}."


def reaches(caller: Caller, moment: datetime) -> bool:
    """Whether the forecast reaches as far as a moment."""
    return moment < forecast_end(caller.now)


def last_day(caller: Caller) -> date:
    """Return the last of the user's days that the forecast covers whole."""
    return (forecast_end(caller.now) - timedelta(seconds=1)).astimezone(caller.zone).date() - _DAY


def _listed(names: Sequence[str], word: str) -> str:
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)
