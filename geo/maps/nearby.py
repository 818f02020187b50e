"""Finds places near a point: through Overpass, and through the geocoder where that fails or knows no such tag."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from core.place import Place, Point
from core.zones import plain_name
from geo.maps.geocoder import Geocoder
from geo.maps.overpass import Overpass, nearest
from geo.maps.tags import TagSearch
from geo.maps.types import MapError, Nearby
from language.keywords import word_overlap

_CENTRE_DECIMALS = 3  # The geocoder is told the centre to about 100 m.
_CENTRE_METRES = 80  # The most by which that moves it.


@dataclass(frozen=True)
class NearbyFinder:
    overpass: Overpass
    geocoder: Geocoder | None  # None where it is public and Overpass is not.

    async def find(self, point: Point, search: TagSearch, radii: Sequence[float], limit: int) -> list[Nearby]:
        """Return the nearest places within the first of the radii that has any."""
        try:
            for metres in radii:
                if found := await self.overpass.nearby(point, search, metres, limit):
                    return found
        except MapError:
            # A geocoder leaves much out, so its finding nothing does not show that there is nothing.
            with suppress(MapError):
                if found := await self._from_geocoder(point, search, radii, limit):
                    return found
            raise
        return await self._from_geocoder(point, search, radii, limit) if search.guessed else []

    async def _from_geocoder(self, point: Point, search: TagSearch, radii: Sequence[float], limit: int) -> list[Nearby]:
        centre = Point(round(point.lat, _CENTRE_DECIMALS), round(point.lon, _CENTRE_DECIMALS))
        places: list[Place] = []
        # The narrow search comes first, since a geocoder's few answers need not be the nearest.
        for metres in radii:
            if self.geocoder and search.kinds:
                places = await self.geocoder.of_kinds(search.kinds, centre, metres + _CENTRE_METRES)
            elif self.geocoder and search.words:
                offered = await self.geocoder.search_around(search.words, centre, metres + _CENTRE_METRES)
                places = [each for each in offered if _is_called(each, search.words)]
            inside = [each for each in places if each.kind != "street" and point.metres_to(each.point) <= metres]
            if inside:
                return nearest(point, inside, limit)
        return []


def _is_called(place: Place, words: str) -> bool:
    """Whether words name a place or its kind. Photon also offers the roughly alike, and Nominatim a mall's tenants."""
    asked, name = (plain_name(each).replace(" ", "") for each in (words, place.name))
    return asked in name or word_overlap(words, f"{place.name} {place.kind}") > 0.5
