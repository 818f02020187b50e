"""Timers, repeats from completion, pauses, places, files, early ticks and the record."""

import json
from contextlib import aclosing

import pytest

from bot.settings import Settings
from bot.wiring.components import build_components
from core.events import ButtonTap, Quote, TextMessage
from core.http import Http
from core.message import RemoteFile
from storage import users
from tests.stories.town import HOME, LIDL
from tests.stories.world import labels, text

TURNS = "SELECT status FROM reminders WHERE series_id IS NOT NULL ORDER BY id"


async def tool(world, name, **arguments):
    settings = Settings(**world.options)
    caller = settings.defaults.caller(await users.owner(world.db), world.clock.now())
    async with aclosing(Http()) as http:
        toolbox = build_components(settings, world.db, http, world.clock).toolbox
        return (await toolbox.call(name, json.dumps(arguments), caller)).text


async def test_timers_and_alarms_as_people_write_them(ada):
    for said, expected in {
        "/timer 5 min": "10:20: Timer for 5 minutes",
        "/timer 20": "10:35: Timer for 20 minutes",
        "/timer 10 min pasta": "10:25: pasta",
        "/timer 10 pasta": "10:25: pasta",
        "/timer pasta 10m": "10:25: pasta",
        "/timer for 1h30 roast in oven": "11:45: roast in oven",
        "/timer half an hour": "10:45: Timer for 30 minutes",
        "/timer 3 min for the eggs": "10:18: the eggs",
        "/timer soup": "Try /timer 5 min",
        "/timer 0": "Try /timer 5 min",
        "/alarm 6:30am": "Wed 13 Jan, at 06:30: Alarm",
        "/alarm 6:30": "Wed 13 Jan, at 06:30: Alarm",
        "/alarm 7 gym": "at 07:00: gym",
        "/alarm gym 7pm": "at 19:00: gym",
        "/alarm weekdays at 7": "every weekday at 07:00",
        "/alarm 20 min": "10:35: Alarm",
        "/alarm": "Try /alarm 6:30am",
    }.items():
        assert expected in await ada.say(said), said


async def test_a_timer_is_listed_and_rings(world, ada):
    await ada.say("/timer 5 min pasta")
    assert "pasta: 5 minutes left" in await ada.say("/timer")
    [ring] = await world.wait(minutes=5)
    assert "Time is up" in text(ring)
    assert "No timer" in await ada.say("/timer")


async def test_the_tool_sets_timers_and_alarms_without_a_task(world, ada):
    await ada.say("/start")
    await tool(world, "reminder_set", when="5 minutes")
    await tool(world, "reminder_set", when="6am")
    await tool(world, "reminder_set", task="Timer", when="in 1 hour")
    assert await world.column("SELECT kind FROM reminders") == ["timer", "alarm", "timer"]


async def test_the_tools_read_an_alarm_s_hour_as_the_morning(world, ada):
    await ada.say("/start")
    assert "07:00" in await tool(world, "reminder_set", when="weekdays at 7")
    assert "06:30" in await tool(world, "reminder_change", which="alarm", when="6:30")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("to water the fern every 3 days after I do it", "every 3 days after it is done, at 09:00"),
        ("2 weeks after done to water the fern", "every 2 weeks after it is done"),
        ("to water the fern every month at 6pm after I've done it", "every month after it is done, at 18:00"),
        ("to water the fern every 6 hours after the last time", "every 6 hours after it is done"),
    ],
)
async def test_repeats_from_completion_are_read(ada, said, expected):
    answer = await ada.say(f"remind me {said}")
    assert expected in answer
    assert ": water the fern\n" in answer


