"""Scores place reminders: how often a walk past fires one, and how many arrivals do, and how late.

    python -m benchmarks.arrivals [FOLDER] [--seed N]

The made-up walks go at 1 to 1.6 m/s, within 60 m of the place, with a fix every 5 to 60 seconds, give or take a third.
A fix's accuracy is the radius that holds 68% of the errors. In half of the walks the errors drift, as a phone's do.
FOLDER holds real tracks, as for `benchmarks.visits`. There each stay is a place to arrive at. A place walked past
is a point reached on foot, far from any stay, whose surrounding 150 m were crossed just once, in under 6 minutes.
"""

import argparse
import math
import random
import statistics
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

from benchmarks.visits import load
from core.place import Place, Point
from geo import geofences
from storage.fixes import Fix

STOP = datetime(2027, 1, 12, 12, tzinfo=UTC)  # When the walker is at the place.
PLACE = Place("shop", Point(0, 0))
ACCURACIES = {"good, 5-20 m": (5, 20), "fair, 20-45 m": (20, 45), "poor, 45-100 m": (45, 100)}
# For how many seconds the phone goes on sending after the walker has stopped.
ARRIVALS = {"fixes go on": 900, "a minute more": 60, "then silence": 0}
CAUGHT_WITHIN = 600
WALKS = 1000


def walk(chance, accuracies, sends_for=None):
    """Return the fixes of a walk past the place or, given `sends_for`, of one that ends there."""
    accuracy, speed = chance.uniform(*accuracies), chance.uniform(1, 1.6)
    every, drifts = chance.choice([5, 10, 20, 30, 60]), chance.random() < 0.5
    aside = chance.uniform(0, 60 if sends_for is None else 30)
    second, error, fixes = -700 / speed, (0, 0), []
    while second <= (700 / speed if sends_for is None else sends_for):
        gap = every * chance.uniform(2 / 3, 4 / 3)
        kept = math.exp(-gap / 30) if drifts else 0
        error = [kept * each + chance.gauss(0, accuracy / 1.51 * math.sqrt(1 - kept**2)) for each in error]
        north = speed * (second if sends_for is None else min(second, 0))
        fixes.append(fix_at(second, north + error[0], aside + error[1], accuracy * chance.uniform(0.8, 1.2)))
        second += gap
    return fixes


def pin(chance, accuracies):
    """Return a position sent from afar, and one sent from the place 5 to 60 minutes later."""
    accuracy = chance.uniform(*accuracies)
    north, east = (chance.gauss(0, accuracy / 1.51) for _ in range(2))
    return [fix_at(-chance.uniform(300, 3600), 2000, 0, accuracy, False), fix_at(0, north, east, accuracy, False)]


def fix_at(second, north, east, accuracy, live=True):
    return Fix(STOP + timedelta(seconds=second), north / 111_195, east / 111_195, accuracy, live)


def fired_at(fixes, place=PLACE):
    """Return when an arrival is first reported, by a fix or by the timer between two."""
    fence = geofences.Geofence()
    for fix in fixes:
        if fence.inside is False and fence.flips_at and fence.flips_at <= fix.at:
            return fence.flips_at
        before, fence = fence, geofences.advance(geofences.state_at(fence, fix.at), fix, [place])
        if before.inside is False and fence.inside:
            return fix.at
    return None if fence.inside else fence.flips_at


def delay(fixes, place=PLACE, stop=STOP):
    return (at - stop).total_seconds() if (at := fired_at(fixes, place)) else math.inf


def report_passes(label, fired):
    print(f"{label:32} fired  {sum(fired)}/{len(fired)} {statistics.mean(fired):5.1%}")


def report_arrivals(label, delays):
    caught = [each for each in delays if each <= CAUGHT_WITHIN]
    median, late = statistics.median(caught), statistics.quantiles(caught, n=10)[-1]
    share = f"{len(caught)}/{len(delays)} {len(caught) / len(delays):5.1%}"
    print(f"{label:32} caught {share}, median {median:.0f} s, 9 in 10 by {late:.0f} s")


def real_arrivals(fixes, stays):
    for start, end, point in stays:
        part = [fix for fix in fixes if start - 1200 <= fix.at.timestamp() <= end]
        if 300 <= end - start < math.inf and part and part[0].point.metres_to(point) > 300:
            yield delay(part, Place("stay", point), datetime.fromtimestamp(start, UTC))


def real_passes(fixes, stays):
    taken = [point for _, _, point in stays]
    for one, other in pairwise(fixes):
        seconds = (other.at - one.at).total_seconds()
        on_foot = 0 < seconds < 120 and 0.8 < one.point.metres_to(other.point) / seconds < 2.5
        if on_foot and all(one.point.metres_to(point) > 300 for point in taken):
            close = [index for index, fix in enumerate(fixes) if fix.point.metres_to(one.point) < 150]
            passage = fixes[max(0, close[0] - 1) : close[-1] + 2]
            if passage[-1].at - passage[0].at < timedelta(minutes=6):
                taken.append(one.point)
                yield fired_at(fixes, Place("passed", one.point)) is not None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    chance = random.Random(arguments.seed)
    for name, accuracies in ACCURACIES.items():
        print(f"Accuracy {name}")
        report_passes("  walks past", [fired_at(walk(chance, accuracies)) is not None for _ in range(WALKS)])
        for label, seconds in ARRIVALS.items():
            report_arrivals(f"  arrives, {label}", [delay(walk(chance, accuracies, seconds)) for _ in range(WALKS)])
        report_arrivals("  arrives, one pin", [delay(pin(chance, accuracies)) for _ in range(WALKS)])
    if arguments.folder:
        days = [(fixes, stays) for _, fixes, stays in load(arguments.folder)]
        print("Real tracks")
        report_passes("  walks past", [each for day in days for each in real_passes(*day)])
        report_arrivals("  arrives", [each for day in days for each in real_arrivals(*day)])


if __name__ == "__main__":
    main()
