"""Habits: targets, ticks, streaks, pictures, and the nudge before one is missed."""

import json
from datetime import date, timedelta

import pytest

from actions.habits import MAX_HABITS, due_today
from agenda.habits.progress import streak
from core.events import TextMessage
from core.habit_target import Target
from core.user import Caller
from language.en.habits import find_day, read_new_habits
from storage import habits
from storage.habits import EarlierTarget, HabitLog, Pause
from tests.stories.world import LONDON, START, labels, text


def january(day):
    return date(2027, 1, day)  # The 4th is a Monday.


async def ticks(world, user_id=1):
    return {each.name: each.log.ticks for each in await habits.list_habits(world.db, user_id)}


async def nudges(world, **length):
    return [line for line in await world.wait(**length) if line.kind == "nudge"]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("run three times a week", [("run", 3, "week")]),
        ("3x a week run", [("run", 3, "week")]),
        ("run 3x/week", [("run", 3, "week")]),
        ("run, 3 per week", [("run", 3, "week")]),
        ("run at least 2-3 TIMES a Week", [("run", 2, "week")]),
        ("run 5k twice weekly", [("run 5k", 2, "week")]),
        ("walk 5 days a week", [("walk", 5, "week")]),
        ("walk on weekdays", [("walk", 5, "week")]),
        ("walk 7 days a week", [("walk", 1, "day")]),
        ("floss twice a day", [("floss", 2, "day")]),
        ("call Gran 4 times a month", [("call Gran", 4, "month")]),
        ("read 20 pages a day", [("read 20 pages", 1, "day")]),
        ("push-ups 50 a day", [("push-ups 50", 1, "day")]),
        ("read the Daily Post every week", [("read the Daily Post", 1, "week")]),
        ("stretch and breathe every day", [("stretch and breathe", 1, "day")]),
        ("run weekly and read daily\nfloss", [("run", 1, "week"), ("read", 1, "day"), ("floss", 1, "day")]),
    ],
)
def test_a_target_is_told_from_the_name(words, expected):
    assert [(name, target.times, target.period) for name, target in read_new_habits(words)] == expected


def test_a_day_is_today_or_one_gone_by():
    days = {"today": 12, "Tuesday": 12, "this morning": 12, "yesterday": 11, "last night": 11, "on sat": 9}
    days |= {"last tuesday": 5, "5 days ago": 7, "8 Jan": 8, "yesterday evening": 11}
    days |= {"tomorrow": None, "last week": None, "soup": None}
    found = {words: find_day(words, Caller(1, LONDON, START)) for words in days}
    assert found == {words: day and january(day) for words, day in days.items()}


@pytest.mark.parametrize(
    ("target", "ticked", "more", "expected"),
    [
        (Target(), [24, 25, 26], {}, 3),
        (Target(), [23, 24, 25], {}, 0),
        (Target(), [20, 21, 26, 27], {"pauses": (Pause(january(22), january(25)),)}, 4),
        (Target(), [20, 21], {"pauses": (Pause(january(22)),)}, 2),
        (Target(2), [25, 26], {}, 0),
        (Target(2, "week"), [10, 11, 17, 18, 19], {}, 2),
        (Target(2, "week"), [11, 12, 18, 25, 26], {}, 1),
        (Target(3, "week"), [7, 8, 11, 12], {"earlier_targets": (EarlierTarget(2, january(24)),)}, 2),
        (Target(1, "week"), [11, 18], {"earlier_targets": (EarlierTarget(2, january(24)),)}, 1),
        (Target(2, "month"), [7, 20], {}, 1),
    ],
)
def test_a_streak_is_broken_only_by_a_whole_period_that_was_missed(target, ticked, more, expected):
    log = HabitLog(target, january(7), {january(day): 1 for day in ticked}, **more)
    assert streak(log, january(27)) == expected