async def test_a_repeat_from_completion_waits_for_its_tick(world, ada):
    await ada.say("remind me to water the fern every 3 days after I do it")
    assert len(await world.wait(days=8)) == 1
    assert "once its last turn is ticked off" in await ada.say("/reminders")
    assert "Sat 23 Jan at 09:00" in await ada.say("/done")
    await ada.tap("Undo")
    assert "Sat 23 Jan at 09:00" in await ada.say("/done fern")
    await world.wait(days=1)
    assert "Sun 24 Jan at 09:00" in await ada.say("/done fern")
    assert len(await world.wait(days=3)) == 1
    await tool(world, "reminder_cancel", which=str(max(await world.column("SELECT id FROM reminders"))))
    assert "Wed 27 Jan" in await ada.say("/reminders")


async def test_a_pause_skips_repeats_keeps_single_ones_and_lets_new_timers_ring(world, ada):
    await ada.say("remind me every day at 8am to stretch")
    await ada.say("remind me tomorrow at 5pm to call Jo")
    assert "2 reminders until Sat 16 Jan" in await ada.say("/reminders pause until Saturday")
    assert (await ada.say("/reminders")).count("paused until Sat 16 Jan") == 2
    await ada.say("/timer 5 min")
    assert len(await world.wait(days=3)) == 1
    assert [text(line) for line in await world.wait(days=1)] == ["⏰ stretch", "⏰ call Jo"]
    assert "paused" not in await ada.say("/reminders")


async def test_resuming_brings_back_the_old_times_and_what_fell_due(world, ada):
    await ada.say("remind me every day at 8am for 5 days to stretch")
    await ada.say("remind me tomorrow at 5pm to call Jo")
    await ada.say("/reminders pause all for 2 weeks")
    await world.wait(days=2)
    assert "Fri 15 Jan, at 08:00" in await ada.say("/reminders resume stretch")
    await ada.say("/reminders resume")
    await world.wait(seconds=1)
    assert text(ada.last) == "⏰ call Jo"
    await ada.say("/reminders pause stretch until 1 March")
    assert await world.wait(days=60) == []


async def test_a_bad_pause_is_explained(ada):
    await ada.say("remind me on 1 June to pay for parking")
    for said, expected in {
        "pause until whenever": "until Friday",
        "pause until 1 March 2030": "a year at most",
        "pause yoga until Friday": "No open reminder matches",
        "pause parking until Friday": "does not come before",
        "pause pay for parking": "For how long",
        "resume": "No reminder is paused",
    }.items():
        assert expected in await ada.say(f"/reminders {said}"), said


@pytest.mark.parametrize("words", ["whenever I get to", "every time I pass"])
async def test_it_comes_at_each_arrival_until_cancelled(world, ada, maps, words):
    async def there_and_back():
        return await ada.travel(HOME, LIDL, 8) + await world.wait(minutes=5) + await ada.travel(LIDL, HOME, 8)

    assert "every time you" in await ada.say(f"remind me to take a bag {words} Lidl")
    assert [len(await there_and_back()) for _ in range(2)] == [1, 1]
    assert await world.column(TURNS) == ["missed", "fired"]
    await ada.say("/done bag")
    await tool(world, "reminder_cancel", which="bag")
    assert await there_and_back() == []


@pytest.mark.parametrize("how", ["At home", "/snooze when I get home", "/snooze until I get home", "/snooze home"])
async def test_a_snooze_can_last_until_a_place(world, ada, maps, how):
    await ada.say("remind me in 5 minutes to feed the cat")
    await ada.travel(HOME, LIDL, 8)
    assert "when you get home" in await (ada.say(how) if how.startswith("/") else ada.tap(how))
    [alert] = await ada.travel(LIDL, HOME, 8) + await world.wait(minutes=5)
    assert "feed the cat" in text(alert)


async def test_a_file_comes_back_even_after_a_question_about_the_time(world, ada):
    file = RemoteFile("document", "id", "tax.pdf")
    await ada.do(TextMessage("remind me about this", Quote(900, "", file)))
    await ada.say("in 5 minutes")
    [alert] = await world.wait(minutes=5)
    assert (alert.message.file, len(labels(alert))) == (file, 4)


