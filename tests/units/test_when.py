import json
import random
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

import pytest

from benchmarks.when import verdict
from bot.cli.when import answer
from core.user import Caller
from language import when
from language.when import grammar

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2027, 1, 12, 10, 15, tzinfo=LONDON)  # A Tuesday.
CALLER = Caller(1, LONDON, NOW.astimezone(UTC))


def times(text, now=NOW):
    return [moment[5:].replace("T", " ") for moment in answer(text, now, now.tzinfo)["times"]]


@pytest.mark.parametrize(
    ("text", "task", "moment"),
    [
        ("remind\u00a0me  IN 1h30\u00a0to Feed the CAT", "Feed the CAT", "01-12 11:45"),
        ("remind me in ¾ of an hour to stir", "stir", "01-12 11:00"),
        ("/remind 10m tea", "tea", "01-12 10:25"),
        ("remind me fridya at 17h to pay", "pay", "01-15 17:00"),
        ("remind me at ten to five to leave", "leave", "01-12 16:50"),
        ("remind me friday at midnight to post it", "post it", "01-16 00:00"),
        ("remind me 2 days before 1 March to pack", "pack", "02-27 09:00"),
        ("remind me in 3 working days to chase", "chase", "01-15 10:15"),
        ("remind me at the end of the week to file", "file", "01-15 09:00"),
        ("remind me on the last friday of next month to invoice", "invoice", "02-26 09:00"),
        ("call Sam tomorrow 9am Europe/Berlin", "call Sam", "01-13 08:00"),
        ("remind me tomorrow to move the 3pm meeting", "move the 3pm meeting", "01-13 09:00"),
        ("remind me at 5pm to book a table for friday", "book a table for friday", "01-12 17:00"),
        ("remind me at 6pm that rent is due on friday", "rent is due on friday", "01-12 18:00"),
        ("remind me tomorrow to walk for 20 minutes", "walk for 20 minutes", "01-13 09:00"),
        ("remind me to pay £9.50 tomorrow", "pay £9.50", "01-13 09:00"),
        ("remind me to go to flat 4a tomorrow", "go to flat 4a", "01-13 09:00"),
        (
            "remind me at 5pm to open https://example.org/2027-03-01",
            "open https://example.org/2027-03-01",
            "01-12 17:00",
        ),
        ("remind me to remind Jo at 4pm", "remind Jo", "01-12 16:00"),
        ("wake me at 5", "wake up", "01-13 05:00"),
    ],
)
def test_a_message_is_split_into_its_task_and_its_time(text, task, moment):
    assert (when.read(text, CALLER).task, times(text)) == (task, [moment])


@pytest.mark.parametrize(
    ("text", "words", "first"),
    [
        ("monthly on the 31st", "every month on the 31st at 09:00", ["01-31 09:00", "02-28 09:00", "03-31 09:00"]),
        ("every 29 feb", "every year on the 29th of February at 09:00", ["02-28 09:00", "02-29 09:00"]),
        ("first monday of every month 8am", "every month on the 1st Monday at 08:00", ["02-01 08:00", "03-01 08:00"]),
        ("last working day of each month", "every month on the last weekday at 09:00", ["01-29 09:00", "02-26 09:00"]),
        ("every other friday at 5", "every 2 weeks on Friday at 17:00", ["01-15 17:00", "01-29 17:00"]),
        ("three times a day", "every day at 08:00, 14:00 and 20:00", ["01-12 14:00", "01-12 20:00", "01-13 08:00"]),
        ("daily at 8 and 8", "every day at 08:00 and 20:00", ["01-12 20:00", "01-13 08:00"]),
        (
            "every 90 min for 3 times",
            "every 1 hour 30 minutes, 3 times in all",
            ["01-12 11:45", "01-12 13:15", "01-12 14:45"],
        ),
        ("hourly from 9 to 5 on weekdays", "every weekday from 09:00 to 17:00, every hour", ["01-12 11:00"]),
        ("every day at 7am for 2 days", "every day at 07:00, until Thu 14 Jan", ["01-13 07:00", "01-14 07:00"]),
    ],
)
def test_a_repeat_is_understood_and_put_in_words(text, words, first):
    assert when.describe(when.read(text, CALLER).schedule.repeat, CALLER) == words
    assert times(text)[: len(first)] == first


def test_a_skipped_hour_and_a_repeated_one_each_fire_once():
    berlin = ZoneInfo("Europe/Berlin")
    spring = times("every day at 2:30am", datetime(2027, 3, 26, 12, tzinfo=berlin))
    assert spring[:3] == ["03-27 02:30", "03-28 03:30", "03-29 02:30"]
    autumn = times("every day at 2:30am", datetime(2027, 10, 29, 12, tzinfo=berlin))
    assert autumn[:3] == ["10-30 02:30", "10-31 02:30", "11-01 02:30"]


