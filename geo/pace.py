"""Tells a slow, steady walk from a stay, by following a track in steps of some tens of metres."""

import math
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.place import Point

_STEP_METRES = 30.0  # Widened by half of a fix's accuracy.
_JUMP_METRES = 200.0
_SMOOTHED_OVER = timedelta(seconds=45)
_PAUSE = timedelta(minutes=4.5)  # A step that takes longer ends the walk.
_STRAIGHTNESS = 0.7  # The least share of the way walked that has to be headway.
_MIN_STEPS = 2
_SLOW = 0.8  # Metres a second.


@dataclass(frozen=True)
class Pace:
    """A run of steps that lead away from where it began, with no pause among them."""

    start: Point
    started_at: datetime
    step: Point  # Where the latest step ended.
    stepped_at: datetime
    position: Point  # The latest fixes, averaged.
    steps: int = 0
    metres: float = 0

    @property
    def is_slow_walk(self) -> bool:
        return self.steps >= _MIN_STEPS and self.metres < _SLOW * (self.stepped_at - self.started_at).total_seconds()


def advance(pace: Pace | None, point: Point, at: datetime, accuracy: float, gap: timedelta) -> Pace:
    """Return the pace after one more fix, which came `gap` after the one before."""
    if pace is None or pace.position.metres_to(point) > _JUMP_METRES:
        return Pace(point, at, point, at, point)
    here = pace.position.towards(point, 1 - math.exp(-gap / _SMOOTHED_OVER))
    length = pace.step.metres_to(here)
    if length <= _STEP_METRES + accuracy / 2:
        return replace(pace, position=here)
    metres = pace.metres + length
    if at - pace.stepped_at > _PAUSE or pace.start.metres_to(here) < _STRAIGHTNESS * metres:
        return Pace(here, at, here, at, here)
    return Pace(pace.start, pace.started_at, here, at, here, pace.steps + 1, round(metres))
