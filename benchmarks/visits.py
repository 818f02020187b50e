"""Scores visit detection on tracks with reference stays, as they are and made worse, and times it.

    python -m benchmarks.visits FOLDER [--misses]

The folder holds pairs of files: NAME.pings.csv (`ts,lat,lon,accuracy_m`) and NAME.stays.csv
(`arrived_ts,departed_ts,lat,lon`, a blank time being open-ended). A visit and a stay match where they are within
200 m and overlap in time. Recall: of the closed stays of 5 minutes or more, those that one visit covers by half or
more. Precision: of the visits, those that match any stay.
"""

import argparse
import csv
import math
import random
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from unittest.mock import patch

from core.place import Point
from geo import stays
from storage.fixes import Fix

PARAMETERS = [name for name in vars(stays) if name.isupper() and not name.startswith("_") and name != "UTC"]
FACTORS = (0.7, 1, 1.4)


def load(folder):
    for path in sorted(folder.glob("*.pings.csv")):
        name = path.name.removesuffix(".pings.csv")
        fixes = [
            Fix(datetime.fromtimestamp(float(at), UTC), float(lat), float(lon), float(accuracy or 0) or None, True)
            for at, lat, lon, accuracy in _rows(path)
        ]
        reference = [
            (float(start or -math.inf), float(end or math.inf), Point(float(lat), float(lon)))
            for start, end, lat, lon in _rows(folder / f"{name}.stays.csv")
        ]
        yield name, fixes, reference


def _rows(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))[1:]


def live(fixes, endless=False):
    """In the order given, as the bot gets them. An open visit lasts only until the final fix, unless endless."""
    state, found = stays.StayState(), {}
    for fix in fixes:
        state, changed = stays.advance(state, fix)
        found.update({stay.arrived_at: stay for stay in changed})
    end = datetime.max.replace(tzinfo=UTC) if endless else max(fix.at for fix in fixes)
    return [(stay.arrived_at.timestamp(), (stay.departed_at or end).timestamp(), stay.point) for stay in found.values()]


def overlap(one, other):
    return min(one[1], other[1]) - max(one[0], other[0]) if one[2].metres_to(other[2]) <= 200 else 0


def score(fixes, reference, endless=False):
    """The stays wanted, those missed, the visits, and the false ones."""
    visits = live(fixes, endless)
    wanted = [stay for stay in reference if 300 <= stay[1] - stay[0] < math.inf]
    missed = [stay for stay in wanted if all(overlap(stay, visit) < (stay[1] - stay[0]) / 2 for visit in visits)]
    return wanted, missed, visits, [visit for visit in visits if all(overlap(stay, visit) <= 0 for stay in reference)]


def counts(days, change=lambda fixes: fixes, endless=False):
    return [[len(part) for part in score(change(fixes), reference, endless)] for _, fixes, reference in days]


def report(label, rows):
    wanted, missed, visits, false = map(sum, zip(*rows, strict=True))
    recall = f"{wanted - missed}/{wanted} {1 - missed / max(wanted, 1):4.0%}"
    print(f"{label:28} recall {recall}   precision {visits - false}/{visits} {1 - false / max(visits, 1):4.0%}")


def thinned(fixes, seconds):
    kept = fixes[:1]
    for fix in fixes:
        if (fix.at - kept[-1].at).total_seconds() >= seconds:
            kept.append(fix)
    return kept


def damage(chance):
    return {
        "a fix a minute": lambda fixes: thinned(fixes, 60),
        "a fix in 3 minutes": lambda fixes: thinned(fixes, 180),
        "a third lost": lambda fixes: [fix for fix in fixes if chance.random() > 1 / 3],
        "no accuracy": lambda fixes: [replace(fix, accuracy=None) for fix in fixes],
        "2% jump by 1 km": lambda fixes: [replace(f, lat=f.lat + 0.009 * (chance.random() < 0.02)) for f in fixes],
        "twice, up to a minute late": lambda fixes: sorted(
            fixes * 2, key=lambda fix: fix.at + timedelta(seconds=chance.uniform(0, 60))
        ),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--misses", action="store_true", help="list missed stays and false visits")
    arguments = parser.parse_args()
    days = list(load(arguments.folder))
    if not days:
        parser.error(f"there is no NAME.pings.csv in {arguments.folder}")
    report(f"{len(days)} days", counts(days))
    report("open visits never ending", counts(days, endless=True))
    for name, fixes, reference in days if arguments.misses else ():
        _, missed, _, false = score(fixes, reference)
        for kind, spans in (("missed", missed), ("false", false)):
            for start, end, point in spans:
                print(f"  {name} {kind}: {start:.0f} for {(end - start) / 60:.0f} min at {point}")
    for label, change in damage(random.Random(1)).items():
        report(label, counts(days, change))
    trials = []
    for name in PARAMETERS:
        for factor in FACTORS:
            with patch.object(stays, name, getattr(stays, name) * factor):
                trials.append(counts(days))
            if factor != 1:
                report(f"{name} x {factor}", trials[-1])
    # Each day is scored with whichever of those settings makes the fewest mistakes on the others.
    best = [
        min(trials, key=lambda rows: sum(row[1] + row[3] for row in rows[:day] + rows[day + 1 :]))[day]
        for day in range(len(days))
    ]
    report("leave one day out", best)
    start = time.perf_counter()
    total = sum(len(fixes) for _, fixes, _ in days if live(fixes) is not None)
    print(f"{(time.perf_counter() - start) / total * 1e6:.0f} µs a fix, over {total:,} fixes")


if __name__ == "__main__":
    main()
