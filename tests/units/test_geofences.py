import random

import pytest

from benchmarks.arrivals import ACCURACIES, ARRIVALS, delay, fired_at, fix_at, walk


@pytest.mark.parametrize("accuracies", ACCURACIES.values(), ids=ACCURACIES)
def test_few_walks_past_are_taken_for_arrivals(accuracies):
    chance = random.Random(3)
    assert sum(fired_at(walk(chance, accuracies)) is not None for _ in range(200)) < 20


@pytest.mark.parametrize("sends_for", ARRIVALS.values(), ids=ARRIVALS)
@pytest.mark.parametrize("accuracies", ACCURACIES.values(), ids=ACCURACIES)
def test_arrivals_are_caught_within_minutes(accuracies, sends_for):
    chance = random.Random(3)
    assert sum(delay(walk(chance, accuracies, sends_for)) <= 300 for _ in range(100)) >= 90


def test_a_cell_tower_far_away_shows_that_they_went_on_but_one_close_by_does_not():
    arriving = [fix_at(-60, 600, 0, 10), fix_at(-30, 300, 0, 10), fix_at(0, 0, 0, 10)]
    assert fired_at([*arriving, fix_at(60, 3000, 0, 900)]) is None
    assert fired_at([*arriving, fix_at(60, 600, 0, 900)]) is not None
