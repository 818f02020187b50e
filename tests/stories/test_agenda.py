"""One agenda of everything, overdue reminders, and finding things."""

import re
from datetime import timedelta

import pytest

from actions.help import TOPICS
from handlers.commands import COMMANDS, MENU
from tests.standins.feed import calendar, event
from tests.stories.world import labels, text


async def test_everything_on_a_day_is_shown_together_in_time_order(ada):
    await ada.say("remind me every friday at 6pm to water the plants")
    await ada.say("remind me on friday at 8am to post the letter")
    await ada.say("/event dentist friday 10:15")
    await ada.say("/birthday Mum 15 January")
    await ada.say("/goal add Paint the door by saturday\nBuy paint")
    await ada.say("/goal step 1 date 1 friday 4pm")
    await ada.send("file", calendar(event("Choir", "20270115T120000Z")), name="a.ics")
    for command in ("/agenda friday", "/today 15 Jan"):
        heading, *lines = (await ada.say(command)).splitlines()
        found = [re.search("Mum|letter|dentist|Choir|paint|plants", line)[0] for line in lines]
        assert (heading, found) == ("Friday 15 January", ["Mum", "letter", "dentist", "Choir", "paint", "plants"])
    assert (await ada.say("/agenda friday next week")).splitlines()[1:] == ["⏰ 18:00 water the plants"]


@pytest.mark.parametrize(
    ("words", "days"),
    [
        ("", "from Tue 12 Jan to Mon 18 Jan"),
        ("this weekend", "from Sat 16 Jan to Sun 17 Jan"),
        ("next 3 days", "from Tue 12 Jan to Thu 14 Jan"),
        ("fri-mon", "from Fri 15 Jan to Mon 18 Jan"),
        ("3-7 March", "from Wed 3 Mar to Sun 7 Mar"),
        ("next month", "from Mon 1 Feb to Sun 28 Feb"),
        ("20/2", "for Sat 20 Feb"),
        ("5 jan", "for Tue 5 Jan."),
        ("yesterday", "for Mon 11 Jan"),
        ("week of 20 January", "from Mon 18 Jan to Sun 24 Jan"),
        ("week commencing 19 January", "from Tue 19 Jan to Mon 25 Jan"),
        ("2028", "from Sat 1 Jan 2028 to Sun 31 Dec 2028"),
        ("next year", "from Sat 1 Jan 2028 to Sun 31 Dec 2028"),
        ("30 February", "can't read those days"),
        ("03/04", "day or the month first"),
        ("blah", "can't read those days"),
    ],
)
async def test_any_day_or_period_can_be_named(ada, words, days):
    assert days in await ada.say(f"/agenda {words}")


async def test_a_frequent_repeat_gets_one_line_a_day_and_a_long_agenda_is_paged(ada):
    await ada.say("remind me every 30 minutes to blink")
    await ada.say("remind me every day at 9, 12 and 15 to drink")
    assert (await ada.say("/agenda tomorrow")).count("blink") == 1
    pages = [await ada.say("/agenda next month"), await ada.tap("Later"), await ada.tap("Later")]
    assert sum(page.count("drink") for page in pages) == 3 * 28
    assert labels(ada.last) == []


async def test_what_came_and_was_never_ticked_stays_overdue_until_it_is_done(world, ada, ben):
    await ada.say("/settings brief 07:30")
    await ada.say("remind me at 5pm to ring the vet")
    await ada.say("/timer 5 minutes")
    *_, brief = await world.wait(days=3)
    assert "Overdue\n⏰ ring the vet (Tue 12 Jan at 17:00)" in text(brief)
    assert "imer" not in text(brief)
    assert "ring the vet" in await ada.say("/agenda")
    assert await ben.tap("✓", on=brief) == ""
    assert "✅ ring the vet" in await ada.tap("✓", on=brief)
    assert "Overdue" not in await ada.say("/agenda")
    assert "✅ 17:00 ring the vet" in await ada.say("/agenda last tuesday")


async def test_a_repeat_s_missed_turns_do_not_pile_up(world, ada):
    await ada.say("remind me every day at 9 to take the pill")
    await world.wait(days=5)
    assert (await ada.say("/agenda overdue")).splitlines() == ["Overdue", "⏰ take the pill (today at 09:00)"]


