"""Pure functions that judge a trip's progress: whether the user has arrived, moved or fallen behind."""

from datetime import datetime, timedelta

from core.place import Point
from geo import routing
from storage.trips import Trip

SLIP = timedelta(minutes=10)
BETWEEN_ROUTES = timedelta(minutes=5)
ALERT_MARGIN = timedelta(minutes=5)  # The alert comes this long before the last moment to leave.
TOO_LATE = timedelta(minutes=30)  # After the arrival time. An alert is no use then.
WORST_ACCURACY = 200

_MOVED_METRES = 300
_SLIP_AT_REST = timedelta(minutes=30)
_MAX_PLACE_RADIUS = 300


def has_arrived(trip: Trip, point: Point) -> bool:
    if trip.destination is None:
        return False
    reach = 150 if trip.going == "drive" else 75
    at_place = point.metres_to(trip.destination.point) <= reach + min(trip.destination.radius, _MAX_PLACE_RADIUS)
    return at_place or (trip.kerb is not None and point.metres_to(trip.kerb) <= reach)


def has_moved(trip: Trip, point: Point) -> bool:
    return trip.origin is None or trip.origin.metres_to(point) > _MOVED_METRES


def may_route_at(trip: Trip, now: datetime) -> datetime:
    return max(now, trip.routed_at + BETWEEN_ROUTES) if trip.routed_at else now


def takes(trip: Trip, origin: Point | None) -> timedelta:
    """Return the travel time: the latest route's while that still applies, else a cautious guess."""
    if trip.takes and (origin is None or not has_moved(trip, origin)):
        return trip.takes
    if origin is None or trip.destination is None:
        return timedelta(minutes=25)
    mode = trip.mode or routing.by_distance(origin, trip.destination.point)
    return routing.estimate_duration(origin, trip.destination.point, mode)


def first_check_at(trip: Trip, origin: Point | None) -> datetime:
    """Return when to start looking up routes. Before then, no position or traffic could make it time to leave."""
    assert trip.arrive_by
    return trip.arrive_by - takes(trip, origin) * 1.5 - timedelta(minutes=45)


def has_slipped(trip: Trip, point: Point, arrival: datetime) -> bool:
    """Whether the arrival is late enough to report. It takes more if the user has not moved since the last report."""
    at_rest = trip.slipped_at is not None and trip.slipped_at.metres_to(point) <= _MOVED_METRES / 2
    return trip.promised is not None and arrival - trip.promised >= (_SLIP_AT_REST if at_rest else SLIP)
