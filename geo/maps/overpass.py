"""Places near a point, from Overpass."""

import asyncio
import math
from collections.abc import Sequence

from core import formatting
from core.i18n import _, current_language, lazy
from core.place import Place, Point
from geo.maps.area import boxes_around
from geo.maps.geocoder import describe
from geo.maps.kinds import kind_label
from geo.maps.server import Label, Latitude, Longitude, MapResponse, MapServer, ServerFault
from geo.maps.tags import KINDS, Tag, TagSearch
from geo.maps.types import Nearby

MAX_METRES = 25_000
MAX_ELEMENTS = 500
DUPLICATE_METRES = 30

_MAX_BYTES = 64 * 2**20  # A busy server takes a modest query sooner.
_LIST_KEYS = ("cuisine", "sport")  # These often hold several values, which no exact tag matches.


class _Centre(MapResponse):
    lat: Latitude
    lon: Longitude


class _Element(MapResponse):
    lat: Latitude | None = None
    lon: Longitude | None = None
    center: _Centre | None = None
    tags: dict[str, Label] = {}

    def place(self) -> Place | None:
        at = self.center or self
        if at.lat is None or at.lon is None:
            return None
        tag = self.tags.get
        key = next((key for key in KINDS if tag(key)), "")
        value = tag(key, "")
        unnamed = formatting.capitalized(kind_label((key if value == "yes" else value).replace("_", " ")))
        name = tag(f"name:{current_language()}") or tag("name") or tag("brand") or unnamed or _("Unnamed place")
        street, number, town = tag("addr:street", ""), tag("addr:housenumber", ""), tag("addr:city", "")
        return describe(Point(at.lat, at.lon), name, key, value, street=street, number=number, town=town)


class _Answer(MapResponse):
    elements: list[_Element]
    remark: str = ""


class Overpass:
    def __init__(self, server: MapServer) -> None:
        self._server = server
        self._lock = asyncio.Lock()  # The public servers ask for one query at a time.

    async def nearby(self, point: Point, search: TagSearch, metres: float, limit: int) -> list[Nearby]:
        radius = math.ceil(min(MAX_METRES, max(1, metres)))
        exact = search.alternatives
        # Every place with a cuisine is fetched and sifted here, unless there are too many.
        asked = exact if search.guessed else tuple(dict.fromkeys(tuple(map(_widened, each)) for each in exact))
        async with self._server.lookup(), self._lock:
            while True:
                elements = await self._ask(point, asked, radius)
                places = [place for each in elements if search.matches(each.tags) and (place := each.place())]
                found = nearest(point, places, limit)
                if len(elements) < MAX_ELEMENTS:
                    return found
                # A full answer is an arbitrary part of the matches. Nearer ones can only lie in a smaller circle.
                if len(found) == limit and found[-1].metres + 1 <= radius * 0.9:
                    radius = math.ceil(found[-1].metres + 1)
                elif asked != exact:
                    asked = exact
                else:
                    return found

    async def _ask(self, point: Point, alternatives: Sequence[Sequence[Tag]], radius: int) -> list[_Element]:
        # Without a box, a wide `around` makes the server read each key's worldwide index.
        areas = [f"({box.lat_first})(around:{radius},{point})" for box in boxes_around(point, radius)]
        union = "".join(f"nwr{''.join(map(_filter, tags))}{area};" for tags in alternatives for area in areas)
        query = f"[out:json][timeout:10][maxsize:{_MAX_BYTES}];({union});out center {MAX_ELEMENTS};"
        response = await self._server.send("", form={"data": query})
        answer = _Answer.model_validate_json(response.raise_for_status().content)
        if answer.remark.startswith("runtime error"):  # Sent with status 200, and with some elements or none.
            raise ServerFault(lazy("{service} was too busy to finish the search."))
        return answer.elements


def _widened(tag: Tag) -> Tag:
    return (tag[0], "") if tag[0] in _LIST_KEYS else tag


def _filter(tag: Tag) -> str:
    key, value = tag
    return f'["{key}"="{value}"]' if value else f'["{key}"]'


def nearest(point: Point, places: Sequence[Place], limit: int) -> list[Nearby]:
    """Return the nearest of some places, each only once."""
    found: list[Nearby] = []
    for place in sorted(places, key=lambda place: point.metres_to(place.point)):
        if len(found) >= limit:
            break
        # A shop is often mapped both as a point and as its building.
        namesakes = (each.place.point for each in found if each.place.name == place.name)
        if all(place.point.metres_to(other) > DUPLICATE_METRES for other in namesakes):
            found.append(Nearby(place, point.metres_to(place.point), point.bearing_to(place.point)))
    return found
