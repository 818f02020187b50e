"""What a trip calls for next. It is pure."""

from datetime import datetime, timedelta

from core.place import Point
from geo import routing
from storage.trips import Trip

SLIP = timedelta(minutes=10)
BETWEEN_ROUTES = timedelta(minutes=5)
LEAD = timedelta(minutes=5)  # The alert comes this long before the last moment to leave.
TOO_LATE = timedelta(minutes=30)  # After the arrival time. An alert is no use then.
WORST_ACCURACY = 200

_MOVED_METRES = 300
_SLIP_AT_REST = timedelta(minutes=30)
_WIDEST_PLACE = 300


def has_arrived(trip: Trip, point: Point) -> bool:
    if trip.destination is None:
        return False
    reach = 150 if trip.going == "drive" else 75
    at_door = point.metres_to(trip.destination.point) <= reach + min(trip.destination.radius, _WIDEST_PLACE)
    return at_door or (trip.kerb is not None and point.metres_to(trip.kerb) <= reach)


def has_moved(trip: Trip, point: Point) -> bool:
    return trip.origin is None or trip.origin.metres_to(point) > _MOVED_METRES


def may_route_at(trip: Trip, now: datetime) -> datetime:
    return max(now, trip.routed_at + BETWEEN_ROUTES) if trip.routed_at else now


def takes(trip: Trip, origin: Point | None) -> timedelta:
    """By the latest route while that still applies, else by a cautious guess."""
    if trip.takes and (origin is None or not has_moved(trip, origin)):
        return trip.takes
    if origin is None or trip.destination is None:
        return timedelta(minutes=25)
    mode = trip.mode or routing.by_distance(origin, trip.destination.point)
    return routing.guess(origin, trip.destination.point, mode)


def matters_from(trip: Trip, origin: Point | None) -> datetime:
    """Before this, no position and no traffic could make it time to leave, so nothing is looked up."""
    assert trip.arrive_by
    return trip.arrive_by - takes(trip, origin) * 1.5 - timedelta(minutes=45)


def has_slipped(trip: Trip, point: Point, arrival: datetime) -> bool:
    """Someone who has not moved since they last heard of a slip knows why, and hears less often."""
    at_rest = trip.slipped_at is not None and trip.slipped_at.metres_to(point) <= _MOVED_METRES / 2
    return trip.promised is not None and arrival - trip.promised >= (_SLIP_AT_REST if at_rest else SLIP)
