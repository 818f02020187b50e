"""Links that open a place, or directions to it, in a maps app."""

from typing import Literal
from urllib.parse import quote, urlencode

from core.place import Point, TravelMode

Provider = Literal["google", "osm", "apple"]

_GOOGLE = {"drive": "driving", "walk": "walking", "bike": "bicycling"}
_APPLE = {"drive": "driving", "walk": "walking", "bike": "cycling"}
_OSM = {"drive": "fossgis_osrm_car", "walk": "fossgis_osrm_foot", "bike": "fossgis_osrm_bike"}


def maps_link(
    dest: Point,
    provider: Provider = "google",
    *,
    origin: Point | None = None,
    mode: TravelMode | None = None,
    label: str = "",
) -> str:
    """Return a link to directions if there is an origin or a mode, else to a pin. Only Apple's pin has a label."""
    if not (origin or mode):
        return _pin(dest, provider, label)
    if provider == "google":
        travel = mode and _GOOGLE[mode]
        return _url("https://www.google.com/maps/dir/", api=1, destination=dest, origin=origin, travelmode=travel)
    if provider == "apple":
        return _url("https://maps.apple.com/directions", destination=dest, source=origin, mode=mode and _APPLE[mode])
    return _url("https://www.openstreetmap.org/directions", engine=mode and _OSM[mode], route=f"{origin or ''};{dest}")


def _pin(point: Point, provider: Provider, label: str) -> str:
    if provider == "google":
        return _url("https://www.google.com/maps/search/", api=1, query=point)
    if provider == "apple":
        return _url("https://maps.apple.com/", ll=point, q=label or point)
    lat, lon = str(point).split(",")
    return _url("https://www.openstreetmap.org/", mlat=lat, mlon=lon) + f"#map=17/{lat}/{lon}"


def _url(page: str, **params: object) -> str:
    given = {name: str(value) for name, value in params.items() if value}
    return f"{page}?{urlencode(given, safe=',', errors='ignore', quote_via=quote)}"
