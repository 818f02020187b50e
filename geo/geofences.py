"""Pure functions that tell a real arrival or departure from GPS jitter, a jump or passing by."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean, linear_regression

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
_LONE_PIN_AFTER = timedelta(minutes=4)  # A position sent by hand after this long is no part of a stream.

# Fixes vaguer than this many metres can't show rest two at a time, so the speed is fitted to a trail of them.
_VAGUE = 20
_TRAIL_LASTS = timedelta(minutes=5)
_TRAIL_SPACING = timedelta(seconds=9)
_SHORTEST_TRAIL = timedelta(seconds=120)
_DOUBT = 2.0  # Standard errors that are added to a fitted speed.
_SILENT_FOR = timedelta(seconds=75)
_MISSED_FIXES = 1.7  # So many of the longest recent gaps are a silence.


@dataclass(frozen=True)
class Geofence:
    inside: bool | None = None  # None until there has been a fix.
    last: Fix | None = None
    crossed_at: datetime | None = None  # The first of the fixes in a row that are on the other side.
    resting: Fix | None = None  # The first of those that have stayed close together.
    flips_at: datetime | None = None  # When the crossing counts, unless a fix says otherwise first.
    trail: tuple[Fix, ...] = ()  # The last minutes' fixes, while they are close but have not arrived.
    armed_at: datetime | None = None  # Kept until the first fix.


def advance(fence: Geofence, fix: Fix, places: Sequence[Place]) -> Geofence:
    """Return the fence's state after one more fix. An old fix changes nothing, and a very vague one starts nothing."""
    if fence.last and fix.at <= fence.last.at:
        return fence
    distance = _distance(fix.point, places)
    if fix.accuracy and fix.accuracy > _WORST_ACCURACY:
        gone_on = fence.inside is False and distance > LEFT + 2 * fix.accuracy
        return Geofence(False, fence.last) if gone_on else fence
    if fence.inside is None:
        return Geofence(distance <= LEFT + (fix.accuracy or 0), fix)
    if fence.last is None or (not fix.live and fix.at - fence.last.at >= _LONE_PIN_AFTER):
        # No other fix is coming, so this one counts at once.
        edge = LEFT + 1.5 * (fix.accuracy or 0) if fence.inside else ARRIVED + (fix.accuracy or 0)
        return Geofence(distance <= edge, fix)
    if fence.inside:
        return _leaving(fence, fence.last, fix, distance)
    return _arriving(fence, fence.last, fix, places)


def awaiting_arrival(fence: Geofence, fix: Fix) -> Geofence:
    """Return the state to judge an arrival from. A first position, sent by hand well after the request, may be one."""
    just_armed = fence.armed_at is not None and fix.at - fence.armed_at < _LONE_PIN_AFTER
    return Geofence(False) if fence.last is None and not fix.live and not just_armed else fence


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


def _arriving(fence: Geofence, last: Fix, fix: Fix, places: Sequence[Place]) -> Geofence:
    margin, distance = 0.8 * min(fix.accuracy or 0, 100), _distance(fix.point, places)
    if distance > LEFT + 2 * margin:
        return Geofence(False, fix)
    trail = _with_fix(fence.trail or (last,), fix)
    if distance > ARRIVED + margin:
        return Geofence(False, fix, fence.crossed_at, fence.resting, trail=trail)
    crossed_at = fence.crossed_at or fix.at
    still = fence.resting and fence.resting.point.metres_to(fix.point) <= _STILL_METRES + margin
    resting = fence.resting if fence.resting and still else fix
    is_vague = fmean(each.accuracy or 0 for each in trail[-3:]) > _VAGUE
    reach = ARRIVED + (margin if is_vague else margin / 3) + max(place.radius for place in places)
    too_long_to_pass = crossed_at + timedelta(seconds=2 * reach / _SLOW_WALK)
    flips_at = min(resting.at + _STILL_FOR, too_long_to_pass)
    if is_vague and fix.at < too_long_to_pass:
        flips_at = fix.at if _is_at_rest(trail) else max(flips_at, _silent_at(trail))
    elif flips_at > fix.at and last.point.metres_to(fix.point) > _STILL_METRES + 2 * margin:
        flips_at = max(flips_at, _next_fix_due(last, fix))  # If they are passing, the next fix will show it.
    return state_at(Geofence(False, fix, crossed_at, resting, flips_at, trail), fix.at)


def _with_fix(trail: Sequence[Fix], fix: Fix) -> tuple[Fix, ...]:
    """Return the trail with one more fix, and without those that are old or crowded."""
    crowded = len(trail) > 1 and trail[-1].at - trail[-2].at < _TRAIL_SPACING
    *older, before = trail[:-1] if crowded else trail
    return *(each for each in older if fix.at - each.at <= _TRAIL_LASTS), before, fix


def _is_at_rest(trail: Sequence[Fix]) -> bool:
    """Whether some stretch at the trail's end is slower than a walk, beyond what its fixes' errors could explain."""
    stretches = (trail[start:] for start in range(len(trail)) if trail[-1].at - trail[start].at >= _SHORTEST_TRAIL)
    return any(_highest_speed(each) < _SLOW_WALK for each in stretches)


def _highest_speed(fixes: Sequence[Fix]) -> float:
    """Return the speed of the straight line that best fits some fixes, plus a margin for their errors."""
    origin = fixes[-1]
    seconds = [(each.at - origin.at).total_seconds() for each in fixes]
    norths, easts = zip(*(origin.point.offset_of(each.point) for each in fixes), strict=True)
    speed = math.hypot(linear_regression(seconds, norths).slope, linear_regression(seconds, easts).slope)
    scatter, middle = fmean(each.accuracy or 0 for each in fixes) / 1.5, fmean(seconds)  # An accuracy is 1.5 sigma.
    return speed + _DOUBT * scatter / math.hypot(*(each - middle for each in seconds))


def _silent_at(trail: Sequence[Fix]) -> datetime:
    """Return when the phone will have gone quiet, going by how often it has been sending."""
    gaps = [other.at - one.at for one, other in pairwise(trail[-4:]) if other.at - one.at <= _MAX_FIX_GAP]
    longest = max(gaps, default=timedelta())
    return trail[-1].at + max(_SILENT_FOR, min(longest * _MISSED_FIXES, longest + _SILENT_FOR))


def _next_fix_due(last: Fix, fix: Fix) -> datetime:
    """Return when the next fix should have come. A very long gap was a rest, and says nothing of the pace."""
    gap = fix.at - last.at
    return fix.at + gap * 1.2 if gap <= _MAX_FIX_GAP else fix.at


def _distance(point: Point, places: Sequence[Place]) -> float:
    return min(point.metres_to(place.point) - min(place.radius, _MAX_PLACE_RADIUS) for place in places)
