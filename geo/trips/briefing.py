"""Gathers a trip's route, weather and nearby places concurrently."""

import asyncio
from collections.abc import Awaitable
from dataclasses import dataclass, field
from datetime import datetime
from typing import TypeVar

from core import formatting
from core.i18n import _
from core.message import Text, clip
from core.place import Place, Point, TravelMode
from core.user import Caller
from geo import routing
from geo.maps.client import MapClient
from geo.maps.types import OSM_CREDIT, WEATHER_CREDIT, MapError, Nearby, Weather
from geo.place_resolver import SAME_PLACE_METRES
from language.keywords import keywords, word_overlap
from storage import memories, visits
from storage.database import Database

T = TypeVar("T")

SECONDS = 14.5  # For all of a briefing's look-ups, finding the place included.

_ROUTE_HEAD_START = 3  # Seconds that the forecast waits to learn the arrival time.
_STOPS = ("amenity=cafe", "amenity=restaurant")
_STOPS_METRES = 500


@dataclass
class Briefing:
    destination: Place
    mode: TravelMode
    arrive_by: datetime | None
    journey: routing.Journey | None = None
    weather: Weather | None = None
    nearby: list[Nearby] = field(default_factory=list)
    personal: str = ""
    missing: list[str] = field(default_factory=list)  # A sentence for each part that failed.

    @property
    def credits(self) -> list[Text]:
        return [
            *(self.journey.credits if self.journey else ()),
            OSM_CREDIT,
            *([WEATHER_CREDIT] if self.weather else []),
        ]


async def look_up(maps: MapClient, brief: Briefing, origin: Point, now: datetime, deadline: float) -> None:
    """Fill in the briefing's route, weather and nearby places. `deadline` is on the event loop's clock."""
    point = brief.destination.point

    async def part(if_missing: str, work: Awaitable[T]) -> T | None:
        try:
            async with asyncio.timeout_at(deadline):
                return await work
        except (MapError, TimeoutError) as error:
            reason = str(error) or _("The look-up took too long.")
            brief.missing.append(f"{if_missing} {reason}")
            return None

    async def weather() -> Weather:
        await asyncio.wait([route], timeout=_ROUTE_HEAD_START)
        journey = route.result() if route.done() else None
        earliest = now + (journey.takes if journey else routing.estimate_duration(origin, point, brief.mode))
        return await maps.weather(point, max(earliest, brief.arrive_by or now))

    route = asyncio.ensure_future(part(_("No route."), routing.find(maps, origin, point, brief.mode, deadline - 0.2)))
    journey, brief.weather, nearby = await asyncio.gather(
        route,
        part(_("No weather."), weather()),
        part(_("No nearby places."), maps.nearby(point, "", _STOPS, [_STOPS_METRES], 4)),
    )
    brief.journey = journey
    brief.nearby = [each for each in nearby or () if each.place.name != brief.destination.name][:3]
    if journey and brief.mode == "drive" and journey.traffic is None:
        brief.missing.append(_("No live traffic: its service failed.") if maps.has_traffic else _("No live traffic."))


async def personal_line(db: Database, caller: Caller, words: str, place: Place) -> str:
    """Return a line with a memory about the place, or else when the user was last there, or ""."""
    for memory in await memories.matching(db, caller.user_id, keywords(f"{words} {place.name}"), 5):
        if max(word_overlap(words, memory.text), word_overlap(place.name, memory.text)) > 0.5:
            return _("You told me: {text}", text=clip(memory.text, 200))
    earlier = await visits.around(db, caller.user_id, place.point, SAME_PLACE_METRES)
    if left := max(filter(None, (visit.departed_at for visit in earlier)), default=None):
        # Translators: {date} is "today", "yesterday" or like "Fri 15 Jan".
        return _("You were last there {date}.", date=formatting.brief_day(left, caller))
    return ""
