"""The map services' results, errors and attributions."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core import formatting
from core.errors import Refusal
from core.i18n import LazyText, _, lazy, number
from core.message import compose, link
from core.place import Place, Point, TravelMode

_COMPASS = (
    lazy("{distance} north"),
    lazy("{distance} north-east"),
    lazy("{distance} east"),
    lazy("{distance} south-east"),
    lazy("{distance} south"),
    lazy("{distance} south-west"),
    lazy("{distance} west"),
    lazy("{distance} north-west"),
)


class MapError(Refusal):
    """A look-up failed. The text names the service and the cause, and never an address or a key."""


class NoRoute(MapError):
    """The router works, but knows no route between the points, or one is far from any road."""


@dataclass(frozen=True)
class Route:
    mode: TravelMode
    metres: float
    duration: timedelta  # Without traffic.
    roads: tuple[str, ...]  # The longest few, in the order of travel.
    end: Point  # Where the road ends, which may be some way from the destination.


@dataclass(frozen=True)
class Traffic:
    delay: timedelta
    severity: str  # "none", "light", "moderate" or "heavy".


@dataclass(frozen=True)
class Nearby:
    place: Place
    metres: float
    bearing: float  # In degrees clockwise from north.

    @property
    def whereabouts(self) -> str:
        """How far it is, and which way: "350 m north-east"."""
        return _(_COMPASS[round(self.bearing / 45) % 8], distance=formatting.distance(self.metres))


@dataclass(frozen=True)
class Weather:
    at: datetime
    celsius: float
    condition: LazyText | None  # Not yet translated, since users share forecasts.
    rain_mm: float  # In the hour that holds `at`.
    rain_chance: int | None  # In per cent. Some forecast models give none.
    falling: bool = False  # The condition is drizzle, rain, snow or a thunderstorm.

    @property
    def wet(self) -> bool:
        return self.rain_mm >= 0.1 or (self.rain_chance or 0) >= 50 or self.falling

    def __str__(self) -> str:
        degrees = f"{number(round(self.celsius))} °C"
        return f"{degrees}, {self.condition}" if self.condition else degrees


@dataclass(frozen=True)
class DayWeather:
    low: float
    high: float
    condition: LazyText | None  # Not yet translated, since users share forecasts.
    rain_from: datetime | None  # When anything begins to fall.
    rain: bool = False  # Something other than snow falls.
    snow: bool = False
    wind_kmh: float = 0  # The highest of the hours' speeds.
    uv_index: float | None = None  # The highest.


OSM_CREDIT = link("© OpenStreetMap", "https://www.openstreetmap.org/copyright")
ROUTE_CREDIT = compose(link("OSRM", "https://project-osrm.org/"), ", ", OSM_CREDIT)
WEATHER_CREDIT = link("Open-Meteo", "https://open-meteo.com/")
TRAFFIC_CREDIT = link("© TomTom", "https://www.tomtom.com/")
