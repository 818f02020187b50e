"""Forecasts from Open-Meteo."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Annotated

from pydantic import Field

from core.i18n import _, lazy, lazy_pgettext, ngettext
from core.place import Point
from geo.maps.server import MapResponse, MapServer
from geo.maps.types import DayWeather, MapError, Weather

MAX_DAYS = 16
HOUR = timedelta(hours=1)

_NO_FORECAST = lazy("Open-Meteo has no forecast for that time.")
_CONDITIONS = {  # WMO codes, which rise with how bad the weather is.
    0: lazy_pgettext("weather", "clear"),
    1: lazy_pgettext("weather", "mainly clear"),
    2: lazy_pgettext("weather", "partly cloudy"),
    3: lazy_pgettext("weather", "overcast"),
    45: lazy_pgettext("weather", "fog"),
    48: lazy_pgettext("weather", "freezing fog"),
    51: lazy_pgettext("weather", "light drizzle"),
    53: lazy_pgettext("weather", "drizzle"),
    55: lazy_pgettext("weather", "heavy drizzle"),
    56: lazy_pgettext("weather", "freezing drizzle"),
    57: lazy_pgettext("weather", "freezing drizzle"),
    61: lazy_pgettext("weather", "light rain"),
    63: lazy_pgettext("weather", "rain"),
    65: lazy_pgettext("weather", "heavy rain"),
    66: lazy_pgettext("weather", "freezing rain"),
    67: lazy_pgettext("weather", "heavy freezing rain"),
    71: lazy_pgettext("weather", "light snow"),
    73: lazy_pgettext("weather", "snow"),
    75: lazy_pgettext("weather", "heavy snow"),
    77: lazy_pgettext("weather", "snow grains"),
    80: lazy_pgettext("weather", "light rain showers"),
    81: lazy_pgettext("weather", "rain showers"),
    82: lazy_pgettext("weather", "heavy rain showers"),
    85: lazy_pgettext("weather", "snow showers"),
    86: lazy_pgettext("weather", "heavy snow showers"),
    95: lazy_pgettext("weather", "thunderstorm"),
    96: lazy_pgettext("weather", "thunderstorm with hail"),
    99: lazy_pgettext("weather", "thunderstorm with hail"),
}
_FIRST_WET_CODE = 51  # From this code up, something is falling.
_SNOW_CODES = (71, 73, 75, 77, 85, 86)


class _Current(MapResponse):
    temperature_2m: float | None = None
    weather_code: int | None = None


class _Hourly(MapResponse):
    time: list[Annotated[int, Field(ge=0, lt=2**35)]]
    temperature_2m: list[float | None]
    weather_code: list[int | None]
    precipitation: list[float | None]
    precipitation_probability: list[float | None]
    wind_speed_10m: list[float | None] = Field(default_factory=list)
    uv_index: list[float | None] = Field(default_factory=list)


class _Answer(MapResponse):
    current: _Current = _Current()
    hourly: _Hourly


@dataclass(frozen=True)
class _Hour:
    """One hour of a forecast. Its rain is that of the hour which ends at `weather.at`."""

    weather: Weather
    code: int | None
    wind_kmh: float | None
    uv_index: float | None


@dataclass(frozen=True)
class Forecast:
    current: _Current
    hours: tuple[_Hour, ...]

    def now(self, now: datetime) -> Weather:
        weather, (celsius, code) = self.at(now), (self.current.temperature_2m, self.current.weather_code)
        if celsius is None or code is None:
            return weather
        return replace(weather, celsius=celsius, condition=_CONDITIONS.get(code), falling=code >= _FIRST_WET_CODE)

    def at(self, when: datetime) -> Weather:
        around = [hour.weather for hour in self.hours if -HOUR < hour.weather.at - when <= HOUR]
        if not around:
            raise MapError(_(_NO_FORECAST))
        before, after = around[0], around[-1]
        celsius = before.celsius + (after.celsius - before.celsius) * ((when - before.at) / HOUR)
        return replace(after, at=when, celsius=round(celsius, 1))

    def between(self, start: datetime, end: datetime) -> DayWeather:
        hours = [hour for hour in self.hours if start < hour.weather.at < end + HOUR]
        if not hours:
            raise MapError(_(_NO_FORECAST))
        degrees = [hour.weather.celsius for hour in self.hours if start <= hour.weather.at <= end]
        degrees = degrees or [hours[0].weather.celsius]
        codes = Counter(hour.code for hour in hours if hour.code in _CONDITIONS and hour.code is not None)
        # One wet hour matters more than ten dry ones. A dry day is named for its usual sky.
        wet_codes = [code for code in codes if code >= _FIRST_WET_CODE]
        code = max(wet_codes) if wet_codes else max(codes, key=lambda code: codes[code], default=-1)
        rain_from = next((max(start, hour.weather.at - HOUR) for hour in hours if hour.weather.wet), None)
        return DayWeather(
            min(degrees),
            max(degrees),
            _CONDITIONS.get(code),
            rain_from,
            rain=any(hour.weather.wet and hour.code not in _SNOW_CODES for hour in hours),
            snow=any(code in _SNOW_CODES for code in codes),
            wind_kmh=max(hour.wind_kmh or 0 for hour in hours),
            uv_index=max((hour.uv_index for hour in hours if hour.uv_index is not None), default=None),
        )


def forecast_end(now: datetime) -> datetime:
    """Return the first instant for which there is no forecast."""
    midnight = now.astimezone(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    return midnight + timedelta(days=MAX_DAYS) - HOUR


def days_needed(now: datetime, until: datetime) -> int:
    """Return how many days of forecast to fetch: at least three, so that most questions share a cached answer."""
    days = ((until + HOUR).astimezone(UTC).date() - now.astimezone(UTC).date()).days + 1
    if days > MAX_DAYS:
        raise MapError(
            ngettext(
                "Open-Meteo's forecast reaches only {count} day ahead.",
                "Open-Meteo's forecast reaches only {count} days ahead.",
                MAX_DAYS - 1,
            )
        )
    return max(3, days)


class OpenMeteo:
    def __init__(self, server: MapServer) -> None:
        self._server = server

    async def forecast(self, point: Point, days: int) -> Forecast:
        params: dict[str, str | int] = {
            "latitude": f"{point.lat:.2f}",
            "longitude": f"{point.lon:.2f}",
            "current": "temperature_2m,weather_code",
            "hourly": "temperature_2m,weather_code,precipitation,precipitation_probability,wind_speed_10m,uv_index",
            "timeformat": "unixtime",  # Its local times keep today's offset across a clock change.
            "past_days": 1,  # Its days are UTC's, and the user's may have begun earlier.
            "forecast_days": days,
        }
        async with self._server.lookup():
            response = await self._server.send("/v1/forecast", params)
            answer = _Answer.model_validate_json(response.raise_for_status().content)
            return Forecast(answer.current, tuple(_hours(answer.hourly)))


def _hours(hourly: _Hourly) -> list[_Hour]:
    columns = (hourly.temperature_2m, hourly.weather_code, hourly.precipitation, hourly.precipitation_probability)
    winds, uv = (dict(zip(hourly.time, each, strict=False)) for each in (hourly.wind_speed_10m, hourly.uv_index))
    hours = []
    for time, celsius, code, rain, chance in zip(hourly.time, *columns, strict=True):
        if celsius is not None:
            condition = None if code is None else _CONDITIONS.get(code)
            percent = None if chance is None else round(chance)
            at, falling = datetime.fromtimestamp(time, UTC), (code or 0) >= _FIRST_WET_CODE
            hours.append(
                _Hour(Weather(at, celsius, condition, rain or 0, percent, falling), code, winds.get(time), uv.get(time))
            )
    return hours