@pytest.mark.parametrize(
    ("text", "cause", "offered"),
    [
        ("remind me on 03/04 to pay", "Which date", ["04-03 09:00", "03-04 09:00"]),
        ("remind me at 5pm or 6pm to call", "more than one", ["01-12 17:00", "01-12 18:00"]),
        ("remind me on 30 february at 2pm to pay", "no such day", ["02-28 14:00", "03-01 14:00"]),
        ("remind me friday 14 january to pay", "is a Thursday", ["01-14 09:00", "01-15 09:00"]),
        ("remind me today at 8am to run", "passed", ["01-13 08:00"]),
        ("remind me after work to shop", "for you", ["01-12 18:00", "01-12 19:00"]),
        ("remind me on blursday at 5pm to call", "on blursday", ["01-12 17:00"]),
        ("remind me to call May", "When", ["01-12 11:15", "01-12 18:00", "01-13 09:00"]),
    ],
)
def test_what_is_unclear_is_asked_with_its_likely_readings(text, cause, offered):
    reading = when.read(text, CALLER)
    assert reading.schedule is None
    assert cause in reading.ask.question
    assert [f"{option.schedule.first.astimezone(LONDON):%m-%d %H:%M}" for option in reading.ask.options] == offered


@pytest.mark.parametrize(
    "text", ["every 30 seconds", "in 31 years", "in 999999 weeks", "1 jan 2099", "daily for 5000 times", "x" * 4097]
)
def test_what_is_past_a_limit_is_refused(text):
    assert when.read(text, CALLER).ask.refusal


def test_the_labelled_phrases_that_were_right_stay_right():
    folder = Path(__file__).parents[2] / "benchmarks" / "phrases"
    paths = folder / "development.jsonl", folder / "everyday.jsonl"  # The held-out set is only ever scored.
    cases = [json.loads(line) for path in paths for line in path.read_text("utf-8").splitlines()]
    assert len(cases) > 300
    for case in cases:
        result = verdict(case, answer(case["text"], datetime.fromisoformat(case["now"]), ZoneInfo(case["tz"])))
        assert result == case.get("known", "right"), case["text"]


@pytest.mark.parametrize("seed", range(4))
def test_no_text_raises_and_no_result_lies_in_the_past(seed):
    chance = random.Random(seed)
    patterns = [pattern for rules in grammar._RULES.values() for pattern, _ in rules]
    vocabulary = sorted(
        {word for p in patterns for e in p.split() if "<" not in e for word in e.strip("~{}?").split("|")}
    )
    pieces = [
        *("remind me", "to", "at 5", "9:30", "12am", "midnight", "tomorrow", "every day", "every 2 hours", "on friday"),
        *("until friday", "until 6pm", "3 times", "for 2 weeks", "31 feb", "03/04", "2027-13-45", "0000-00-00", "PST"),
        *("in 3 days", "next month", "the 31st", "monthly", "yearly", "from 9 to 5", "except sunday", "tonight"),
        *(
            "until I confirm",
            "an hour before",
            "twice a day",
            "every 0 days",
            "last friday of",
            "in march",
            "²",
            "٣",
            "😀",
        ),
    ]
    zones = sorted(available_timezones())
    understood = 0
    for _ in range(2500):
        numbers = [str(chance.choice([0, 1, 5, 12, 13, 24, 31, 60, 99, 1230, 2028, 10**11]))]
        pool = [
            chance.choice(chance.choice([pieces, pieces, vocabulary, numbers])) for _ in range(chance.randint(1, 6))
        ]
        text = chance.choice([" ", " ", " ", ""]).join(pool)
        caller = Caller(1, ZoneInfo(chance.choice(zones)), CALLER.now + timedelta(minutes=chance.randrange(10**6)))
        reading = when.read(text, caller, deadline=chance.random() < 0.1)
        assert (reading.schedule is None) != (reading.ask is None), text
        understood += reading.schedule is not None
        for schedule in [reading.schedule] if reading.schedule else [each.schedule for each in reading.ask.options]:
            assert schedule.first > caller.now, text
            if schedule.repeat:
                assert when.following(schedule.repeat, caller.now) == schedule.first, text
                assert when.describe(schedule.repeat, caller).startswith("every"), text
    assert understood > 300


def test_occurrences_rise_strictly_in_every_zone():
    chance = random.Random(1)
    for name in sorted(available_timezones()):
        caller = Caller(1, ZoneInfo(name), CALLER.now)
        hour = chance.choice([0, 1, 2, 23])
        rule = when.read(f"every sat and sun at {hour:02}:30 and {(hour + 1) % 24:02}:30", caller).schedule.repeat
        year = list(islice(when.occurrences(rule, caller.now), 210))
        assert all(earlier < later for earlier, later in pairwise(year)), name
        assert when.following(rule, year[100]) == year[101], name
