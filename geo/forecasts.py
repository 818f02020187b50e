"""A day's weather in a line, and the advice that follows from its figures."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from core import formatting
from core.i18n import _, number, pgettext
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
    low, high = number(round(found.low)), number(round(found.high))
    parts = [_("{low} to {high} °C", low=low, high=high) if low != high else f"{high} °C"]
    if found.condition:
        parts.append(_(found.condition))
    if found.rain_from:
        since = formatting.time_of_day(max(found.rain_from, start).astimezone(caller.zone), caller)
        # Translators: Rain or snow begins then. One of a forecast's parts, which commas join.
        parts.append(_("wet from {time}", time=since))
    if found.wind_kmh >= STRONG_WIND_KMH:
        parts.append(_("wind up to {speed} km/h", speed=number(found.wind_kmh)))
    return f"{'🌨' if found.snow else '🌧' if found.rain_from else '🌤'} {', '.join(parts)}"


def advice(days: Sequence[DayWeather]) -> str:
    """Return one sentence on what to take and what not, which names any snow, frost or strong wind."""
    low, uv = min(each.low for each in days), [each.uv_index for each in days if each.uv_index is not None]
    expected = {
        pgettext("after “Expect”", "snow"): any(each.snow for each in days),
        pgettext("after “Expect”", "frost"): low <= 0,
        pgettext("after “Expect”", "strong wind"): any(each.wind_kmh >= STRONG_WIND_KMH for each in days),
    }
    needed, needless = list[str](), list[str]()
    if low < _WARM_COAT_BELOW:
        needed.append(pgettext("after “take”", "a warm coat"))
    elif low < _COAT_BELOW:
        needed.append(pgettext("after “take”", "a coat"))
    else:
        needless.append(pgettext("after “you won't need”", "a coat"))
    if any(each.rain for each in days):
        needed.append(pgettext("after “take”", "an umbrella"))
    else:
        needless.append(pgettext("after “you won't need”", "an umbrella"))
    if uv and max(uv) >= _SUNSCREEN_FROM_UV:
        needed.append(pgettext("after “take”", "sunscreen"))
    elif uv:  # Some forecast models give no UV index.
        needless.append(pgettext("after “you won't need”", "sunscreen"))
    hazards = formatting.listed(name for name, found in expected.items() if found)
    take, leave = formatting.listed(needed), formatting.listed(needless, "or")
    if hazards and take:
        # Translators: {hazards} lists snow, frost or strong wind, and {items} a coat, an umbrella or sunscreen.
        return _("Expect {hazards}, so take {items}.", hazards=hazards, items=take)
    if hazards:
        return _("Expect {hazards}, but you won't need {items}.", hazards=hazards, items=leave)
    if take and leave:
        return _("Take {items}, but you won't need {others}.", items=take, others=leave)
    # Translators: {items} lists a coat, an umbrella or sunscreen.
    return _("Take {items}.", items=take) if take else _("You won't need {items}.", items=leave)


def reaches(caller: Caller, moment: datetime) -> bool:
    """Whether the forecast reaches as far as a moment."""
    return moment < forecast_end(caller.now)


def last_day(caller: Caller) -> date:
    """Return the last of the user's days that the forecast covers whole."""
    return (forecast_end(caller.now) - timedelta(seconds=1)).astimezone(caller.zone).date() - _DAY