async def test_an_early_tick_silences_that_turn_and_is_on_record(world, ada):
    await ada.say("remind me every day at 6pm to take my pills")
    assert "hasn't been ticked off today" in await ada.say("/reminders log pills")
    assert "Wed 13 Jan, at 18:00" in await ada.say("/done pill")
    assert "already, since today at 10:15" in await ada.say("/done pills")
    assert await world.wait(hours=12) == []
    assert "ticked it off today at 10:15" in await tool(world, "reminder_log", which="pills")


async def test_unticked_turns_do_not_pile_up_and_their_buttons_still_work(world, ada):
    await ada.say("remind me every day at 9am to stretch")
    first, *_ = await world.wait(days=3)
    assert await world.column(TURNS) == ["missed", "missed", "fired"]
    await ada.tap("Done", on=first)
    assert "Missed yesterday at 09:00" in await ada.say("/reminders log stretch")
    await tool(world, "reminder_cancel", which="stretch")
    assert await world.column(TURNS) == ["done", "missed", "cancelled"]


async def test_several_matches_give_buttons_that_work_once_and_only_for_their_owner(world, ada, ben):
    await ada.say("remind me every day at 9am to pay the gas bill")
    await ada.say("remind me friday to pay the water bill")
    await ada.say("/done bill")
    asked = ada.last
    await ben.tap("gas", on=asked)
    assert await world.column(TURNS) == []
    await ada.tap("gas", on=asked)
    await ada.tap("gas", on=asked)
    assert await world.column(TURNS) == ["done"]


async def test_one_that_came_has_a_page_and_can_be_moved_or_dropped(world, ada):
    await ada.say("remind me in 5 minutes to call Jo")
    await world.wait(days=20)
    [page] = await ada.do(ButtonTap("reminder:1:0", None))
    assert labels(page)[:3] == ["Done", "Reschedule", "Drop"]
    assert "Dropped" in await ada.tap("Drop")
    await ada.tap("Undo")
    assert "at 17:00" in await tool(world, "reminder_change", which="Jo", when="5pm")


@pytest.mark.parametrize("alarm", ["weekdays at 7", "7am"])
@pytest.mark.parametrize(("answer", "clock"), [("6:30", "06:30"), ("make it 5:45", "05:45"), ("6:30pm", "18:30")])
async def test_an_alarm_s_new_hour_is_in_the_morning(ada, alarm, answer, clock):
    await ada.say(f"/alarm {alarm}")
    await ada.tap("Change")
    assert f"Jan, at {clock}" in await ada.say(answer)


@pytest.mark.parametrize("how", ["/undo", "/reminders resume"])
async def test_undoing_a_pause_is_resuming(world, ada, how):
    await ada.say("remind me every day at 8am to take my pills")
    await ada.say("/alarm 6:30am")
    await ada.say("/reminders pause until Monday")
    assert "Mon 18 Jan at 06:30" in await ada.say("/alarm list")
    await world.wait(hours=23)
    assert "2 reminders" in await ada.say(how)
    assert [f"{line.at:%d %H:%M}" for line in await world.wait(days=1)] == ["14 06:30", "14 08:00"]


async def test_a_cancelled_repeat_comes_back_from_its_next_turn(world, ada):
    await ada.say("remind me every day at 8am to take my pills")
    await ada.say("/reminders cancel pills")
    await world.wait(hours=23)
    assert "Thu 14 Jan, at 08:00" in await ada.say("/undo")


async def test_done_finds_to_dos_deadlines_and_habits(world, ada):
    for said in ("/todo book dentist", "/todo run the dishwasher", "/deadline tax return 31 Jan", "/habits add run"):
        await ada.say(said)
    assert "book dentist" in await ada.say("/done book dentist")
    assert "Done: tax return" in await ada.say("/done tax")
    await ada.say("/done run")
    assert "already" in await ada.say("/habits done run")
    assert await world.column("SELECT text FROM list_items WHERE done_at IS NULL") == ["run the dishwasher"]
    assert "No open reminder, to-do" in await ada.say("/done book dentist")