async def test_the_list_updates_in_place_and_a_double_tap_or_another_user_s_does_nothing(world, ada, ben):
    await ada.say("/habit add run 3x a week, floss twice a day")
    await ada.say("/habits")
    listed = ada.last
    await ben.tap("Run", on=listed)
    assert await ticks(world) == {"Run": {}, "Floss": {}}
    for label in ("Floss", "Floss", "Run"):
        await ada.tap(label, on=listed)
    assert (ada.last.kind, ada.last.message_id) == ("edit", listed.message_id)
    assert labels(ada.last) == ["✅ Run", "⬜ Floss 1/2", "More…", "Undo"]
    assert "Run: 0 of 3" in await ada.tap("Undo")
    assert await ticks(world) == {"Run": {}, "Floss": {january(12): 1}}


async def test_yesterday_s_list_ticks_today_and_never_unticks(world, ada):
    await ada.say("/habits add run\nread")
    await ada.say("/habits done read")
    await ada.say("/habits")
    listed = ada.last
    await world.wait(days=1)
    await ada.tap("Run", on=listed)
    await ada.tap("Read", on=listed)
    assert await ticks(world) == {"Run": {january(13): 1}, "Read": {january(12): 1}}


async def test_commands_take_several_habits_and_either_order(world, ada):
    await ada.say("/habits add run 3x a week\ngo to gym weekly\nSunday roast monthly")
    for words in ("done running and gym on Monday", "Run done", "done run, sunday roast", "did saturday run"):
        await ada.say(f"/habits {words}")
    await ada.say("/habits untick run yesterday")
    await ada.say("/habits rename go to gym to walk to work")
    assert await ticks(world) == {
        "Run": {january(9): 1, january(12): 1},
        "Walk to work": {january(11): 1},
        "Sunday roast": {january(12): 1},
    }
    assert "1 of 2 this week" in await ada.say("/habits change run to twice a week")
    assert (await ada.say("/habits pause all")).count("is paused") == 3


async def test_a_tick_belongs_to_the_local_day_on_which_it_was_sent(world, ada):
    await ada.say("/timezone Tokyo")
    await ada.say("/habits add run")
    await world.wait(hours=5)  # It is 00:15 there.
    await ada.do(TextMessage("/habits done"), sent_at=world.clock.now() - timedelta(minutes=20))
    assert "2 days in a row" in await ada.say("/habits done")


async def test_bad_input_is_refused_in_words_and_changes_nothing(world, ada):
    assert "no habits" in await ada.say("/habits done run")
    await ada.say("/habits add morning run\nevening run")
    before = await habits.list_habits(world.db, 1)
    for words, expected in {
        "add": "needs a name",
        "add twice a week": "needs a name",
        "add Morning Run weekly": "already",
        "add swim 9 times a week": "1 to 7",
        "add swim 0 times a day": "1 to 20",
        "add swim every other day": "by the day, week or month",
        "add swim on Mondays": "by the day, week or month",
        f"add swim\n{'x' * 61}": "60 characters",
        "done run": "Which habit",
        "done swim": "no habit called",
        "done morning run and swim": "no habit called “swim”",
        "done morning run tomorrow": "gone by",
        "done morning run 1 November": "31 days",
        "untick morning run": "no tick",
        "target morning run": "How often",
        "rename morning run to evening run": "already",
        "rename": "old name",
        "resume evening": "isn't paused",
        "frobnicate": "/habits add",
    }.items():
        assert expected in await ada.say(f"/habits {words}"), words
    assert await habits.list_habits(world.db, 1) == before


async def test_at_the_limit_the_list_is_one_message_and_one_more_is_refused(world, ada):
    await ada.say("/habits add " + "\n".join(f"{n:x<60}" for n in range(MAX_HABITS)))
    assert "the most" in await ada.say("/habits add run")
    assert len(await ada.do(TextMessage("/habits"))) == 1


async def test_undo_brings_back_a_removed_habit_and_refuses_once_things_have_changed(world, ada):
    await ada.say("/habits add run")
    added = ada.last
    await ada.say("/habits done")
    await ada.tap("Undo", on=added)
    await ada.say("/habits remove run")
    await ada.tap("Undo")
    assert await ticks(world) == {"Run": {january(12): 1}}
    await ada.say("/habits remove run")
    removed = ada.last
    await ada.say("/habits add run")
    await ada.tap("Undo", on=removed)
    assert await ticks(world) == {"Run": {}}


