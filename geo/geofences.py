"""Pure functions that tell a real arrival or departure from GPS jitter, a jump or passing by."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.place import Place, Point
from storage.fixes import Fix

# Metres from a place, each widened by a fix's accuracy. Between the two, nothing changes.
ARRIVED = 80
LEFT = 140

_STILL_METRES = 45
_STILL_FOR = timedelta(seconds=130)
_SLOW_WALK = 0.85  # Metres a second. Whoever is inside for longer than this takes to cross is not passing.
_AWAY_FOR = timedelta(seconds=20)  # A single fix may be a jump.
_SILENTLY_AWAY_FOR = timedelta(seconds=150)
_WORST_ACCURACY = 150
_MAX_PLACE_RADIUS = 1500
_MAX_FIX_GAP = timedelta(minutes=10)


@dataclass(frozen=True)
class Geofence:
    inside: bool | None = None  # None until there has been a fix.
    last: Fix | None = None
    crossed_at: datetime | None = None  # The first of the fixes in a row that are on the other side.
    resting: Fix | None = None  # The first of those that have stayed close together.
    flips_at: datetime | None = None  # When the crossing counts, unless a fix says otherwise first.


def advance(fence: Geofence, fix: Fix, places: Sequence[Place]) -> Geofence:
    """Return the fence's state after one more fix. An old or inaccurate fix changes nothing."""
    if (fix.accuracy or 0) > _WORST_ACCURACY or (fence.last and fix.at <= fence.last.at):
        return fence
    distance = _distance(fix.point, places)
    if fence.last is None:
        return Geofence(distance <= LEFT + (fix.accuracy or 0), fix)
    if fence.inside:
        return _leaving(fence, fence.last, fix, distance)
    return _arriving(fence, fence.last, fix, distance, max(place.radius for place in places))


def state_at(fence: Geofence, now: datetime) -> Geofence:
    """Return the fence's state at `now`. A phone at rest sends nothing, so time alone can complete a crossing."""
    return Geofence(not fence.inside, fence.last) if fence.flips_at and fence.flips_at <= now else fence


def _leaving(fence: Geofence, last: Fix, fix: Fix, distance: float) -> Geofence:
    if distance <= LEFT + 1.5 * (fix.accuracy or 0):
        return Geofence(True, fix)
    crossed_at = fence.crossed_at or fix.at
    if fix.at - crossed_at >= _AWAY_FOR and fix.point != last.point:
        return Geofence(False, fix)
    flips_at = fence.flips_at or max(fix.at + _SILENTLY_AWAY_FOR, _next_fix_due(last, fix))
    return state_at(Geofence(True, fix, crossed_at, None, flips_at), fix.at)


def _arriving(fence: Geofence, last: Fix, fix: Fix, distance: float, radius: float) -> Geofence:
    margin = 0.8 * min(fix.accuracy or 0, 100)
    if distance > LEFT + 2 * margin:
        return Geofence(False, fix)
    if distance > ARRIVED + margin:
        return Geofence(False, fix, fence.crossed_at, fence.resting)
    crossed_at = fence.crossed_at or fix.at
    still = fence.resting and fence.resting.point.metres_to(fix.point) <= _STILL_METRES + margin
    resting = fence.resting if fence.resting and still else fix
    crossing = timedelta(seconds=2 * (ARRIVED + margin / 3 + radius) / _SLOW_WALK)
    flips_at = min(resting.at + _STILL_FOR, crossed_at + crossing)
    if flips_at > fix.at and last.point.metres_to(fix.point) > _STILL_METRES + 2 * margin:
        flips_at = max(flips_at, _next_fix_due(last, fix))  # If they are passing, the next fix will show it.
    return state_at(Geofence(False, fix, crossed_at, resting, flips_at), fix.at)


def _next_fix_due(last: Fix, fix: Fix) -> datetime:
    """Return when the next fix should have come. A very long gap was a rest, and says nothing of the pace."""
    gap = fix.at - last.at
    return fix.at + gap * 1.2 if gap <= _MAX_FIX_GAP else fix.at


def _distance(point: Point, places: Sequence[Place]) -> float:
    return min(point.metres_to(place.point) - min(place.radius, _MAX_PLACE_RADIUS) for place in places)
