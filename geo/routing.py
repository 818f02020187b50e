"""How long it takes to get somewhere: a route, with traffic where there is any to be had."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

from core import formatting
from core.message import Text
from core.place import Point, TravelMode
from geo.maps.client import MapClient
from geo.maps.types import MODE_WORDS, ROUTE_CREDIT, TRAFFIC_CREDIT, MapError, Route, Traffic

WALKED_UP_TO_METRES = 2500

_METRES_A_SECOND: dict[TravelMode, float] = {"walk": 1.0, "bike": 3.2, "drive": 9.0}  # As the crow flies.
_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class Journey:
    route: Route
    traffic: Traffic | None = None

    @property
    def takes(self) -> timedelta:
        """The travel time with traffic, rounded to whole minutes."""
        exact = self.route.duration + (self.traffic.delay if self.traffic else timedelta())
        return max(1, round(exact / _MINUTE)) * _MINUTE

    @property
    def credits(self) -> tuple[Text, ...]:
        return (ROUTE_CREDIT, TRAFFIC_CREDIT) if self.traffic else (ROUTE_CREDIT,)

    def leave_by(self, arrival: datetime) -> datetime:
        return (arrival - self.takes).replace(second=0, microsecond=0)

    def __str__(self) -> str:
        delayed = self.traffic and self.traffic.delay >= _MINUTE
        delay = f", with {minutes(self.traffic.delay)} of traffic" if self.traffic and delayed else ""
        return f"{formatting.duration(self.takes)} {MODE_WORDS[self.route.mode]}{delay}"


def minutes(length: timedelta) -> str:
    return formatting.duration(round(length / _MINUTE) * _MINUTE)


def by_distance(origin: Point, destination: Point) -> TravelMode:
    return "walk" if origin.metres_to(destination) <= WALKED_UP_TO_METRES else "drive"


def mode_for(maps: MapClient, origin: Point, destination: Point, usual: TravelMode | None) -> TravelMode:
    """Choose a travel mode: the usual one if it has a server, else walk if it is near and drive if it is far."""
    wanted: list[TravelMode | None] = [usual, by_distance(origin, destination), "drive", "bike", "walk"]
    return next(mode for mode in wanted if mode and mode in maps.modes)


def estimate_duration(origin: Point, destination: Point, mode: TravelMode) -> timedelta:
    """Estimate the travel time from the straight distance. It decides when to check again, and is never shown."""
    return timedelta(seconds=origin.metres_to(destination) / _METRES_A_SECOND[mode])


async def find(
    maps: MapClient, origin: Point, destination: Point, mode: TravelMode, deadline: float | None = None
) -> Journey:
    """Fetch a route and its traffic. Traffic that fails, or misses `deadline` (event loop time), is left out."""
    traffic = asyncio.ensure_future(_traffic(maps, origin, destination, mode, deadline))
    try:
        return Journey(await maps.route(origin, destination, mode), await traffic)
    finally:
        traffic.cancel()


async def _traffic(
    maps: MapClient, origin: Point, destination: Point, mode: TravelMode, deadline: float | None
) -> Traffic | None:
    try:
        async with asyncio.timeout_at(deadline):
            return await maps.traffic(origin, destination) if mode == "drive" else None
    except (MapError, TimeoutError):
        return None