async def test_one_tap_moves_all_that_were_overdue_and_can_be_undone(world, ada):
    for words in ("at 11:00 to ring the vet", "at 12:00 to pay the milkman", "at 15:00 to post the letter"):
        await ada.say(f"remind me {words}")
    await world.wait(hours=2)
    await ada.say("/agenda")
    agenda = ada.last
    await world.wait(hours=3)
    assert "2 overdue reminders" in await ada.tap("Move all", on=agenda)
    assert await ada.tap("Move all", on=agenda) == ""
    await ada.say("/undo")
    assert "3 overdue reminders" in await ada.say("/agenda move to thursday")
    came = [f"{line.at:%a %H:%M}" for line in await world.wait(days=3)]
    assert came == ["Thu 11:00", "Thu 12:00", "Thu 15:00"]


async def test_moving_all_does_not_double_a_repeat(world, ada):
    await ada.say("remind me every day at 11am to take the pill")
    await world.wait(hours=2)
    assert "at its next turn" in await ada.say("/agenda move")
    assert (await ada.say("/agenda tomorrow")).count("pill") == 1


async def test_a_reminder_with_no_time_is_kept_as_a_to_do(world, ada):
    for task in ("ring the vet", "post the letter", "pay the milkman"):
        assert "on your to-do list" in await ada.say(f"remind me to {task}")
    assert "taken it off" in await ada.tap("Never mind")
    await world.wait(days=2)
    await ada.say("remind me to ring the vet")
    await ada.tap("In 1 hour")
    await world.wait(hours=1)
    await ada.tap("Done")
    assert await world.column("SELECT text FROM list_items WHERE done_at IS NULL") == ["post the letter"]
    await ada.say("/undo")
    assert await world.column("SELECT count(*) FROM list_items WHERE done_at IS NULL") == [2]


async def test_a_reminder_of_a_finished_step_is_not_overdue(world, ada):
    await ada.say("/goal add Paint the door\nBuy paint\nPaint")
    await ada.say("remind me in 5 minutes to shop for goal 1 step 1")
    await world.wait(minutes=6)
    await ada.say("/goal step 1 done")
    assert await ada.say("/agenda overdue") == "Nothing is overdue."


async def test_help_has_every_command_under_one_topic_and_the_menu_is_short(ada, ben):
    names = sorted(each.name for each in COMMANDS)
    assert sorted(name for topic in TOPICS for name in topic.commands.split()) == names
    assert (len(MENU) <= 10, set(MENU) <= set(names)) == (True, True)
    assert "/invite" in await ada.say("/help")
    assert "/todo – " in await ada.tap("Keep lists")
    assert "/invite" not in await ben.say("/help people")


async def test_settings_are_a_menu_whose_every_choice_works(ada):
    await ada.say("/settings")
    menu = ada.last
    assert not any("_" in label for label in labels(menu))
    for setting in (each for each in labels(menu) if not each.startswith("Language")):  # That has its own story.
        await ada.tap(setting, on=menu)
        page = ada.last
        for choice in labels(page)[:-1]:
            assert choice.casefold() in (await ada.tap(choice, on=page)).casefold()
            assert "Undo" in labels(ada.last)


async def test_the_twelve_hour_clock_is_used_wherever_a_time_is_shown(world, ada, maps):
    await ada.say("/settings clock 12")
    await ada.send("file", calendar(event("Choir", "20270113T120000Z", "DTEND:20270113T133000Z")), name="a.ics")
    said = (
        "remind me every day at 17:30 to stretch",
        "/event dentist tomorrow 00:15",
        "/reminders",
        "/agenda",
        "/today",
    )
    answers = [
        await ada.say(words)
        for words in (
            *said,
            "/go museum by 6pm",
            "/timezone London",
            "/mute 4h",
            "/settings quiet_hours 9pm-7am",
            "/visits checkin",
        )
    ]
    assert [each for each in answers if not re.search(r"\d:\d\d [ap]m", each)] == []
    assert re.findall(r"\b\d\d?:\d\d\b(?! [ap]m)", "\n".join(answers).replace("/settings brief 08:00", "")) == []
    assert all(part in answers[3] for part in ("5:30 pm", "12:15 am", "12:00 pm–1:30 pm"))


async def test_after_nights_down_today_s_brief_comes_once(world, ada):
    await ada.say("/settings brief 08:00")
    await ada.say("/goal add Swim\nPractise")
    [brief] = [each for each in await world.restart(down=timedelta(hours=45, minutes=50)) if each.kind == "reminder"]
    assert "Thu" in text(brief)


async def test_a_move_east_past_the_brief_s_time_brings_it_at_once(world, ada):
    await ada.say("/settings brief 11:00")
    await ada.say("/goal add Swim\nPractise")
    assert "Practise" in await ada.say("/timezone Europe/Moscow")
    assert "Practise" not in await ada.say("/timezone Asia/Dubai")
