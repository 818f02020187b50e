"""Geocoding through Photon."""

from collections.abc import Sequence

from pydantic import AliasPath, Field

from core.i18n import current_language
from core.place import Place, Point
from geo.maps.area import boxes_around
from geo.maps.geocoder import NEARBY_REQUESTED, RESULTS_REQUESTED, describe, sized
from geo.maps.server import Label, Latitude, Longitude, MapResponse, MapServer, Parameters
from geo.maps.tags import Tag


class _Properties(MapResponse):
    name: Label = ""
    osm_key: Label = ""
    osm_value: Label = ""
    street: Label = ""
    housenumber: Label = ""
    city: Label = ""
    state: Label = ""
    country: Label = ""
    extent: tuple[float, float, float, float] | None = None


class _Feature(MapResponse):
    coordinates: tuple[Longitude, Latitude] = Field(validation_alias=AliasPath("geometry", "coordinates"))
    properties: _Properties = _Properties()

    def place(self) -> Place:
        (lon, lat), about = self.coordinates, self.properties
        town = next((each for each in (about.city, about.state, about.country) if each and each != about.name), "")
        point, key, value = Point(lat, lon), about.osm_key, about.osm_value
        place = describe(point, about.name, key, value, street=about.street, number=about.housenumber, town=town)
        if not about.extent:
            return place
        west, north, east, south = about.extent
        return sized(place, south, north, west, east)


class _Answer(MapResponse):
    features: list[_Feature]


class Photon:
    def __init__(self, server: MapServer) -> None:
        self._server = server
        self._refused_languages: set[str] = set()

    async def search(self, query: str, near: Point | None) -> list[Place]:
        return await self._ask("/api", {"q": query, "limit": RESULTS_REQUESTED, **(_at(near) if near else {})})

    async def reverse(self, point: Point) -> Place | None:
        return next(iter(await self._ask("/reverse", {**_at(point), "radius": 1, "limit": 1})), None)

    async def of_kinds(self, kinds: Sequence[Tag], centre: Point, metres: float) -> list[Place]:
        tags = [f"{key}:{value}" if value else key for key, value in kinds]
        radius = f"{metres / 1000:.2f}"
        return await self._ask(
            "/reverse", {**_at(centre), "radius": radius, "osm_tag": tags, "limit": NEARBY_REQUESTED}
        )

    async def search_around(self, query: str, centre: Point, metres: float) -> list[Place]:
        box = boxes_around(centre, metres)[0].lon_first
        return await self._ask("/api", {"q": query, **_at(centre), "bbox": box, "limit": NEARBY_REQUESTED})

    async def _ask(self, path: str, params: Parameters) -> list[Place]:
        """Ask for names in the user's language, or for the local ones where the server refuses that.

        Each server has its own few languages. The public one has English, German and French.
        """
        language = "default" if current_language() in self._refused_languages else current_language()
        async with self._server.lookup():
            response = await self._server.send(path, {**params, "lang": language})
            if response.status_code == 400 and language != "default":
                response = await self._server.send(path, {**params, "lang": "default"})
                if response.is_success:
                    self._refused_languages.add(language)
            return [each.place() for each in _Answer.model_validate_json(response.raise_for_status().content).features]


def _at(point: Point) -> dict[str, str]:
    return {"lat": f"{point.lat:.6f}", "lon": f"{point.lon:.6f}"}
