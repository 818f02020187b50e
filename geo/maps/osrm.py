"""Routes from OSRM. A server knows one mode, whatever profile the request names."""

from collections import defaultdict
from datetime import timedelta

from pydantic import Field

from core.i18n import _, lazy
from core.place import MODE_LABELS, Point, TravelMode
from core.synonyms import shown
from geo.maps.server import Amount, Label, Latitude, Longitude, MapResponse, MapServer, ServerFault
from geo.maps.types import NoRoute, Route

SNAP_METRES = 1000

_PROFILES = {"drive": "driving", "walk": "foot", "bike": "bike"}


class _Step(MapResponse):
    name: Label = ""
    ref: Label = ""
    distance: Amount


class _Leg(MapResponse):
    steps: list[_Step] = []


class _Route(MapResponse):
    distance: Amount
    duration: Amount
    legs: list[_Leg] = []


class _Waypoint(MapResponse):
    location: tuple[Longitude, Latitude]


class _Answer(MapResponse):
    routes: list[_Route] = Field(min_length=1)
    waypoints: tuple[_Waypoint, _Waypoint]


class _Status(MapResponse):
    code: str


class Osrm:
    def __init__(self, server: MapServer, mode: TravelMode) -> None:
        self._server = server
        self._mode = mode

    async def route(self, origin: Point, destination: Point) -> Route:
        # Fixed decimals, since OSRM refuses 1e-05.
        ends = ";".join(f"{point.lon:.6f},{point.lat:.6f}" for point in (origin, destination))
        # Without radiuses, a point on another continent snaps to the map's edge and gets a plausible route.
        params = {"overview": "false", "steps": "true", "radiuses": f"{SNAP_METRES};{SNAP_METRES}"}
        async with self._server.lookup():
            response = await self._server.send(f"/route/v1/{_PROFILES[self._mode]}/{ends}", params)
            if response.status_code != 400:
                response.raise_for_status()
            self._check(_Status.model_validate_json(response.content).code)
            answer = _Answer.model_validate_json(response.content)
            start, end = (Point(lat, lon) for lon, lat in (waypoint.location for waypoint in answer.waypoints))
            if max(origin.metres_to(start), destination.metres_to(end)) > SNAP_METRES * 1.05:
                self._check("NoSegment")
        best = answer.routes[0]
        return Route(self._mode, best.distance, timedelta(seconds=best.duration), _main_roads(best), end)

    def _check(self, code: str) -> None:
        if code == "NoSegment":
            raise NoRoute(_("There is no route: the start or the destination is far from any road that OSRM knows."))
        if code == "NoRoute":
            # Translators: {mode} is "on foot", "by bike" or "by car".
            raise NoRoute(_("OSRM knows no route there {mode}.", mode=shown(MODE_LABELS[self._mode])))
        if code != "Ok":
            raise ServerFault(lazy("{service} refused the request."))


def _main_roads(route: _Route) -> tuple[str, ...]:
    """Name the route's three longest roads, in the order of travel."""
    lengths: defaultdict[str, float] = defaultdict(float)
    for step in (step for leg in route.legs for step in leg.steps):
        if step.distance and (name := step.name or step.ref):
            lengths[name] += step.distance
    longest = sorted(lengths, key=lambda name: -lengths[name])[:3]
    return tuple(name for name in lengths if name in longest)
