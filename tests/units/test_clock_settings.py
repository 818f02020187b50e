"""Quiet windows, mutes, settings and an agenda's days, all read by the time grammar. Today is Tuesday 12 January."""

from datetime import datetime, timedelta

import pytest

from actions import preference_values
from core.errors import Refusal
from language.en.quiet_requests import mute_end, quiet_windows
from language.when.periods import days_meant
from tests.units.test_when import CALLER


@pytest.mark.parametrize(
    ("words", "windows"),
    [
        ("before half past nine", "00:00-09:30"),
        ("ever again before ten to nine, please", "00:00-08:50"),
        ("after 10pm or before 8", "00:00-08:00; 22:00-00:00"),
        ("after midnight", "00:00-08:00"),
        ("between 11pm and 6", "23:00-06:00"),
        ("8:00-22:00", "08:00-22:00"),
        ("in the mornings", "00:00-12:00"),
        ("on weekends", "weekends"),
        ("on Sunday", "sun 17 Jan"),
        ("on Sunday mornings", "sun 00:00-12:00"),
        ("until 9 on weekdays", "weekdays 00:00-09:00"),
        ("before 8 on weekdays and before 10 on weekends", "weekdays 00:00-08:00; weekends 00:00-10:00"),
        ("before 9 except on weekends", "weekdays 00:00-09:00"),
        *((words, "") for words in ("for 2 hours", "today", "until Monday", "until 3", "this weekend", "before 25:00")),
    ],
)
def test_a_standing_window_is_read_as_said(words, windows):
    assert "; ".join(map(str, quiet_windows(words, CALLER))) == windows


def test_a_window_on_one_night_runs_into_the_next_day_and_then_ends():
    [window] = quiet_windows("on Friday between 10pm and 11am", CALLER)
    friday = datetime(2027, 1, 15, tzinfo=CALLER.zone)
    held = [hour for hour in range(-72, 24 * 14) if friday + timedelta(hours=hour) in window]
    assert held == list(range(22, 35))


@pytest.mark.parametrize(
    ("words", "end"),
    [
        ("tomorrow", "14 00:00"),
        ("until tomorrow", "13 09:00"),
        ("this afternoon", "12 18:00"),
        ("for the rest of the day", "13 00:00"),
        ("for the rest of the week", "18 00:00"),
        ("for a while", "12 12:15"),
        ("for the next hour", "12 11:15"),
        ("until half past two", "12 14:30"),
    ],
)
def test_a_mute_ends_when_the_words_say(words, end):
    assert f"{mute_end(words, CALLER).astimezone(CALLER.zone):%d %H:%M}" == end


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("quiet_hours", "9pm-7am", "21:00-07:00"),
        ("quiet_hours", "10 to 7", "10:00-07:00"),
        ("quiet_hours", "22pm – 24.00", "22:00-00:00"),
        ("quiet_hours", "from midnight until half past six", "00:00-06:30"),
        ("brief", "at 5", "05:00:00"),
        ("brief", "quarter to eight", "07:45:00"),
        ("brief", "7 in the evening", "19:00:00"),
    ],
)
def test_a_setting_takes_any_clock_time_and_a_bare_hour_as_written(name, text, value):
    assert str(preference_values.parse(name, text)) == value


@pytest.mark.parametrize(
    ("name", "text"), [("quiet_hours", "9pm"), ("quiet_hours", "9:75-10"), ("brief", "7 tomorrow"), ("dnd", "mon 9")]
)
def test_a_setting_that_is_not_wholly_understood_is_refused(name, text):
    with pytest.raises(Refusal):
        preference_values.parse(name, text)


@pytest.mark.parametrize(
    ("words", "first", "days"),
    [
        ("for tomorrow", "01-13", 1),
        ("on Friday afternoon", "01-15", 1),
        ("at five on Sunday", "01-17", 1),
        ("tomorrow between 2 and 4", "01-13", 1),
        ("at the weekend", "01-16", 2),
        ("for the rest of the week", "01-12", 6),
        ("in February", "02-01", 28),
        ("over the next three days", "01-12", 3),
        ("from 3 to 7 march", "03-03", 5),
        ("until Friday", "01-12", 4),
        ("right now", "01-12", 1),
        ("today's", "01-12", 1),
    ],
)
def test_an_agendas_days_are_read_with_their_preposition(words, first, days):
    start, end = days_meant(words, CALLER)
    assert (f"{start:%m-%d}", (end - start).days) == (first, days)
