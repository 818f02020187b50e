"""Geocoding through Nominatim."""

from collections.abc import Sequence

from pydantic import TypeAdapter

from core.place import Place, Point
from geo.maps.area import boxes_around
from geo.maps.geocoder import NEARBY_REQUESTED, RESULTS_REQUESTED, describe, sized
from geo.maps.server import Label, Latitude, Longitude, MapResponse, MapServer, Parameters
from geo.maps.tags import Tag

_FORMAT: dict[str, str | int] = {"format": "jsonv2", "addressdetails": 1}
_TOWNS = ("city", "town", "village", "hamlet", "municipality", "state", "country")
_BIAS_DEGREES = 0.1
_MAX_KINDS = 3  # Each takes a request of its own.


class _Hit(MapResponse):
    lat: Latitude
    lon: Longitude
    name: Label | None = None
    category: Label = ""
    type: Label = ""
    addresstype: Label = ""
    address: dict[str, Label] = {}
    boundingbox: tuple[float, float, float, float] | None = None

    def place(self) -> Place:
        town = next((each for key in _TOWNS if (each := self.address.get(key)) and each != self.name), "")
        street, number = self.address.get("road", ""), self.address.get("house_number", "")
        value = self.addresstype if self.type == "administrative" else self.type
        point = Point(self.lat, self.lon)
        place = describe(point, self.name or "", self.category, value, street=street, number=number, town=town)
        return sized(place, *self.boundingbox) if self.boundingbox else place


class _Miss(MapResponse):
    error: str  # Sent with status 200. A real error is an object, and so fails to parse.


_HITS = TypeAdapter(list[_Hit])
_HIT_OR_MISS = TypeAdapter[_Hit | _Miss](_Hit | _Miss)


class Nominatim:
    def __init__(self, server: MapServer) -> None:
        self._server = server

    async def search(self, query: str, near: Point | None) -> list[Place]:
        params: dict[str, str | int] = {**_FORMAT, "q": query, "limit": RESULTS_REQUESTED}
        if near:
            corners = (near.lon + side * _BIAS_DEGREES for side in (-1, 1))
            west, east = (max(-180, min(180, lon)) for lon in corners)
            south, north = max(-90, near.lat - _BIAS_DEGREES), min(90, near.lat + _BIAS_DEGREES)
            params["viewbox"] = f"{west:.2f},{south:.2f},{east:.2f},{north:.2f}"
        return await self._search(params)

    async def of_kinds(self, kinds: Sequence[Tag], centre: Point, metres: float) -> list[Place]:
        # A tag alone finds nothing, even with a box. Followed by coordinates, it finds the nearest.
        queries = [f"[{key}={value}] {centre}" for key, value in kinds if value][:_MAX_KINDS]
        return [place for query in queries for place in await self.search_around(query, centre, metres)]

    async def search_around(self, query: str, centre: Point, metres: float) -> list[Place]:
        box = boxes_around(centre, metres)[0].lon_first
        return await self._search({**_FORMAT, "q": query, "limit": NEARBY_REQUESTED, "viewbox": box, "bounded": 1})

    async def _search(self, params: Parameters) -> list[Place]:
        async with self._server.lookup():
            response = await self._server.send("/search", params)
            return [hit.place() for hit in _HITS.validate_json(response.raise_for_status().content)]

    async def reverse(self, point: Point) -> Place | None:
        params: dict[str, str | int] = {**_FORMAT, "lat": f"{point.lat:.6f}", "lon": f"{point.lon:.6f}", "zoom": 18}
        async with self._server.lookup():
            response = await self._server.send("/reverse", params)
            answer = _HIT_OR_MISS.validate_json(response.raise_for_status().content)
            return answer.place() if isinstance(answer, _Hit) else None
