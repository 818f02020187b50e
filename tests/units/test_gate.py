from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import accumulate, pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.message import Text
from core.subject import Subject
from core.user import Caller, Hours, Preferences
from proactive.candidate import Candidate, Priority
from proactive.gate.policy import DAY, HOUR, HoldReason, NudgePolicy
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
        LedgerEntry(
            "nudge",
            Subject.from_label(topic or f"goal:{hours_ago}"),
            "",
            at,
            topic=topic or "",
            state="sent",
            outcome=outcome,
            judged_at=at,
        ),
        **more,
    )


NOONS = [sent(24 * day, "dismissed" if day > 2 else "accepted") for day in range(1, 6)]
OURS = "goal:0:stall"


@pytest.mark.parametrize(
    ("entries", "low", "high"),
    [
        ([], None, None),
        (NOONS, HoldReason.UNWELCOME_HOUR, None),
        (NOONS[1:], None, None),
        ([*NOONS, sent(200, "dismissed", priority=3)], HoldReason.UNWELCOME_HOUR, HoldReason.UNWELCOME_HOUR),
        ([sent(2), sent(4)], HoldReason.DAILY_QUOTA, None),
        ([sent(2), sent(30, state="queued")], HoldReason.DAILY_QUOTA, None),
        ([sent(n, "accepted") for n in range(2, 7)], None, None),
        ([sent(n, "accepted") for n in range(2, 8)], HoldReason.HARD_LIMIT, HoldReason.HARD_LIMIT),
        ([sent(0.75)], HoldReason.HOURLY_QUOTA, None),
        ([sent(0.25, "accepted")], HoldReason.GAP, HoldReason.GAP),
        ([sent(2, "dismissed")], HoldReason.DISMISSAL, HoldReason.DISMISSAL),
        ([sent(48, "dismissed", OURS)], HoldReason.COOL_DOWN, HoldReason.COOL_DOWN),
        ([sent(20, text="paint the door!")], HoldReason.DUPLICATE, HoldReason.DUPLICATE),
        ([sent(30 * n, "accepted", OURS) for n in range(1, 5)], HoldReason.TOPIC_QUOTA, HoldReason.TOPIC_QUOTA),
        ([sent(20, "ignored", OURS)], None, None),
        ([sent(20, "ignored", OURS), sent(50, "ignored", OURS)], HoldReason.IGNORED, HoldReason.IGNORED),
    ],
)
def test_the_first_layer_that_refuses_is_named(entries, low, high):
    gate = policy(entries)
    assert (gate.check(candidate()), gate.check(candidate(priority=Priority.HIGH))) == (low, high)


def test_a_reminder_covers_a_candidate_until_a_day_after_it():
    gate = replace(policy([]), reminded={candidate().occasion: NOON + HOUR})
    assert [gate.check(candidate(), at) for at in (NOON, NOON + HOUR)] == [HoldReason.REMINDER, None]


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


def let_through(attempts, **preferences):
    """Offers the gate each attempt in turn, and returns the nudges that it passed."""
    now, entries = NOON, []
    for number, (minutes, subject, priority, outcome) in enumerate(attempts):
        now += timedelta(minutes=minutes)
        new = replace(candidate(f"goal:{subject}", priority, f"thing{number}"), chasing=False)
        if policy(entries, now, **preferences).check(new) is None:
            entries.append(
                LedgerEntry("nudge", new.subject, new.occasion, now, priority=priority, state="sent", outcome=outcome)
            )
    return entries


def most_within(length, entries):
    return (
        max(sum(timedelta() <= each.at - first.at < length for each in entries) for first in entries) if entries else 0
    )


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.lists(ATTEMPT, min_size=40, max_size=120), st.integers(1, 6), st.sampled_from([1, 30, 90]))
def test_no_run_of_candidates_and_answers_breaks_a_hard_limit_or_is_refused_whole(attempts, daily, gap):
    entries = let_through(attempts, daily_nudges=daily, proactive_minutes=gap)
    times = [NOON + timedelta(minutes=minutes) for minutes in accumulate(each[0] for each in attempts)]
    assert [each.at for each in entries[:1]] == [at for at in times if at.time() not in NIGHT][:1]
    assert all(each.at.time() not in NIGHT for each in entries)
    assert all(later.at - earlier.at >= timedelta(minutes=gap) for earlier, later in pairwise(entries))
    assert most_within(DAY, entries) <= 6
    for subject in {each.subject for each in entries}:
        on_it = [each for each in entries if each.subject == subject]
        assert all(most_within(length, on_it) <= most for length, most in [(HOUR, 1), (DAY, 2), (7 * DAY, 4)])


@pytest.mark.parametrize(("minutes", "daily"), [(20, 1), (30, 6)])
def test_a_stream_of_welcome_urgent_candidates_reaches_each_hard_limit_exactly(minutes, daily):
    turns = range(4 * 24 * 60 // minutes)
    many = let_through([(minutes, n, Priority.HIGH, "accepted") for n in turns], daily_nudges=daily)
    one = let_through([(minutes, 1, Priority.HIGH, "accepted") for _ in turns], daily_nudges=daily)
    assert most_within(DAY, many) == 6
    assert [most_within(length, one) for length in (HOUR, DAY, 7 * DAY)] == [1, 2, 4]
