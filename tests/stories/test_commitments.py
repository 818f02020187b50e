"""Events, deadlines, promises, occasions and things owed."""

from datetime import time, timedelta

import pytest

from agenda import commitments
from agenda.commitments import dates, service
from core.schedule import Repeat
from core.user import Caller
from language import when
from storage.commitments import Dated
from tests.standins.feed import calendar, event
from tests.stories.world import LONDON, START, labels, text


def times(lines):
    return [f"{line.at.astimezone(LONDON):%d %b %H:%M}" for line in lines]


def caller(world):
    return Caller(1, LONDON, world.clock.now())


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("/event dentist Thursday 10:15", ["13 Jan 18:00", "14 Jan 09:15"]),
        ("/event Thursday 10:15 dentist, notice 1 day and 2h", ["13 Jan 10:15", "14 Jan 08:15"]),
        ("/event dentist Thursday 10:15, no notice", []),
        ("/event call in 20 minutes", ["12 Jan 10:35"]),
        ("/event choir every Thursday 7pm", ["13 Jan 18:00", "14 Jan 18:00", "20 Jan 18:00", "21 Jan 18:00"]),
        ("/deadline give notice on the flat 22 January", ["15 Jan 09:00", "21 Jan 09:00", "22 Jan 09:00"]),
        ("/deadline finish the report Friday", ["14 Jan 09:00", "15 Jan 09:00"]),
        ("/birthday Mum 20 January 1960", ["13 Jan 09:00", "20 Jan 09:00"]),
        ("/owed refund by Friday", ["16 Jan 09:00"]),
    ],
)
async def test_each_notice_comes_once_across_restarts(world, ada, words, expected):
    await ada.say(words)
    lines = await world.wait(days=2) + await world.restart() + await world.wait(days=10)
    assert times(lines) == expected


async def test_notices_follow_a_move_and_none_is_stale_after_downtime(world, ada):
    await ada.say("/event dentist Thursday 10:15, notice 2 days, 1 day and 1 hour")
    assert any("calendar.google.com" in (span.url or "") for span in ada.last.message.text.spans)
    assert "Fri 22 Jan at 10:15" in await ada.say("/event move dentist to 22 January")
    assert await world.wait(days=5) == []
    [late] = await world.restart(down=timedelta(days=4, hours=5))
    assert "tomorrow at 10:15" in text(late)
    assert await world.restart(down=timedelta(days=2)) == []


async def test_one_departure_has_one_alert_whatever_its_sources(world, ada, maps):
    await ada.say("/event tour tomorrow 3pm at the museum")
    await ada.say("/event Tour of the museum tomorrow 3pm at museum")
    await ada.send("file", calendar(event("Tour", "20270113T150000Z")), name="a.ics")
    await world.wait(hours=20)
    [alert] = await world.wait(hours=8, minutes=35)
    assert ("Leave by" in text(alert), labels(alert)) == (True, ["Watch the trip"])
    assert "Museum" in await ada.tap("Watch the trip")


async def test_a_leap_day_birthday_comes_every_year_and_is_exported(world, ada):
    assert "Bo's birthday: Sun 28 Feb" in await ada.say("/birthday Bo 29 February")
    found = await commitments.between(world.db, caller(world), world.clock.now(), world.clock.now() + timedelta(800))
    assert [str(each.day) for each in found] == ["2027-02-28", "2028-02-29", "2029-02-28"]
    await ada.say("/calendar export")
    exported = ada.last.message.document.content
    assert (b"DTSTART;VALUE=DATE:20270228" in exported, b"BYMONTHDAY=-1" in exported) == (True, True)
    await ada.say("/timezone Auckland")
    assert "Sun 28 Feb" in await ada.say("/birthday")


async def test_a_repeating_deadline_is_overdue_once_and_a_double_tap_finishes_one(world, ada, ben):
    await ada.say("/deadline timesheet every Friday")
    notice = (await world.wait(days=12))[-1]
    assert [each.day.day for each in await commitments.overdue(world.db, caller(world))] == [22]
    assert "Done" not in await ben.tap("Done", on=notice)
    assert "next is Fri 29 Jan" in await ada.tap("Done", on=notice)
    await ada.tap("Done", on=notice)
    assert "Fri 29 Jan" in await ada.say("/deadline")
    assert await commitments.overdue(world.db, caller(world)) == []


