"""All of the geo package that needs setting up, as one thing to pass around."""

from dataclasses import dataclass

from geo.maps.client import Atlas
from geo.place_resolver import Gazetteer
from geo.trips.service import Trips


@dataclass(frozen=True)
class Geo:
    atlas: Atlas
    gazetteer: Gazetteer
    trips: Trips
    keep_days: int  # How long a fix is stored.
