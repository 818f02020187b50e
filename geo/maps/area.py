"""The boxes that bound a search around a point."""

import math
from typing import NamedTuple

from core.place import METRES_PER_DEGREE, Point

_MAX_SQUARE_DEGREES = 0.9  # From 1 on, Overpass reads a tag's worldwide index.


class Box(NamedTuple):
    south: float
    west: float
    north: float
    east: float

    @property
    def lon_first(self) -> str:
        """The corners as the geocoders take them."""
        return f"{self.west:.5f},{self.south:.5f},{self.east:.5f},{self.north:.5f}"

    @property
    def lat_first(self) -> str:
        """The corners as Overpass takes them."""
        return f"{self.south:.5f},{self.west:.5f},{self.north:.5f},{self.east:.5f}"


def boxes_around(point: Point, metres: float) -> list[Box]:
    """Return the box that holds a circle. Across the date line it is two, the point's own side first."""
    height = metres / METRES_PER_DEGREE
    width = min(height / max(math.cos(math.radians(point.lat)), 1e-6), _MAX_SQUARE_DEGREES / 4 / height, 90)
    south, north = max(-90, point.lat - height), min(90, point.lat + height)
    west, east = point.lon - width, point.lon + width
    boxes = [Box(south, max(-180, west), north, min(180, east))]
    if west < -180:
        boxes.append(Box(south, west + 360, north, 180))
    if east > 180:
        boxes.append(Box(south, -180, north, east - 360))
    return boxes
