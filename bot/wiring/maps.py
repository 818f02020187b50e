"""Builds the map services from the settings."""

from datetime import timedelta
from urllib.parse import urlsplit

from aiolimiter import AsyncLimiter

from bot.settings import Settings
from core.clock import Clock
from core.http import Http
from core.i18n import LazyText, lazy
from core.notification import Notify
from core.place import TravelMode
from geo.maps.client import Backends, MapClient
from geo.maps.geocoder import Geocoder
from geo.maps.nominatim import Nominatim
from geo.maps.open_meteo import OpenMeteo
from geo.maps.osrm import Osrm
from geo.maps.overpass import Overpass
from geo.maps.photon import Photon
from geo.maps.server import MapServer
from geo.maps.tomtom import TomTom
from geo.place_resolver import PlaceResolver
from geo.services import GeoServices
from geo.trips.service import TripWatcher
from storage.database import Database

PUBLIC_RATE = 1.0
OWN_RATE = 50.0

_FOSSGIS: dict[TravelMode, str] = {
    "drive": "https://routing.openstreetmap.de/routed-car",
    "walk": "https://routing.openstreetmap.de/routed-foot",
    "bike": "https://routing.openstreetmap.de/routed-bike",
}
_PUBLIC_OSM = ("komoot.io", "openstreetmap.org", "openstreetmap.de", "project-osrm.org", "overpass-api.de")
_PUBLIC = (*_PUBLIC_OSM, "open-meteo.com", "tomtom.com")


def build_geo(settings: Settings, db: Database, http: Http, clock: Clock, notify: Notify) -> GeoServices | None:
    if settings.no_geo:
        return None
    maps = MapClient(build_backends(settings, http, clock), db, clock)
    trips = TripWatcher(db, maps, timedelta(minutes=settings.geo_track_max_min), notify)
    return GeoServices(maps, PlaceResolver(db, maps), trips, settings.geo_keep_days)


def build_backends(settings: Settings, http: Http, clock: Clock) -> Backends:
    limiters: dict[tuple[LazyText, str], AsyncLimiter] = {}

    def server(name: LazyText, url: str, endpoint: str = "") -> MapServer:
        rate = settings.geo_requests_per_second or OWN_RATE
        if is_public(url):
            rate = min(rate, PUBLIC_RATE)
        # By host, since FOSSGIS counts its three routers as one.
        limiter = limiters.setdefault((name, urlsplit(url).netloc), AsyncLimiter(1, 1 / rate))
        # Operators paste the root or the whole endpoint.
        return MapServer(name, url.removesuffix(endpoint), http, clock, limiter)

    geocoder: Geocoder
    if settings.nominatim_url:
        geocoder = Nominatim(server(lazy("The geocoder (Nominatim)"), settings.nominatim_url, "/search"))
    else:
        geocoder = Photon(server(lazy("The geocoder (Photon)"), settings.photon_url, "/api"))
    key = settings.tomtom_key
    return Backends(
        geocoder,
        {mode: Osrm(server(lazy("The router (OSRM)"), url), mode) for mode, url in _routers(settings).items()},
        Overpass(server(lazy("The nearby search (Overpass)"), settings.overpass_url)),
        OpenMeteo(server(lazy("The weather service (Open-Meteo)"), settings.open_meteo_url, "/v1/forecast")),
        TomTom(server(lazy("The traffic service (TomTom)"), settings.tomtom_url), key.get_secret_value())
        if key
        else None,
        # An operator who runs Overpass has kept these searches from public servers.
        is_public(settings.overpass_url) or not is_public(settings.nominatim_url or settings.photon_url),
    )


def is_public(url: str) -> bool:
    """Whether this is one of the well-known shared servers. Any other is taken to be the operator's own."""
    host = "." + (urlsplit(url).hostname or "").rstrip(".")
    return host.endswith(tuple(f".{domain}" for domain in _PUBLIC))


def _routers(settings: Settings) -> dict[TravelMode, str]:
    """Return the OSRM URL for each mode. If the operator set any, no positions go to a public one."""
    urls: dict[TravelMode, str | None] = {
        "drive": settings.osrm_url,
        "walk": settings.osrm_foot_url,
        "bike": settings.osrm_bike_url,
    }
    return {mode: url for mode, url in urls.items() if url} or _FOSSGIS
