from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.message import Text
from core.user import Caller, Hours, Preferences
from proactive.candidate import Candidate, Priority
from proactive.gate.policy import DAY, HOUR, Layer, NudgePolicy
from storage.ledger import LedgerEntry

NOON = datetime(2027, 1, 12, 12, tzinfo=UTC)
NIGHT = Hours.parse("23:00-07:00")


def candidate(topic="goal:0:step", priority=Priority.LOW, words="Paint the door"):
    return Candidate(topic, f"{topic}:{words}", priority, NOON, NOON + DAY, Text(words), (), words, "")


def policy(entries, now=NOON, **preferences):
    numbered = tuple(replace(each, id=n) for n, each in enumerate(sorted(entries, key=lambda each: each.at), 1))
    return NudgePolicy(Caller(1, ZoneInfo("UTC"), now), Preferences(**preferences), NIGHT, numbered)


def sent(hours_ago, outcome=None, topic=None, **more):
    at = NOON - hours_ago * HOUR
    return replace(
        LedgerEntry("nudge", topic or f"goal:{hours_ago}", "", at, state="sent", outcome=outcome, judged_at=at), **more
    )


NOONS = [sent(24 * day, "dismissed" if day > 2 else "accepted") for day in range(1, 6)]
OURS = "goal:0:stall"


@pytest.mark.parametrize(
    ("entries", "low", "high"),
    [
        ([], None, None),
        (NOONS, Layer.UNWELCOME_HOUR, None),
        (NOONS[1:], None, None),
        ([*NOONS, sent(200, "dismissed", priority=3)], Layer.UNWELCOME_HOUR, Layer.UNWELCOME_HOUR),
        ([sent(2), sent(4)], Layer.DAILY_QUOTA, None),
        ([sent(2), sent(30, state="queued")], Layer.DAILY_QUOTA, None),
        ([sent(n, "accepted") for n in range(2, 7)], None, None),
        ([sent(n, "accepted") for n in range(2, 8)], Layer.HARD_LIMIT, Layer.HARD_LIMIT),
        ([sent(0.75)], Layer.HOURLY_QUOTA, None),
        ([sent(0.25, "accepted")], Layer.GAP, Layer.GAP),
        ([sent(2, "dismissed")], Layer.DISMISSAL, Layer.DISMISSAL),
        ([sent(48, "dismissed", OURS)], Layer.COOL_DOWN, Layer.COOL_DOWN),
        ([sent(20, text="paint the door!")], Layer.DUPLICATE, Layer.DUPLICATE),
        ([sent(20, topic="goal:0", kind="reminder")], Layer.REMINDER, Layer.REMINDER),
        ([sent(30 * n, "accepted", OURS) for n in range(1, 5)], Layer.TOPIC_QUOTA, Layer.TOPIC_QUOTA),
        ([sent(20, "ignored", OURS)], None, None),
        ([sent(20, "ignored", OURS), sent(50, "ignored", OURS)], Layer.IGNORED, Layer.IGNORED),
    ],
)
def test_the_first_layer_that_refuses_is_named(entries, low, high):
    gate = policy(entries)
    assert (gate.check(candidate()), gate.check(candidate(priority=Priority.HIGH))) == (low, high)


def test_the_quota_starts_low_and_follows_the_answers():
    gates = [policy([sent(n + 1, outcome) for n in range(20)]) for outcome in ("dismissed", None, "accepted")]
    assert [(gate.daily_quota, gate.hourly_quota) for gate in gates] == [(1, 1), (2, 1), (6, 3)]
    assert [round(gate.reception.multiplier, 1) for gate in gates] == [0.2, 0.5, 1.5]


ATTEMPT = st.tuples(
    st.sampled_from([1, 10, 29, 31, 61, 200, 700]),
    st.integers(0, 5),
    st.sampled_from(Priority),
    st.sampled_from([None, "accepted", "accepted", "accepted", "later", "dismissed", "ignored"]),
)


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(ATTEMPT, min_size=40, max_size=120), st.integers(1, 6), st.sampled_from([1, 30, 90]))
def test_no_run_of_candidates_and_answers_breaks_a_hard_limit(attempts, daily, gap):
    now, entries = NOON, []
    for number, (minutes, subject, priority, outcome) in enumerate(attempts):
        now += timedelta(minutes=minutes)
        new = replace(candidate(f"goal:{subject}", priority, f"thing{number}"), chasing=False)
        if policy(entries, now, daily_nudges=daily, proactive_minutes=gap).check(new) is None:
            entries.append(
                LedgerEntry("nudge", new.topic, new.occasion, now, priority=priority, state="sent", outcome=outcome)
            )

    def most_within(length, some):
        return max((sum(timedelta() <= each.at - first.at < length for each in some) for first in some), default=0)

    assert all(each.at.time() not in NIGHT for each in entries)
    assert all(later.at - earlier.at >= timedelta(minutes=gap) for earlier, later in pairwise(entries))
    assert most_within(DAY, entries) <= 6
    for topic in {each.topic for each in entries}:
        on_it = [each for each in entries if each.topic == topic]
        assert all(most_within(length, on_it) <= most for length, most in [(HOUR, 1), (DAY, 2), (7 * DAY, 4)])
