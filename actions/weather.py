"""Reports the weather at an hour, on a day or over several days."""

from dataclasses import dataclass
from datetime import date, time, timedelta

from actions.action import Result, action
from actions.context import ActionContext
from actions.weather_queries import WeatherQuery, read_weather_query, weather_query
from core import formatting
from core.errors import Refusal
from core.i18n import _, ngettext, pgettext
from core.message import Text, bold, compose, joined, say, styled
from core.place import Place
from core.schedule import wall_time
from core.user import Caller
from geo import forecasts
from geo.maps.client import MapClient
from geo.maps.types import OSM_CREDIT, WEATHER_CREDIT, DayWeather, Weather
from geo.place_resolver import HERE
from geo.trips import messages

__all__ = ["WeatherQuery", "WeatherReport", "read_weather_query", "report_weather", "weather_query"]

MAX_DAYS_SHOWN = 7
_DAY_STARTS = time(6)
_DAY = timedelta(days=1)
_MOMENT = timedelta(seconds=1)


@dataclass(frozen=True)
class WeatherReport:
    places: list[Place]  # All that the words may mean. The report is for the first.
    weather: Weather | None  # At the hour that was asked for, if one was.
    days: list[DayWeather]


@action(tool="geo_weather")
async def report_weather(ctx: ActionContext, query: WeatherQuery, chosen: Place | None = None) -> Result[WeatherReport]:
    """Report the forecast, and end with a sentence of advice. Refuse for the past, and beyond the forecast."""
    geo, caller, at, weather = ctx.require_geo(), ctx.caller, query.at, None
    _check_in_reach(query, caller)
    async with ctx.waiting():
        found = [chosen] if chosen else await geo.resolver.candidates(caller, query.place, roughly=True)
        place = found[0]
        lines: list[str | Text] = [_heading(place)]
        if query.for_hour:
            weather = await geo.maps.weather(place.point, at)
            moment = (
                formatting.capitalized(formatting.brief_moment(at, caller))
                if at
                else pgettext("heads a forecast", "Now")
            )
            lines.append(f"{moment}: {messages.forecast(weather)}")
        if query.for_day:
            day_lines, spans = await _days(geo.maps, place, query, caller)
            lines += day_lines
        else:
            spans = [await geo.maps.day(place.point, at or caller.now, (at or caller.now) + _MOMENT)]
    lines[-1] = compose(lines[-1], " (", WEATHER_CREDIT, ")")
    if query.last_day and query.last_day > _days_shown(query, caller)[-1]:
        if len(spans) == MAX_DAYS_SHOWN:
            lines.append(ngettext("I show {count} day at a time.", "I show {count} days at a time.", MAX_DAYS_SHOWN))
        else:
            lines.append(_("The forecast reaches no further."))
    credits = messages.credit_line([OSM_CREDIT] if place.address else [])
    return Result(WeatherReport(found, weather, spans), say(joined("\n", [*lines, forecasts.advice(spans)]), credits))


def _heading(place: Place) -> Text:
    if place.kind == HERE:
        # Translators: {place} is "your position".
        return styled("Weather at {place}", place=bold(place.label))
    return styled("Weather for {place}", place=bold(place.label))


def _check_in_reach(query: WeatherQuery, caller: Caller) -> None:
    if query.at is None:
        return
    day, last = query.at.astimezone(caller.zone).date(), forecasts.last_day(caller)
    end = query.until or (caller.midnight((query.last_day or day) + _DAY) if query.for_day else query.at)
    if end < caller.now or (query.for_day and end == caller.now):
        raise Refusal(_("That is in the past, and I only have the forecast."))
    if (day > last and query.for_day) or (not query.last_day and not forecasts.reaches(caller, end)):
        reach = formatting.day(caller.midnight(last), caller)
        raise Refusal(_("That is too far ahead: the forecast reaches only to {date}.", date=reach))


def _days_shown(query: WeatherQuery, caller: Caller) -> list[date]:
    first = max(query.at or caller.now, caller.now).astimezone(caller.zone).date()
    last = min(query.last_day or first, forecasts.last_day(caller))
    return [first + number * _DAY for number in range(min((last - first).days + 1, MAX_DAYS_SHOWN))]


async def _days(
    maps: MapClient, place: Place, query: WeatherQuery, caller: Caller
) -> tuple[list[str], list[DayWeather]]:
    """Return a line and the figures for each day that is asked for, or for one part of a day."""
    if query.at and query.until:
        spans = [(max(query.at, caller.now), query.until)]
    else:
        spans = [
            (max(caller.now, wall_time(day, _DAY_STARTS, caller.zone)), caller.midnight(day + _DAY))
            for day in _days_shown(query, caller)
        ]
    found, lines = await maps.days(place.point, spans), []
    for (start, end), each in zip(spans, found, strict=True):
        label = formatting.capitalized(formatting.brief_day(start, caller))
        if query.until:
            since, until = (formatting.time_of_day(edge.astimezone(caller.zone), caller) for edge in (start, end))
            # Translators: {start} and {end} are clock times.
            label = _("{date}, {start} to {end}", date=label, start=since, end=until)
        lines.append(f"{label}: {forecasts.describe(each, start, caller)}")
    return lines, found
