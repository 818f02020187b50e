import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise

import pytest
from pydantic import TypeAdapter

from core.place import Point
from geo.stays import StayState, advance, close, detect
from storage.fixes import Fix

START = datetime(2027, 1, 12, 8, tzinfo=UTC)


def fix(minute, north, accuracy=10):
    return Fix(START + timedelta(minutes=minute), 60 + north / 111_195, 25, accuracy, True)


def journey(*corners, every=0.5):
    """Fixes along straight lines between (minute, metres north) pairs."""
    fixes = []
    for (start, here), (end, there) in pairwise(corners):
        steps = round((end - start) / every)
        fixes += [fix(start + step * every, here + (there - here) * step / steps) for step in range(steps)]
    return [*fixes, fix(*corners[-1])]


def minutes(stays):
    def minute(at):
        return at and round((at - START).total_seconds() / 60)

    return [(minute(stay.arrived_at), minute(stay.departed_at)) for stay in stays]


def live(fixes):
    state, found = StayState(), []
    for each in fixes:
        state, stays = advance(state, each)
        found += stays
    return state, found


ERRAND = journey((0, -5000), (10, 0), (40, 0), (50, 5000))


def test_a_stay_is_given_once_as_begun_and_once_as_ended():
    _, found = live(ERRAND)
    assert minutes(found) == [(10, None), (10, 40)]
    assert found[1].point.metres_to(Point(60, 25)) < 5


def test_a_stay_is_open_until_the_share_ends():
    fixes = journey((0, 0), (20, 0))
    assert minutes(detect(fixes)) == [(0, None)]
    assert minutes(close(live(fixes)[0])) == [(0, 20)]
    assert close(StayState()) == ()


@pytest.mark.parametrize(
    "fixes",
    [
        journey((0, 0), (30, 45_000)),
        journey((0, 0), (5, 6000), (9, 6000), (14, 12_000)),
        [fix(0, 0), fix(1, 800), fix(21, 12_000), fix(22, 12_800)],
        journey((0, 0), (60, 2000)),
        journey((0, 0), (10, 800), (13, 800), (23, 1600)),
        [fix(minute, 0, accuracy=1500) for minute in range(30)],
        [],
    ],
    ids=["train", "station stop", "tunnel", "stroll", "pause on a walk", "cell tower", "nothing"],
)
def test_passing_is_no_visit(fixes):
    assert detect(fixes) == []


def test_silence_counts_as_rest_less_the_walk_to_the_next_fix():
    fixes = [fix(0, -900), fix(1, 0), *journey((480, 750), (490, 5000))]
    assert minutes(detect(fixes)) == [(1, 470)]


def test_days_of_silence_are_not_claimed():
    assert minutes(detect(journey((0, 0), (10, 0)) + journey((3000, 0), (3010, 0)))) == [(0, 10), (3000, None)]


def test_jumps_neither_split_a_stay_nor_delay_it():
    fixes = [fix(minute, 2000 if minute % 4 == 3 else 0) for minute in range(30)]
    assert minutes(detect(fixes)) == [(0, None)]


def test_poor_fixes_scatter_without_ending_a_stay_or_moving_it():
    chance = random.Random(1)
    fixes = [fix(n, chance.uniform(-220, 220), 150) if n % 5 else fix(n, 0) for n in range(60)]
    [stay] = detect(fixes)
    assert stay.point.metres_to(Point(60, 25)) < 10


def test_repeated_and_late_fixes_change_nothing():
    muddled = [each for n, new in enumerate(ERRAND) for each in (new, new, ERRAND[n // 2])]
    assert live(muddled) == live(ERRAND)
    assert detect(reversed(muddled)) == detect(ERRAND)


def test_a_stay_may_straddle_the_date_line():
    fixes = [Fix(START + timedelta(minutes=n), -16.8, 179.9999 * (-1) ** n, 10, True) for n in range(10)]
    [stay] = detect(fixes)
    assert stay.point.metres_to(Point(-16.8, 180)) < 15


def test_the_state_is_small_and_survives_json():
    adapter, state = TypeAdapter(StayState), StayState()
    for each in ERRAND:
        stored = adapter.dump_json(state)
        assert len(stored) < 1500
        state, _ = advance(adapter.validate_json(stored), each)
    assert state == live(ERRAND)[0]


@pytest.mark.parametrize("every", [1 / 3, 1, 2])
@pytest.mark.parametrize("noise", [0, 8])
@pytest.mark.parametrize("metres_a_minute", [25, 33, 50])
def test_a_slow_walk_is_no_visit_but_a_rest_on_it_is(metres_a_minute, noise, every):
    chance, top = random.Random(1), 30 * metres_a_minute
    exact = journey((0, 0), (30, top), (46, top), (76, 2 * top), every=every)
    [(arrived, left)] = minutes(detect(replace(each, lat=chance.gauss(each.lat, noise / 111_195)) for each in exact))
    assert (arrived, left) == (pytest.approx(30, abs=4), pytest.approx(46, abs=4))


def test_pacing_about_a_big_shop_is_a_visit():
    assert len(detect(journey((0, 0), (4, 100), (8, 0), (12, 100), (16, 0), (20, 100), (25, 3000)))) == 1