async def test_one_habit_is_shown_as_a_picture_and_a_grid(ada):
    await ada.say("/habits add run")
    await ada.say("/habits done yesterday")
    picture, grid = await ada.do(TextMessage("/habits run"))
    assert picture.message.picture.startswith(b"\x89PNG")
    assert "11 Jan ● ○ · · · · ·" in text(grid)


async def test_a_weekly_habit_is_raised_twice_at_most_and_only_with_no_day_to_spare(world, ada):
    await ada.say("/habits add run three times a week")
    [friday] = await nudges(world, days=3)
    assert (friday.at.date(), "Run: 0 of 3" in text(friday)) == (january(15), True)
    assert "1 of 3" in await ada.tap("Done", on=friday)
    assert await nudges(world, days=1) == []
    await ada.say("/habits done run")
    [sunday] = await nudges(world, days=2)
    assert "on Sun" not in await ada.tap("Done", on=sunday)
    assert await ticks(world) == {"Run": {january(15): 1, january(16): 1, january(17): 1}}


async def test_a_habit_out_of_reach_is_left_alone_and_an_abandoned_one_falls_silent(world, ada):
    await ada.say("/habits add run three times a week")
    assert [line.at.date() for line in await nudges(world, days=45)] == [january(15), january(22), january(29)]


async def test_a_daily_habit_is_raised_in_the_evening_unless_ticked_or_paused(world, ada):
    await ada.say("/habits add read\nfloss")
    await ada.say("/habits pause floss")
    await ada.say("/habits done read")
    assert await nudges(world, days=1) == []
    [nudge] = await nudges(world, hours=10)
    assert (nudge.at.hour, "2 days in a row" in text(nudge), "Floss" in text(nudge)) == (18, True, False)


async def test_due_today_leaves_out_what_is_ticked_met_or_paused(world, ada):
    await ada.say("/habits add run 3x a week\nswim weekly\nread\nfloss\nrow twice a week\ndrink twice a day")
    for words in ("done run and swim yesterday", "done row, drink", "pause floss"):
        await ada.say(f"/habits {words}")
    due = await due_today(world.db, Caller(1, LONDON, START))
    assert due == ["Run: 1 of 3 this week", "Read: not yet today", "Drink: 1 of 2 today"]


async def test_habits_are_exported_and_erased(world, ada, ben):
    for person in (ada, ben):
        await person.say("/habits add run")
        await person.say("/habits done")
    files = [line.message.document for line in await ada.do(TextMessage("/export")) if line.message.document]
    [exported] = json.loads(files[0].content)["habits"]
    assert exported["detail"]["ticks"] == {"2027-01-12": 1}
    await ada.say("/forget everything")
    await ada.tap(labels(ada.last)[0])
    assert await world.column("SELECT count(*) FROM habits") == [1]


@pytest.mark.parametrize("words", ["pause all", "done run and read", "remove run, read", "add row daily, nap daily"])
async def test_a_command_for_several_habits_has_one_receipt_and_one_undo(world, ada, words):
    await ada.say("/habits add run daily, read daily, swim daily")
    before = await habits.list_habits(world.db, 1)
    assert len(await ada.do(TextMessage(f"/habits {words}"))) == 1
    assert await habits.list_habits(world.db, 1) != before
    assert (await ada.say("/undo")).count("Undone") == 1
    assert await habits.list_habits(world.db, 1) == before
    await ada.say("/undo")
    assert await ticks(world) == {}


async def test_undo_of_several_habits_is_refused_once_one_has_changed(world, ada):
    await ada.say("/habits add run daily, read daily")
    await ada.say("/habits done run and read")
    receipt = ada.last
    await ada.say("/habits rename run to jog")
    assert "Undone" not in await ada.tap("Undo", on=receipt)
    assert await ticks(world) == {"Jog": {january(12): 1}, "Read": {january(12): 1}}