async def test_move_takes_a_typed_time_and_undo_refuses_after_another_change(ada):
    await ada.say("/event dentist Thursday 10:15")
    added = ada.last
    await ada.tap("Change")
    await ada.tap("Move")
    assert "Thu 14 Jan at 15:00" in await ada.say("3pm")
    assert "Undone" not in await ada.tap("Undo", on=added)
    assert "Thu 14 Jan at 10:15" in await ada.say("/undo")
    assert "off your agenda" in await ada.say("/undo")


async def test_moving_a_repeat_to_another_day_moves_only_the_next_one(world, ada):
    await ada.say("/event choir every Wednesday 7pm")
    assert "Thu 14 Jan at 19:00" in await ada.say("/event move choir to Thursday")
    found = await commitments.between(world.db, caller(world), world.clock.now(), world.clock.now() + timedelta(16))
    assert [each.day.day for each in found] == [14, 20, 27]


@pytest.mark.parametrize("born", ["3/25/1960", "1960-03-25", "25 March 1960"])
async def test_a_date_of_birth_gives_the_next_birthday(ada, born):
    assert "Ann's birthday: Thu 25 Mar" in await ada.say(f"/birthday Ann {born}")


async def test_a_mention_can_be_undone_and_is_not_found_again(world, ada):
    await ada.say("By the way, my car insurance expires on the 31st")
    assert "Undone" in await ada.say("/undo")
    assert await world.wait(days=20) == []


@pytest.mark.parametrize(("words", "label"), [("/memory insurance", "Delete 1"), ("/memory clear", "Yes")])
async def test_forgetting_reaches_a_closed_mention_and_spares_what_was_added(world, ada, words, label):
    await ada.say("/event dentist Thursday 10:15")
    await ada.say("By the way, my car insurance expires on the 31st")
    await world.wait(minutes=10)
    assert "Done: Car insurance" in await ada.say("insurance is paid")
    await ada.say(words)
    await ada.tap(label)
    assert await world.column("SELECT title FROM commitments") == ["dentist"]
    assert await world.column("SELECT id FROM undo WHERE detail LIKE '%insurance%'") == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("/event dentist", "I need a date"),
        ("/event tomorrow 3pm", "What is it called"),
        ("/event dentist Friday, notice purple", "as notice"),
        ("/event stretch every 2 hours", "once a day"),
        ("/event cancel dentist", "nothing called"),
        ("/event move dentist to Friday", "nothing called"),
        (f"/event {'long ' * 30} Friday", "long for a title"),
    ],
)
async def test_bad_input_is_refused_in_words(world, ada, words, expected):
    assert expected in await ada.say(words)
    assert await world.column("SELECT id FROM commitments") == []


async def test_the_limit_is_stated(ada, monkeypatch):
    monkeypatch.setattr(service, "MAX_COMMITMENTS", 1)
    await ada.say("/event dentist Friday")
    assert "the limit" in await ada.say("/event party Saturday")


async def coming(world, days=16):
    found = await commitments.between(world.db, caller(world), world.clock.now(), world.clock.now() + timedelta(days))
    return times(found)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("from Thursday to Friday", "15 Jan 15:00"),
        ("Thursday to Friday", "15 Jan 15:00"),
        ("from 3pm to 4pm", "14 Jan 16:00"),
        ("from 3 to 4pm", "14 Jan 16:00"),
        ("from the 14th to the 20th", "20 Jan 15:00"),
        ("from Thursday at 3pm to Friday at 9am", "15 Jan 09:00"),
        ("to Friday from 1pm to 2pm", "15 Jan 13:00"),
        ("Friday at 4pm", "15 Jan 16:00"),
        ("on Friday", "15 Jan 15:00"),
        ("1 hour later", "14 Jan 16:00"),
        ("half an hour earlier", "14 Jan 14:30"),
        ("to a day earlier", "13 Jan 15:00"),
        ("by a week", "21 Jan 15:00"),
        ("2 days", "16 Jan 15:00"),
        ("a day later at 9am", "15 Jan 09:00"),
        ("in an hour", "12 Jan 11:15"),
        ("a week earlier", "14 Jan 15:00"),
        ("from Monday to Friday", "14 Jan 15:00"),
    ],
)
async def test_a_move_goes_to_the_new_time_or_counts_from_the_old(world, ada, words, expected):
    await ada.say("/event dentist Thursday 3pm")
    reply = await ada.say(f"/event move dentist {words}")
    assert (await coming(world), "Moved" in reply) == ([expected], expected != "14 Jan 15:00")


