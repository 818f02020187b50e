"""How long it takes to get somewhere: a route, with traffic where there is any to be had."""

import asyncio
from dataclasses import dataclass
from datetime import datetime, timedelta

from core import formatting
from core.i18n import _
from core.message import Text
from core.place import MODE_LABELS, Point, TravelMode
from core.synonyms import shown
from geo.maps.client import MapClient
from geo.maps.types import ROUTE_CREDIT, TRAFFIC_CREDIT, MapError, Route, Traffic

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

    @property
    def in_full(self) -> str:
        """The distance, the travel time and the main roads."""
        facts = f"{formatting.distance(self.route.metres)}, {self}"
        if not self.route.roads:
            return facts
        # Translators: {journey} is like "2 km, 20 minutes on foot", and {roads} lists street names.
        return _("{journey} via {roads}", journey=facts, roads=formatting.listed(self.route.roads))

    def __str__(self) -> str:
        takes, mode = formatting.duration(self.takes), shown(MODE_LABELS[self.route.mode])
        if self.traffic and self.traffic.delay >= _MINUTE:
            delay = minutes(self.traffic.delay)
            # Translators: {mode} is "by car", and {delay} is a duration.
            return _("{duration} {mode}, with {delay} of traffic", duration=takes, mode=mode, delay=delay)
        # Translators: {mode} is "on foot", "by bike" or "by car".
        return _("{duration} {mode}", duration=takes, mode=mode)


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
