"""What the geocoders have in common, and the choice among their answers."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from core.place import Place, Point
from geo.maps.tags import Tag

RESULTS_REQUESTED = 10  # More than are shown, since some are duplicates.
NEARBY_REQUESTED = 40  # The most that Nominatim gives.
LOCAL_METRES = 30_000

# Kinds of place that are named after what they stand beside, and often listed ahead of it.
_MINOR_KINDS = {"bus stop", "tram stop", "stop", "platform", "subway entrance", "bicycle rental", "parking", "taxi"}


class Geocoder(Protocol):
    async def search(self, query: str, near: Point | None) -> list[Place]: ...

    async def reverse(self, point: Point) -> Place | None: ...

    async def of_kinds(self, kinds: Sequence[Tag], centre: Point, metres: float) -> list[Place]:
        """Return places with any of some tags, in or close to a circle."""

    async def search_around(self, query: str, centre: Point, metres: float) -> list[Place]:
        """Return places that some words name, in or close to a circle."""


def describe(point: Point, name: str, key: str, value: str, *, street: str, number: str, town: str) -> Place:
    """Build a place from its OpenStreetMap tag and address. One with no name is named by its address."""
    kind = key if value == "yes" else value
    if key == "highway" and value not in ("bus_stop", "platform"):
        kind = "street"
    street_address = f"{street} {number}".strip() if street else ""
    name = name or street_address or town or str(point)
    address = ", ".join(part for part in dict.fromkeys((street_address, town)) if part and part != name)
    return Place(name, point, kind.replace("_", " "), address)


def sized(place: Place, south: float, north: float, west: float, east: float) -> Place:
    """Return the place with a radius worked out from its bounding box."""
    height = Point(south, west).metres_to(Point(north, west))
    width = Point(place.point.lat, west).metres_to(Point(place.point.lat, east))
    radius = round((height + width) / 4)
    # Nominatim draws a token box round a mere point.
    return replace(place, radius=radius if radius > 6 else 0)


def distinct(found: Sequence[Place], query: str) -> list[Place]:
    """Return the places without duplicates. After the best match, those that share words with the query come first."""
    kept: list[Place] = []
    for place in found:
        duplicate = next((index for index, other in enumerate(kept) if _same(place, other)), None)
        if duplicate is None:
            kept.append(place)
        elif kept[duplicate].kind in _MINOR_KINDS and place.kind not in _MINOR_KINDS:
            kept[duplicate] = place
    asked = _words(query)
    return kept[:1] + sorted(kept[1:], key=lambda place: not asked & _words(f"{place.name} {place.address}"))


def nearest_branch_first(places: Sequence[Place], near: Point) -> list[Place]:
    """Sort nearby places of the same name and kind by distance. The rest keep the geocoder's order of fame."""
    ordered = list(places)
    groups: dict[tuple[str, str], list[int]] = {}
    for index, place in enumerate(places):
        if near.metres_to(place.point) < LOCAL_METRES:
            groups.setdefault((place.name.casefold(), place.kind), []).append(index)
    for slots in groups.values():
        for slot, index in zip(slots, sorted(slots, key=lambda each: near.metres_to(places[each].point)), strict=True):
            ordered[slot] = places[index]
    return ordered


def _same(one: Place, other: Place) -> bool:
    if one.name.casefold() != other.name.casefold():
        return False
    metres = one.point.metres_to(other.point)
    if one.kind == other.kind == "street":  # A street is mapped in many pieces.
        return metres < 2000
    if one.kind == other.kind and one.kind not in _MINOR_KINDS and one.address != other.address:
        return metres < 30  # Two branches can share a block.
    return metres < max(250, min(one.radius, other.radius))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))
