"""No word that could be part of the time is left in the task in silence, and no ordinary task brings a question."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from language import when
from tests.units.test_when import CALLER, times

SEEDED = settings(derandomize=True, database=None, deadline=None, max_examples=600)
TASKS = st.sampled_from(["ring the vet", "dentist", "pay the deposit", "water the plants", "collect Mia's bike"])
CLOCKS = st.sampled_from(["at 5pm", "at 11", "16:45", "at half past four", "9:30am"])
FRAMES = st.sampled_from(["{task} {time}", "remind me to {task} {time}", "remind me {time} to {task}"])


def one_of(text):
    return st.sampled_from(text.split("|"))


def joined(*parts):
    return st.tuples(*parts).map(" ".join)


WEEKDAY = one_of("monday|Friday|thurs|fri|wendesday|thrs|satrday")
ORDINAL = one_of("4th|13th|22nd|25th|twelfth|twenty first")
PERIOD = one_of("week|wk|month|mnth|weekend|year|fortnight|quarter")
DAY_WORDS = st.one_of(
    WEEKDAY,
    joined(st.just("the"), ORDINAL),
    joined(one_of("next|nxt|every|evry|every other|the following|each"), WEEKDAY | PERIOD),
    joined(one_of("every 2|every three|in 2|in three"), one_of("weekends|fridays|weeks|wks|dyas|fortnights")),
    joined(st.just("the"), ORDINAL, one_of("of|day of"), one_of("feb|next month|every month|every year")),
    joined(one_of("the first|the last|the second to last"), WEEKDAY | PERIOD, one_of("of feb|of each month")),
    one_of("20/2|20.2|20-2|2/20|feb|tomarow|on payday|the day after|easter monday|mother's day"),
)
TIMES = joined(DAY_WORDS, CLOCKS) | joined(CLOCKS, DAY_WORDS)


@SEEDED
@given(FRAMES, TASKS, TIMES)
def test_day_words_beside_a_clock_time_are_read_or_asked_about(frame, task, time):
    reading = when.read(frame.format(task=task, time=time), CALLER)
    assert reading.ask or reading.task == task


@SEEDED
@given(
    st.lists(one_of("the|of|and|on|2|15|40th|third|week|days|every|next|last|feb|friday|end|after"), max_size=3),
    one_of("tomorrow|at 5pm|every month|3 march|on friday|in 2 days"),
    st.booleans(),
)
def test_a_bare_phrase_leaves_no_time_word_as_its_task(extra, time, first):
    reading = when.read(" ".join([time, *extra] if first else [*extra, time]), CALLER)
    assert reading.ask or set(reading.task.split()) <= {"the", "of", "and", "on"}


@SEEDED
@given(
    FRAMES,
    one_of(
        "take {n} pills|go to room {n}|buy {n} eggs|catch bus {n}|read chapter {n}|do a {n} minute walk|pay £{n}"
        "|walk for {n} minutes|read pages 3-{n}|book {n} nights in Rome|take the 2nd dose of {n}"
        "|call May about flat {n}"
    ),
    st.integers(2, 40),
    one_of("at 8|at 5pm|tomorrow|on friday at 9|every day at 7am|in 20 minutes|tonight"),
)
def test_a_number_in_an_ordinary_task_needs_no_question(frame, task, n, time):
    text = frame.format(task=task.format(n=n), time=time)
    assert (when.read(text, CALLER).task, times(text)) == (task.format(n=n), times(time))


@pytest.mark.parametrize(
    ("text", "task", "first"),
    [
        ("pay the deposit 20/2", "pay the deposit", ["02-20 09:00"]),
        ("post it at 11 25/12", "post it", ["12-25 11:00"]),
        ("pills at 8am/8pm", "pills", ["01-12 20:00"]),
        ("add 1/2 cup of sugar at 5pm", "add 1/2 cup of sugar", ["01-12 17:00"]),
        ("dentist the twentieth at ten fifteen", "dentist", ["01-20 10:15"]),
        ("dentist 25th 11am", "dentist", ["01-25 11:00"]),
        ("Mia's 5th at 3pm", "Mia's 5th", ["01-12 15:00"]),
        ("meeting at 3pm on the 2nd floor", "meeting on the 2nd floor", ["01-12 15:00"]),
        ("ring the vet nxt week at 5pm", "ring the vet", ["01-19 17:00"]),
        ("bins evrey thrs 8pm", "bins", ["01-14 20:00", "01-21 20:00"]),
        ("call Evey tomorrow", "call Evey", ["01-13 09:00"]),
        ("buy sun cream at 5pm", "buy sun cream", ["01-12 17:00"]),
        ("buy the Sunday Times at 5pm", "buy the Sunday Times", ["01-12 17:00"]),
        ("remind me at 5pm to prepare the Friday meeting", "prepare the Friday meeting", ["01-12 17:00"]),
        (
            "remind me at 5pm to see what's due in the next 2 weeks",
            "see what's due in the next 2 weeks",
            ["01-12 17:00"],
        ),
        ("physio appt 14:30", "physio appt", ["01-12 14:30"]),
        ("Leo swimming 16:00", "Leo swimming", ["01-12 16:00"]),
        ("call Siobhán 16:00", "call Siobhán", ["01-12 16:00"]),
        ("Zahnarzt friday 14:30", "Zahnarzt", ["01-15 14:30"]),
        ("check the oven 10:30 on friday", "check the oven", ["01-15 10:30"]),
        ("dentist in 3 days 17:30", "dentist", ["01-15 17:30"]),
        ("mow every 3 weekends", "mow", ["01-16 09:00", "01-17 09:00", "02-06 09:00"]),
        ("file the second to last Friday of each month", "file", ["01-22 09:00", "02-19 09:00"]),
        ("file the last but one Friday of each month", "file", ["01-22 09:00", "02-19 09:00"]),
        ("set a reminder for me to water the lawn tomorrow", "water the lawn", ["01-13 09:00"]),
        ("VAT on the last day of every quarter", "VAT", ["03-31 09:00", "06-30 09:00"]),
        ("rent on day 15 of each month", "rent", ["01-15 09:00", "02-15 09:00"]),
        ("club first monday and last friday of each month", "club", ["01-29 09:00", "02-01 09:00"]),
        ("pay the first friday after 3 march", "pay", ["03-05 09:00"]),
        ("pay the friday before 5 march", "pay", ["02-26 09:00"]),
        ("pay tomorrow, the 13th", "pay", ["01-13 09:00"]),
        ("deploy 2027-03-01T17:30-05:00", "deploy", ["03-01 22:30"]),
        ("leave at seventeen thirty", "leave", ["01-12 17:30"]),
    ],
)
def test_what_has_one_reading_is_read_whole(text, task, first):
    assert (when.read(text, CALLER).task, times(text)[: len(first)]) == (task, first)


@pytest.mark.parametrize(
    ("text", "offered"),
    [
        ("book a room for a Friday meeting at 5pm", ["01-12 17:00", "01-15 17:00"]),
        ("moved me to the 25th at 11", ["01-25 11:00"]),
        ("remind me to call Mon about the van at 6pm", ["01-12 18:00", "01-18 18:00"]),
        ("Zahnarzt Freitag 14:30", ["01-12 14:30", "01-13 14:30"]),
        ("врач завтра 15:00", ["01-12 15:00", "01-13 15:00"]),
        ("Morgen meeting 14:30", ["01-12 14:30", "01-13 14:30"]),
        ("remind me every day at 9 to stretch 5 times", ["01-13 09:00", "01-13 09:00"]),
        ("pay tomorrow, the 14th", ["01-13 09:00", "01-14 09:00"]),
    ],
)
def test_what_has_two_readings_offers_both(text, offered):
    options = when.read(text, CALLER).ask.options
    assert [f"{each.schedule.first.astimezone(CALLER.zone):%m-%d %H:%M}" for each in options] == offered


@pytest.mark.parametrize("task", ["x", "stretch"])
def test_a_count_past_the_limit_is_refused_even_after_the_task(task):
    assert when.read(f"every day at 9 to {task} 1001 times", CALLER).ask.refusal


@pytest.mark.parametrize("clock", ["at half 6", "at half six", "around half six"])
def test_half_an_hour_past_is_read_when_the_task_follows_at_once(clock):
    reading = when.read(f"every morning {clock} give me the forecast", CALLER)
    assert (f"{reading.schedule.first.astimezone(CALLER.zone):%H:%M}", reading.task) == (
        "06:30",
        "give me the forecast",
    )
