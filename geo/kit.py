"""All of the geo package that needs setting up, as one thing to pass around."""

from dataclasses import dataclass

from geo.gazetteer import Gazetteer
from geo.maps.atlas import Atlas
from geo.trips.watching import Trips


@dataclass(frozen=True)
class Geo:
    atlas: Atlas
    gazetteer: Gazetteer
    trips: Trips
    keep_days: int  # How long a fix is stored.
