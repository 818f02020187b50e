"""Finds where someone stayed, one fix at a time.

Fixes near each other gather in a spot, and a spot that lasts is a stay. A phone at rest goes quiet, so a silence
counts as time at the spot, less what it would take to walk to where the phone turns up. A slow walk would last
long enough in each spot, so each of its steps starts a new one.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.place import Point
from geo import pace as pacing
from geo.pace import Pace
from storage.fixes import Fix

RADIUS = 100.0  # Metres. A fix may be further out by its own accuracy.
SHORTEST = timedelta(minutes=5)
EXCURSION = timedelta(minutes=2)  # Away for less than this is a jump.
MAX_SILENCE = timedelta(hours=18)  # A long night, but not a day.
WORST_ACCURACY = 200.0  # Metres. Anything vaguer comes from a cell tower.
USUAL_ACCURACY = 20.0  # Taken where none is given, and no fix is trusted further.
WALK = 1.25  # Metres a second, as the crow flies.


@dataclass(frozen=True)
class Stay:
    arrived_at: datetime
    departed_at: datetime | None
    point: Point


@dataclass(frozen=True)
class Spot:
    first: datetime
    last: datetime
    entry: Point  # The first fix.
    exit: Point  # The last.
    centre: Point
    weight: float


@dataclass(frozen=True)
class StayState:
    seen_at: datetime | None = None
    stay: Spot | None = None  # Reported as open.
    left_at: datetime | None = None  # The first of the fixes since the stay's last.
    spot: Spot | None = None  # Where the latest fixes are, if not at the stay.
    earlier: Spot | None = None  # Taken up again if leaving it was a jump.
    pace: Pace | None = None


def advance(state: StayState, fix: Fix) -> tuple[StayState, tuple[Stay, ...]]:
    """Return the state after one more fix, and the stays that it opened or ended.

    A stay is reported as open when it is recognised, and again with the same arrival when it ends. A fix that is no
    newer than the last, or too vague, changes nothing.
    """
    accuracy = max(fix.accuracy or 0, USUAL_ACCURACY)
    if accuracy > WORST_ACCURACY or (state.seen_at and fix.at <= state.seen_at):
        return state, ()
    found: tuple[Stay, ...] = ()
    if state.seen_at and fix.at - state.seen_at > MAX_SILENCE:
        state, found = StayState(), close(state)
    pace = pacing.advance(state.pace, fix.point, fix.at, accuracy, fix.at - (state.seen_at or fix.at))
    if pace.is_slow_walk and pace.stepped_at == fix.at:
        state = _walking(state, pace, fix, accuracy)
    state, more = _gather(state, fix, accuracy)
    return replace(state, pace=pace), found + more


def _walking(state: StayState, pace: Pace, fix: Fix, accuracy: float) -> StayState:
    """Return the state after a step of a slow walk, none of which is time spent at a spot."""
    stay = state.stay
    if stay and stay.first < pace.started_at < stay.last and stay.centre.metres_to(fix.point) > RADIUS + accuracy:
        stay = replace(stay, last=pace.started_at)
    if state.spot is None:
        return replace(state, stay=stay)
    here = Spot(fix.at, fix.at, fix.point, fix.point, fix.point, 0)
    return replace(state, stay=stay, spot=here if state.spot.first >= pace.started_at else state.spot, earlier=None)


def _gather(state: StayState, fix: Fix, accuracy: float) -> tuple[StayState, tuple[Stay, ...]]:
    """Add a fix to the stay or spot that it is near, or start a new spot with it."""
    found: tuple[Stay, ...] = ()
    point, reach = fix.point, RADIUS + accuracy
    new = Spot(fix.at, fix.at, point, point, point, accuracy**-2)
    stay, spot, left_at = state.stay, state.spot, state.left_at or fix.at
    if stay and stay.centre.metres_to(point) <= reach:
        return StayState(fix.at, _joined(stay, new)), found
    earlier = state.earlier if state.earlier and fix.at - state.earlier.last <= EXCURSION else None
    if spot and spot.centre.metres_to(point) <= reach:
        spot = _joined(spot, new)
    elif earlier and earlier.centre.metres_to(point) <= reach:
        spot, earlier = _joined(earlier, new), None
    elif spot and _is_stay(extended := _extended(spot, new)):
        found += (*close(state), Stay(extended.first, None, extended.centre))
        stay, left_at, spot, earlier = extended, fix.at, new, None
    elif spot:
        spot, earlier = new, earlier if earlier and earlier.weight > spot.weight else spot
    else:
        stay, spot = _extended(stay, new) if stay else None, new
    if stay and fix.at - left_at >= EXCURSION:
        found += (Stay(stay.first, stay.last, stay.centre),)
        stay = None
    if _is_stay(spot):
        return StayState(fix.at, spot), (*found, Stay(spot.first, None, spot.centre))
    return StayState(fix.at, stay, left_at if stay else None, spot, earlier), found


def close(state: StayState) -> tuple[Stay, ...]:
    """Return the open stay, if any, ended at its last fix. The caller should go on from an empty state."""
    return (Stay(state.stay.first, state.stay.last, state.stay.centre),) if state.stay else ()


def detect(fixes: Iterable[Fix]) -> list[Stay]:
    """Return the stays in a whole track, whose fixes may be in any order. The last may be left open."""
    state, found = StayState(), {}
    for fix in sorted(fixes, key=lambda fix: (fix.at, fix.accuracy or USUAL_ACCURACY, fix.lat, fix.lon)):
        state, stays = advance(state, fix)
        found.update({stay.arrived_at: stay for stay in stays})
    if state.stay:
        found[state.stay.first] = Stay(state.stay.first, None, state.stay.centre)
    return list(found.values())


def _joined(spot: Spot, new: Spot) -> Spot:
    weight = spot.weight + new.weight
    return Spot(
        spot.first, new.last, spot.entry, new.exit, spot.centre.towards(new.centre, new.weight / weight), weight
    )


def _extended(spot: Spot, new: Spot) -> Spot:
    """Extend a spot over the silence before `new`, less the time needed to walk there."""
    return replace(spot, last=max(spot.last, new.first - _walk(spot.centre, new.centre)))


def _is_stay(spot: Spot) -> bool:
    # Crossing a spot on foot takes minutes, and those are not time spent there.
    return spot.last - spot.first - _walk(spot.entry, spot.exit) >= SHORTEST


def _walk(start: Point, end: Point) -> timedelta:
    return timedelta(seconds=start.metres_to(end) / WALK)
