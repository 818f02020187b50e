"""Tells a real arrival or departure from jitter, a jump and passing by. It is pure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.place import Place, Point
from storage.fixes import Fix

# Metres from a place. Between the two, nothing changes.
ARRIVED = 80
LEFT = 140

_STILL_METRES = 45
_STILL_FOR = timedelta(seconds=130)
_LINGERED_FOR = timedelta(seconds=220)  # Longer than a slow walk right through.
_AWAY_FOR = timedelta(seconds=20)  # A single fix may be a jump.
_WORST_ACCURACY = 150
_WIDEST_PLACE = 1500
_FAST = 3  # Metres a second.
_LONGEST_DOUBT = timedelta(minutes=15)


@dataclass(frozen=True)
class Fence:
    inside: bool | None = None  # None until there has been a fix.
    last: Fix | None = None
    crossed_at: datetime | None = None  # The first of the fixes in a row that are on the other side.
    resting: Fix | None = None  # The first of those that have stayed close together.
    arrives_at: datetime | None = None  # When it counts as an arrival, unless a fix says otherwise first.


def advance(fence: Fence, fix: Fix, places: Sequence[Place]) -> Fence:
    if (fix.accuracy or 0) > _WORST_ACCURACY or (fence.last and fix.at <= fence.last.at):
        return fence
    distance = _distance(fix.point, places)
    if fence.inside is None:
        return Fence(distance <= LEFT, fix)
    crossed_at = fence.crossed_at or fix.at
    if fence.inside:
        if distance <= max(LEFT, ARRIVED + (fix.accuracy or 0)):
            return Fence(True, fix)
        return Fence(False, fix) if fix.at - crossed_at >= _AWAY_FOR else Fence(True, fix, crossed_at)
    if distance > ARRIVED:
        return Fence(False, fix)
    resting = fence.resting if fence.resting and fence.resting.point.metres_to(fix.point) <= _STILL_METRES else fix
    arrives_at = resting.at + _STILL_FOR
    assert fence.last
    gap = fix.at - fence.last.at
    if resting is fix and fence.last.point.metres_to(fix.point) > _FAST * gap.total_seconds():
        # On a train the next fix would be far away, so wait until one is overdue.
        arrives_at = max(arrives_at, fix.at + min(gap * 1.5, _LONGEST_DOUBT))
    elif max(place.radius for place in places) < ARRIVED:
        arrives_at = min(arrives_at, crossed_at + _LINGERED_FOR)
    return at(Fence(False, fix, crossed_at, resting, arrives_at), fix.at)


def at(fence: Fence, now: datetime) -> Fence:
    """A phone at rest sends nothing, so time alone can complete an arrival."""
    if fence.arrives_at and fence.arrives_at <= now:
        return replace(Fence(True), last=fence.last)
    return fence


def _distance(point: Point, places: Sequence[Place]) -> float:
    return min(point.metres_to(place.point) - min(place.radius, _WIDEST_PLACE) for place in places)
