"""Points on the earth, and the places at them."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.i18n import LazyText, _, lazy_pgettext
from core.synonyms import is_named

TravelMode = Literal["drive", "walk", "bike"]

MODE_LABELS: dict[TravelMode, LazyText] = {
    # Translators: Give synonyms after commas, as typed in “/go station on foot”. The first is also shown.
    "walk": lazy_pgettext("way to travel", "on foot"),
    # Translators: Give synonyms after commas, as typed in “/go station by bike”. The first is also shown.
    "bike": lazy_pgettext("way to travel", "by bike"),
    # Translators: Give synonyms after commas, as typed in “/go station by car”. The first is also shown.
    "drive": lazy_pgettext("way to travel", "by car"),
}
# Translators: Never shown. List with commas all that is typed for it, as in /place and /go: "casa, mi casa, a casa".
HOME = lazy_pgettext("saved place", "home")
# Translators: Never shown. List with commas all that is typed for it, as in /place and /go: "trabajo, al trabajo".
WORK = lazy_pgettext("saved place", "work")

_EARTH_METRES = 6_371_000
METRES_PER_DEGREE = math.radians(_EARTH_METRES)


@dataclass(frozen=True)
class Point:
    lat: float
    lon: float

    def metres_to(self, other: "Point") -> float:
        one, two = math.radians(self.lat), math.radians(other.lat)
        across = math.radians(other.lon - self.lon)
        chord = math.sin((two - one) / 2) ** 2 + math.cos(one) * math.cos(two) * math.sin(across / 2) ** 2
        return 2 * _EARTH_METRES * math.asin(min(1, math.sqrt(chord)))

    def bearing_to(self, other: "Point") -> float:
        """Return the direction to another point, in degrees clockwise from north."""
        one, two = math.radians(self.lat), math.radians(other.lat)
        across = math.radians(other.lon - self.lon)
        north = math.cos(one) * math.sin(two) - math.sin(one) * math.cos(two) * math.cos(across)
        return math.degrees(math.atan2(math.sin(across) * math.cos(two), north)) % 360

    def offset_of(self, other: "Point") -> tuple[float, float]:
        """Return how many metres north and east of this point a nearby one lies."""
        east = _wrapped(other.lon - self.lon) * math.cos(math.radians(self.lat))
        return (other.lat - self.lat) * METRES_PER_DEGREE, east * METRES_PER_DEGREE

    def towards(self, other: "Point", share: float) -> "Point":
        """Return the point that lies a share of the way to a nearby one."""
        lon = self.lon + share * _wrapped(other.lon - self.lon)
        return Point(self.lat + share * (other.lat - self.lat), _wrapped(lon))

    def __str__(self) -> str:
        return f"{self.lat:.5f},{self.lon:.5f}"


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


@dataclass(frozen=True)
class Place:
    name: str
    point: Point
    kind: str = ""  # Such as "cafe".
    address: str = ""  # Short, and without the name: "Kaivokatu 2, Helsinki".
    radius: float = 0  # In metres, where its extent is known.

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.name, self.address]))


@dataclass(frozen=True)
class PlaceTrigger:
    """Arriving at a place, or leaving it."""

    name: str  # As the user said it. A saved place of this name counts before `places`.
    leaving: bool
    places: tuple[Place, ...] = ()  # Any one of them will do.
    after: datetime | None = None
    passing: bool = False  # Coming close is enough.
    every_time: bool = False

    @property
    def is_home(self) -> bool:
        return self.name.casefold() == "home" or is_named(HOME, self.name)

    def __str__(self) -> str:
        if self.leaving:
            once, always = (
                _("when you leave {place}", place=self.name),
                _("every time you leave {place}", place=self.name),
            )
        elif self.passing:
            once = _("when you are near {place}", place=self.name)
            always = _("every time you are near {place}", place=self.name)
        elif self.is_home:
            once, always = _("when you get home"), _("every time you get home")
        else:
            once = _("when you get to {place}", place=self.name)
            always = _("every time you get to {place}", place=self.name)
        return always if self.every_time else once
