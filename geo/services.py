"""All of the geo package that needs setting up, as one thing to pass around."""

from dataclasses import dataclass

from geo.maps.client import MapClient
from geo.place_resolver import PlaceResolver
from geo.trips.service import TripWatcher


@dataclass(frozen=True)
class GeoServices:
    maps: MapClient
    resolver: PlaceResolver
    trips: TripWatcher
    keep_days: int  # How long a fix is stored.
