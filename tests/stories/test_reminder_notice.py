"""Reminders that come ahead of an event. It is Tuesday 12 January, 10:15."""

import pytest

from language import when
from tests.stories.test_reminder_kinds import tool
from tests.units.test_when import CALLER

PENDING = "SELECT text FROM reminders WHERE status = 'pending' ORDER BY due_at"


@pytest.mark.parametrize(
    ("text", "moments"),
    [
        ("dentist Thursday 10:15, remind me the day before", ["13 10:15"]),
        ("dentist Thursday 10:15, remind me the evening before", ["13 18:00"]),
        ("dentist Thursday 10:15, remind me at 9 the night before", ["13 21:00"]),
        ("dentist Thursday 10:15, remind me that morning", ["14 09:00"]),
        ("dentist Thursday 8am, remind me that morning", ["14 07:00"]),
        ("dentist Thursday 10:15, 2 hours before", ["14 08:15"]),
        ("dentist Thursday 10:15, remind me an hour and 15 minutes before", ["14 09:00"]),
        ("dentist Thursday 10:15, remind me a day and an hour before", ["13 10:15", "14 09:15"]),
        ("flight Thursday 5am, remind me the day before", ["13 09:00"]),
        ("dentist tomorrow 9am, remind me the day before", ["12 12:00"]),
        ("remind me an hour before my flight on Friday at 6pm", ["15 17:00"]),
        ("remind me 10 minutes before my 3pm meeting", ["12 14:50"]),
        ("Mum's birthday is 2 Feb, remind me a week before", ["26 09:00"]),
        ("bins every Friday, remind me the night before", ["14 20:00"]),
        ("remind me tomorrow about my 8am meeting", ["13 07:00"]),
        ("remind me tomorrow about my 3pm meeting", ["13 09:00"]),
        ("remind me tonight about my 8am flight", ["12 20:00"]),
        ("remind me tomorrow at 9 to tell Jo to come 10 minutes early", ["13 09:00"]),
        ("remind me on Friday to ask what happened that night", ["15 09:00"]),
    ],
)
def test_notice_comes_ahead_of_the_event(text, moments):
    reading = when.read(text, CALLER)
    notice = reading.notice_for(reading.schedule)
    assert [f"{each.first:%d %H:%M}" for each in (notice.schedules if notice else [reading.schedule])] == moments


@pytest.mark.parametrize("text", ["remind me the night before my flight to pack", "remind me 2 hours before the match"])
def test_notice_of_an_event_with_no_time_is_left_unread(text):
    reading = when.read(text, CALLER)
    assert (reading.unread, reading.has_time, reading.schedule) == (True, False, None)


async def test_two_notices_name_the_event_and_come_in_turn(world, ada):
    await ada.say("dentist Thursday 10:15, remind me the day before and an hour before")
    assert await world.column(PENDING) == ["dentist (Thu 14 Jan 10:15)"] * 2
    await world.wait(hours=25)
    assert len(await world.column(PENDING)) == 1
    await world.wait(hours=22, minutes=30)
    assert await world.column(PENDING) == []


async def test_one_undo_takes_back_both_notices(world, ada):
    receipt = await ada.say("dentist Thursday 10:15, remind me the day before and an hour before")
    assert "tomorrow at 10:15" in receipt
    assert "09:15" in receipt
    await ada.tap("Undo")
    assert await world.column(PENDING) == []


async def test_both_notices_outlast_a_question_about_the_date(world, ada):
    await ada.say("flight 03/04 at 10am, remind me the day before and an hour before")
    await ada.tap("Fri 2 Apr")
    assert await world.column(PENDING) == ["flight (Sat 3 Apr 10:00)"] * 2


async def test_the_tool_gives_notice_as_the_chat_does(world, ada):
    for _ in range(2):
        await tool(world, "reminder_set", task="dentist", when="Thursday 10:15, the day before and an hour before")
    assert await world.column(PENDING) == ["dentist (Thu 14 Jan 10:15)"] * 2