async def test_an_overdue_reminder_is_counted_and_can_be_cancelled_by_name(world, ada):
    await ada.say("remind me in 5 minutes to book vet")
    await world.wait(days=1)
    assert "1 reminder is overdue: /agenda overdue" in await ada.say("/reminders")
    await ada.say("remind me on Friday to pay the vet")
    assert "1 reminder is overdue" in await ada.say("/reminders")
    assert "Which one" in await ada.say("/reminders cancel vet")
    assert "Dropped: book vet" in await ada.say("/reminders cancel book vet")
    assert "overdue" not in await ada.say("/reminders")


@pytest.mark.parametrize(
    ("said", "cancelled"),
    [
        ("/alarm cancel 7am", ["Alarm"]),
        ("/alarm 7am off", ["Alarm"]),
        ("/alarm delete the 8 alarm", ["gym"]),
        ("/alarm stop gym", ["gym"]),
        ("/alarm cancel 9am", []),
        ("/alarm cancel tomorrow 7am", []),
        ("/alarm cancel", []),
        ("/timer cancel 5 min", ["Timer for 5 minutes"]),
        ("/timer stop pasta", ["pasta"]),
        ("/timer cancel 20", []),
    ],
)
async def test_alarms_and_timers_are_cancelled_or_else_shown(world, ada, said, cancelled):
    for each in ("/alarm weekdays at 7", "/alarm 8 gym", "/timer 5", "/timer 10 pasta", said):
        await ada.say(each)
    assert await world.column("SELECT text FROM reminders WHERE status = 'cancelled'") == cancelled
    assert await world.column("SELECT count(*) FROM reminders") == [4]
    assert [label.split()[0] for label in labels(ada.last)] == (["Undo"] if cancelled else ["Cancel", "Cancel"])


@pytest.mark.parametrize("said", ["/timer cancel 5 min", "cancel the 5 minute timer"])
async def test_a_timer_is_found_by_its_length_after_a_change_of_language(world, ada, said):
    for each in ("/language de", "/timer 5 min", "/timer 5 hours", "/language en", said):
        await ada.say(each)
    assert await world.column("SELECT status FROM reminders ORDER BY id") == ["cancelled", "pending"]


async def test_a_snooze_can_be_undone_and_the_reminder_answered_anew(world, ada):
    await ada.say("remind me in 1 minute to stretch")
    await world.wait(minutes=1)
    await ada.tap("1 hour")
    await ada.tap("Undo")
    assert await world.wait(hours=2) == []
    assert await ada.tap("Done") == "✅ stretch\nDone."


async def test_a_task_that_the_to_do_list_refuses_is_said_not_to_be_kept(ada, monkeypatch):
    monkeypatch.setattr("agenda.lists.changes.MAX_ITEMS", 1)
    assert "on your to-do list, and stays" in await ada.say("remind me to call Jo")
    assert "not kept" in await ada.say("remind me to buy milk")


async def test_a_place_answers_the_question_when(world, ada, maps):
    await ada.say("remind me to buy milk")
    assert "when you get to Lidl: buy milk" in await ada.say("when I get to Lidl")
    assert "9000" not in await ada.say("/todo")
    [alert] = await ada.travel(HOME, LIDL, 8) + await world.wait(minutes=5)
    await ada.tap("Done", on=alert)
    assert await world.column("SELECT text FROM list_items WHERE done_at") == ["buy milk"]
    await ada.say("remind me to call Jo")
    assert ": buy eggs" in await ada.say("remind me when I get to Lidl to buy eggs")


@pytest.mark.parametrize("opening", ["remind me later to", "remind me later on to", "/remind later"])
async def test_later_is_no_part_of_the_task(world, ada, opening):
    await ada.say(f"{opening} defrost chicken")
    await ada.say("6pm")
    assert await world.column("SELECT text FROM reminders") == ["defrost chicken"]