@pytest.mark.parametrize(
    ("words", "reply", "left"),
    [
        ("cancel dentist Friday", "Cancelled", [13, 18, 20]),
        ("done dentist on Monday at 9am", "Done", [13, 15, 20]),
        ("cancel dentist Thursday", "changed nothing", [13, 15, 18, 20]),
        ("cancel choir tomorrow", "Skipped", [15, 18, 20]),
        ("cancel choir 20 January", "only its next turn", [13, 15, 18, 20]),
        ("move choir from 20 January to 21 January", "only its next turn", [13, 15, 18, 20]),
        ("cancel choir every Wednesday", "all its repeats", [15, 18]),
    ],
)
async def test_a_day_after_the_title_says_which_one_is_meant(world, ada, words, reply, left):
    for each in ("dentist Friday 3pm", "dentist Monday 9am", "choir every Wednesday 7pm"):
        await ada.say(f"/event {each}")
    assert reply in await ada.say(f"/event {words}")
    assert [int(each[:2]) for each in await coming(world, 10)] == left


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("dentist Thursday 3pm, remind me 2 hours before", ["14 Jan 13:00"]),
        ("dentist Thursday 3pm and remind me the day before", ["13 Jan 15:00"]),
        ("dentist Thursday 3pm with a reminder an hour before", ["14 Jan 14:00"]),
        ("remind me 2 hours before dentist Thursday 3pm", ["14 Jan 13:00"]),
        ("dentist Thursday 3pm, don't remind me", []),
    ],
)
async def test_remind_me_asks_for_notice(world, ada, words, expected):
    await ada.say(f"/event {words}")
    assert (await world.column("SELECT title FROM commitments"), await coming(world)) == (["dentist"], ["14 Jan 15:00"])
    assert times(await world.wait(days=3)) == expected


@pytest.mark.parametrize(
    ("words", "later"), [("/birthday Mum 20 January", "20 Jan 09:00"), ("/event dentist Thursday 3pm", "14 Jan 14:00")]
)
async def test_got_it_on_an_early_notice_keeps_the_day_itself(world, ada, words, later):
    await ada.say(words)
    [early] = await world.wait(days=1, hours=9)
    assert "Done" not in labels(early)
    await ada.tap("Got it")
    assert len(await coming(world)) == 1
    assert times(await world.wait(days=8)) == [later]


async def test_a_limit_gives_the_first_of_the_same_list(world, ada):
    for words in ("pills every day 8am", "log every day", "bins every Thursday 7pm", "form Friday", "tax 25 January"):
        await ada.say(f"/deadline {words}")
    await world.restart(down=timedelta(days=9))
    who, now = caller(world), world.clock.now()
    every, late = (
        await commitments.between(world.db, who, now, now + timedelta(9)),
        await commitments.overdue(world.db, who),
    )
    assert times(late) == ["14 Jan 19:00", "15 Jan 00:00", "20 Jan 00:00", "21 Jan 08:00"]
    for limit in range(1, 7):
        assert await commitments.between(world.db, who, now, now + timedelta(9), limit) == every[:limit]
        assert await commitments.overdue(world.db, who, limit) == late[:limit]


@pytest.mark.parametrize("zone", ["Europe/London", "America/Nuuk"])
@pytest.mark.parametrize(("unit", "every"), [("day", 1), ("day", 2), ("week", 1)])
@pytest.mark.parametrize("clock", [time(1, 30), time(23, 30)])
def test_turns_agree_with_the_time_grammar_across_a_change_of_clocks(zone, unit, every, clock):
    rule = Repeat(unit, every, zone, START, (clock,), (0, 5, 6), until=START + timedelta(100))
    dated, since = Dated(1, START, None, rule, described=True), START + timedelta(60)
    assert list(dates.starts(dated, Caller(1, LONDON, START), since)) == list(when.occurrences(rule, since))
