"""Every map service behind one object, with the caches. Call it outside transactions: it waits for the network."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from core import formatting
from core.clock import Clock
from core.i18n import ENGLISH, _, current_language
from core.place import MODE_LABELS, Place, Point, TravelMode
from core.synonyms import shown
from geo.maps.cache import LookupCache
from geo.maps.geocoder import Geocoder, distinct, nearest_branch_first
from geo.maps.nearby import NearbyFinder
from geo.maps.open_meteo import Forecast, OpenMeteo, days_needed
from geo.maps.osrm import Osrm
from geo.maps.overpass import Overpass
from geo.maps.tags import TagSearch, search_by_tags, search_by_words, search_within
from geo.maps.tomtom import TomTom
from geo.maps.types import DayWeather, MapError, Nearby, Route, Traffic, Weather
from storage import geocodes
from storage.database import Database

CANDIDATES = 3
QUERY_CHARS = 200
ADDRESS_METRES = 1000


@dataclass(frozen=True)
class Backends:
    geocoder: Geocoder
    routers: Mapping[TravelMode, Osrm]
    overpass: Overpass
    open_meteo: OpenMeteo
    tomtom: TomTom | None
    geocoder_may_search_nearby: bool


class MapClient:
    """Looks up places, routes and weather. Every failure is a MapError; an empty answer means nothing was found."""

    def __init__(self, backends: Backends, db: Database, clock: Clock) -> None:
        self.modes: tuple[TravelMode, ...] = tuple(backends.routers)
        self.has_traffic = backends.tomtom is not None
        self._backends = backends
        self._finder = NearbyFinder(
            backends.overpass, backends.geocoder if backends.geocoder_may_search_nearby else None
        )
        self._db = db
        self._clock = clock
        self._places = LookupCache[list[Place]](clock)  # Also holds misses, which the database never does.
        self._routes = LookupCache[Route](clock)
        self._traffic = LookupCache[Traffic](clock)
        self._nearby = LookupCache[list[Nearby]](clock)
        self._forecasts = LookupCache[Forecast](clock)
        self._times_forgotten = 0

    async def geocode(
        self, user_id: int, query: str, near: Point | None = None, limit: int = CANDIDATES
    ) -> list[Place]:
        query = " ".join(query.split())[:QUERY_CHARS].encode(errors="ignore").decode()
        if not query:
            return []
        bias = _rounded(near, 2) if near else None  # About a kilometre: the geocoder needs no more.

        async def search() -> list[Place]:
            return distinct(await self._backends.geocoder.search(query, bias), query)

        places = await self._cached_places(user_id, f"search {bias or 'anywhere'} {query.casefold()}", search)
        return (nearest_branch_first(places, near) if near else places)[:limit]

    async def reverse(self, user_id: int, point: Point) -> Place | None:
        spot = _rounded(point, 4)

        async def fetch() -> list[Place]:
            # Off its map, Nominatim offers a distant suburb or the whole country.
            place = await self._backends.geocoder.reverse(spot)
            return [place] if place and spot.metres_to(place.point) <= ADDRESS_METRES else []

        return next(iter(await self._cached_places(user_id, f"reverse {spot}", fetch)), None)

    async def route(self, origin: Point, destination: Point, mode: TravelMode) -> Route:
        if not (router := self._backends.routers.get(mode)):
            mine, offered = shown(MODE_LABELS[mode]), formatting.listed(shown(MODE_LABELS[each]) for each in self.modes)
            # Translators: {mode} is "on foot", "by bike" or "by car", and {modes} lists such phrases.
            raise MapError(_("No OSRM server is set up for routes {mode}, only {modes}.", mode=mine, modes=offered))
        ends = _rounded(origin, 5), _rounded(destination, 5)
        return await self._routes.get((ends, mode), lambda: router.route(*ends))

    async def traffic(self, origin: Point, destination: Point) -> Traffic | None:
        if not (tomtom := self._backends.tomtom):
            return None
        ends = _rounded(origin, 5), _rounded(destination, 5)
        return await self._traffic.get(ends, lambda: tomtom.traffic(*ends))

    async def nearby(
        self, point: Point, word: str, tags: Sequence[str], radii: Sequence[float], limit: int = 5
    ) -> list[Nearby]:
        """Find places within the first radius that has any, nearest first: by any tags given, else by the word."""
        search = search_by_tags(tags) if tags else search_by_words(word)
        found = await self._find(point, search, radii, limit)
        if not found and search.guessed and (kind := search_within(word)):  # The words were no name after all.
            return await self._find(point, kind, radii, limit)
        return found

    async def _find(self, point: Point, search: TagSearch, radii: Sequence[float], limit: int) -> list[Nearby]:
        question = _rounded(point, 6), search, tuple(radii), limit
        return list(await self._nearby.get((question, current_language()), lambda: self._finder.find(*question)))

    async def weather(self, point: Point, at: datetime | None = None) -> Weather:
        now = self._clock.now()
        forecast = await self._forecast(point, days_needed(now, at or now))
        return forecast.at(at) if at else forecast.now(now)

    async def day(self, point: Point, start: datetime, end: datetime) -> DayWeather:
        return (await self._forecast(point, days_needed(self._clock.now(), end))).between(start, end)

    async def days(self, point: Point, spans: Sequence[tuple[datetime, datetime]]) -> list[DayWeather]:
        """Return the weather between each start and end, which are in order, from one forecast."""
        forecast = await self._forecast(point, days_needed(self._clock.now(), spans[-1][1]))
        return [forecast.between(start, end) for start, end in spans]

    def forget(self) -> None:
        """Empty the caches in memory, and keep look-ups that are under way from being stored."""
        self._times_forgotten += 1
        for cache in (self._places, self._routes, self._traffic, self._nearby, self._forecasts):
            cache.clear()

    async def _forecast(self, point: Point, days: int) -> Forecast:
        area = _rounded(point, 2)
        return await self._forecasts.get((area, days), lambda: self._backends.open_meteo.forecast(area, days))

    async def _cached_places(self, user_id: int, key: str, fetch: Callable[[], Awaitable[list[Place]]]) -> list[Place]:
        """Return places from the database, else from memory, else from the geocoder, and store any found."""
        before, language = self._times_forgotten, current_language()
        key = key if language == ENGLISH else f"{language} {key}"
        if stored := await geocodes.get(self._db, user_id, key):
            return list(stored)
        places = await self._places.get((user_id, key), fetch)
        if places:
            async with self._db.transaction():
                if before == self._times_forgotten:
                    await geocodes.put(self._db, user_id, key, tuple(places))
        return list(places)


def _rounded(point: Point, decimals: int) -> Point:
    if not (-90 <= point.lat <= 90 and -180 <= point.lon <= 180):
        raise MapError(_("Those coordinates are not on the map. Give the latitude first, then the longitude."))
    return Point(round(point.lat, decimals), round(point.lon, decimals))
