"""The map services' results, errors and attributions."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.errors import Refusal
from core.message import compose, link
from core.place import Place, Point, TravelMode

MODE_WORDS: dict[TravelMode, str] = {"walk": "on foot", "bike": "by bike", "drive": "by car"}

_COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")


class MapError(Refusal):
    """A look-up failed. The text names the service and the cause, and never an address or a key."""


class NoRoute(MapError):
    """The router works, but knows no route between the points, or one is far from any road."""


@dataclass(frozen=True)
class Route:
    mode: TravelMode
    metres: float
    duration: timedelta  # Without traffic.
    summary: str  # "via A, B and C", or empty.
    end: Point  # Where the road ends, which may be some way from the destination.


@dataclass(frozen=True)
class Traffic:
    delay: timedelta
    severity: str  # "none", "light", "moderate" or "heavy".


@dataclass(frozen=True)
class Nearby:
    place: Place
    metres: float
    bearing: str  # Such as "north-east".


@dataclass(frozen=True)
class Weather:
    at: datetime
    celsius: float
    condition: str
    rain_mm: float  # In the hour that holds `at`.
    rain_chance: int | None  # In per cent. Some forecast models give none.
    falling: bool = False  # The condition is drizzle, rain, snow or a thunderstorm.

    @property
    def wet(self) -> bool:
        return self.rain_mm >= 0.1 or (self.rain_chance or 0) >= 50 or self.falling

    def __str__(self) -> str:
        return f"{round(self.celsius)} °C, {self.condition}" if self.condition else f"{round(self.celsius)} °C"


@dataclass(frozen=True)
class DayWeather:
    low: float
    high: float
    condition: str
    rain_from: datetime | None  # When anything begins to fall.
    rain: bool = False  # Something other than snow falls.
    snow: bool = False
    wind_kmh: float = 0  # The highest of the hours' speeds.
    uv_index: float | None = None  # The highest.


def compass(degrees: float) -> str:
    return _COMPASS[round(degrees / 45) % 8]


OSM_CREDIT = link("© OpenStreetMap", "https://www.openstreetmap.org/copyright")
_FIX_THE_MAP = link("fix the map", "https://www.openstreetmap.org/fixthemap")
ROUTE_CREDIT = compose(link("OSRM", "https://project-osrm.org/"), ", ", OSM_CREDIT, " (", _FIX_THE_MAP, ")")
WEATHER_CREDIT = link("Open-Meteo", "https://open-meteo.com/")
TRAFFIC_CREDIT = link("© TomTom", "https://www.tomtom.com/")
