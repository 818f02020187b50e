"""python -m benchmarks.crashes [KILLS] [SEED]"""

import sys

from benchmarks.rig import rig
from tests.process.crashes import crash_often

if __name__ == "__main__":
    kills, seed, *_ = [*map(int, sys.argv[1:]), *(200, 1)[len(sys.argv) - 1 :]]
    with rig(30) as (betimes, users):
        tally = crash_often(betimes, users, kills, seed)
    print(
        f"{kills} kills, seed {seed}: {tally.accepted} accepted, {len(tally.lost)} lost, {len(tally.doubled)} doubled; "
        f"{tally.repeated} messages came again, at most {tally.most_repeated} in one chat for one kill"
    )
    sys.exit(bool(tally.lost or tally.doubled or tally.most_repeated > 1))
