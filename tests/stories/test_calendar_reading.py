"""What real calendar programs write, alarms, and calendars that are large or hostile."""

from datetime import UTC, datetime
from pathlib import Path

import pytest

from agenda.calendar import parse
from tests.standins.feed import Feed, calendar, event
from tests.stories.world import text

FILES = Path(__file__).with_name("calendars")
MAY = datetime(2031, 5, 6, 8, tzinfo=UTC)


@pytest.fixture
async def feed(world):
    with Feed() as feed:
        await world.restart(fetch_allowed_hosts="127.0.0.1")
        yield feed


async def subscribe_in_may(world, ada, feed, name, zone="UTC"):
    await world.restart(down=MAY - world.clock.now())
    await ada.say(f"/timezone {zone}")
    feed.body = (FILES / f"{name}.ics").read_bytes()
    return await ada.say(f"/calendar add {feed.url}")


def alarm(trigger, *lines):
    return "\r\n".join(["BEGIN:VALARM", *lines, f"TRIGGER{trigger}", "END:VALARM"])


def sent(lines):
    return [f"{line.at:%d %H:%M} {text(line)}" for line in lines]


@pytest.mark.parametrize(
    ("name", "zone", "expected"),
    [
        ("all-day-no-length", "UTC", ["6 May all day"]),
        ("date-with-zone", "America/Chicago", ["9 May all day"]),
        ("declined", "UTC", ["7 May 14:00–15:00"]),
        ("duration-weeks", "UTC", ["12 May until Sun 18 May"]),
        ("empty-exdate", "UTC", [f"{day} May all day" for day in (7, 9, 10, 11)]),
        ("lone-override-dates", "UTC", [f"{day} May 10:00–10:30" for day in (7, 21)]),
        ("rule-spaces", "UTC", [f"{day} May 08:30–08:45" for day in (7, 9, 14, 16, 21, 23)]),
        ("shared-uid", "UTC", [f"{day} May 14:00–15:00" for day in (7, 8, 9)]),
        ("until-local", "America/Toronto", [f"{day} May 16:00–17:00" for day in (7, 8, 9)]),
        ("zone-name-space", "UTC", ["8 May 12:00–13:00"]),
        ("zone-offset-or-cities", "UTC", ["8 May 13:00–14:00"]),
    ],
)
async def test_each_sample_is_listed_at_its_right_times(world, ada, feed, name, zone, expected):
    receipt = await subscribe_in_may(world, ada, feed, name, zone)
    assert ("Next:" in receipt, "left out" in receipt, "don't know" in receipt) == (True, False, False)
    await ada.say("/settings clock 24")
    listed = (await ada.say("/calendar May")).splitlines()
    assert [line[4 : 4 + len(each)] for line, each in zip(listed, expected, strict=True)] == expected


async def test_a_day_of_no_length_is_on_its_day_and_not_the_next(world, ada, feed):
    await subscribe_in_may(world, ada, feed, "all-day-no-length")
    assert ["School closed" in await ada.say(words) for words in ("/today", "/agenda tomorrow")] == [True, False]


async def test_what_the_owner_declined_brings_no_alert(world, ada, feed):
    await subscribe_in_may(world, ada, feed, "declined")
    [alert] = await world.wait(hours=30)
    assert "Site tour" in text(alert)


async def test_the_owner_is_known_from_a_google_address_and_another_s_refusal_counts_for_nothing(ada, feed):
    refusals = [f"ATTENDEE;PARTSTAT=DECLINED:MAILTO:{name}@example.org" for name in ("Robin", "lee")]
    feed.body = calendar(
        event("mine", "20270113T090000Z", refusals[0]),
        event("lee's", "20270113T100000Z", refusals[1]),
        event("daily", "20270114T090000Z", "RRULE:FREQ=DAILY;COUNT=2"),
        event("daily", "20270114T090000Z", "RECURRENCE-ID:20270114T090000Z", refusals[0]),
    )
    await ada.say(f"/calendar add {feed.url.replace('basic', 'calendar/ical/robin%40example.org/basic')}")
    assert await ada.say("/calendar") == "Wed 13 Jan 10:00 lee's\nFri 15 Jan 09:00 daily"


@pytest.mark.parametrize(
    ("start", "lines", "expected"),
    [
        (';TZID="GMT+0530":20270114T100000', [], ["Thu 14 Jan 04:30"]),
        (';TZID="(GMT+01.00) Nowhere / Berlin":20270714T100000', [], ["Wed 14 Jul 09:00"]),
        (';TZID="Amsterdam, Berlin, Bern":20270114T100000', [], ["Thu 14 Jan 09:00"]),
        (";TZID=Tokyo Standard Time:20270114T180000", ["RRULE:FREQ=DAILY;UNTIL=20270115T100000"], ["Thu 14 Jan 09:00"]),
        ("20270114T100000", ["RRULE:FREQ=DAILY;;UNTIL=20270115;"], ["Thu 14 Jan 10:00", "Fri 15 Jan 10:00"]),
        ("20270114T100000Z", ["RRULE:", "RDATE:20270115T100000Z, "], ["Thu 14 Jan 10:00", "Fri 15 Jan 10:00"]),
        ("20270114T100000Z", ["DURATION:P1H30M"], ["Thu 14 Jan 10:00–11:30"]),
        ("20270114T100000Z", ["DURATION:P1W1D"], ["Thu 14 Jan 10:00–Fri 22 Jan 10:00"]),
        (";TZID=Asia/Tokyo:20270114", ["DURATION:P0D"], ["Thu 14 Jan all day"]),
        ("20270114T100000Z", [alarm(":soon", "UID:other", "DURATION:x"), "BEGIN:VALARM"], ["Thu 14 Jan 10:00"]),
    ],
)
async def test_other_forms_of_the_same_faults(ada, start, lines, expected):
    await ada.send("file", calendar(event("a", start, *lines)), name="a.ics")
    assert (await ada.say(f"/calendar {expected[0][7:10]}")).splitlines() == [f"{each} a" for each in expected]


async def test_a_newer_file_replaces_all_the_sessions_that_share_its_uid(ada):
    await ada.send("file", calendar(*(event("a", f"202701{day}T100000Z") for day in (13, 14))), name="a.ics")
    await ada.send("file", calendar(event("b", "20270116T100000Z")), name="a.ics")
    assert len((await ada.say("/calendar")).splitlines()) == 3
    await ada.send("file", calendar(event("a", "20270115T100000Z", "SEQUENCE:1")), name="a.ics")
    assert await ada.say("/calendar") == "Fri 15 Jan 10:00 a\nSat 16 Jan 10:00 b"


async def test_one_feed_s_zones_never_reach_the_next_that_its_worker_reads(ada, ben):
    rules = "BEGIN:STANDARD", "DTSTART:19700101T000000", "TZOFFSETFROM:+0300", "TZOFFSETTO:+0300", "END:STANDARD"
    meeting = event("a", ";TZID=Office:20270114T100000")
    zone = "BEGIN:VTIMEZONE", "TZID:Office", *rules, "END:VTIMEZONE"
    assert "07:00 a" in await ada.send("file", calendar(*zone, meeting), name="a.ics")
    assert "10:00 a" in await ben.send("file", calendar(meeting), name="a.ics")


async def test_an_alarm_comes_once_at_its_time(world, ada, feed):
    assert "alarm" in await subscribe_in_may(world, ada, feed, "event-alarm")
    lines = await world.wait(hours=11, minutes=35)
    feed.body = feed.body.replace(b"PT30M", b"PT40M")
    lines += await world.restart() + await world.wait(hours=2)
    assert sent(lines) == ["06 19:30 🔔 Glass collection: tomorrow at 06:30."]


@pytest.mark.parametrize(
    ("start", "lines", "expected"),
    [
        ("20270113T100000Z", [alarm(":-PT1H"), alarm(":PT0S")], ["13 09:00", "13 10:00"]),
        ("20270113T100000Z", ["DURATION:PT2H", alarm(";RELATED=END:-PT5M")], ["13 11:55"]),
        ("20270113T100000Z", [alarm(";VALUE=DATE-TIME:20270112T200000Z")], ["12 20:00"]),
        ("20270113T100000Z", ["RRULE:FREQ=DAILY;COUNT=2", alarm(":-PT10M")], ["13 09:50", "14 09:50"]),
        (";VALUE=DATE:20270114", [alarm(":-PT15H"), alarm(":PT9H")], ["13 09:00", "14 09:00"]),
        ("20270113T100000Z", [alarm(":-P2D")], []),
        ("20270113T100000Z", [alarm(":-PT1H", "ACTION:NONE"), alarm(":-PT2H", "ACKNOWLEDGED:20270113T080000Z")], []),
        ("20270113T100000Z", ["STATUS:CANCELLED", alarm(":-PT1H")], []),
    ],
)
async def test_each_kind_of_alarm(world, ada, start, lines, expected):
    await ada.send("file", calendar(event("a", start, *lines)), name="a.ics")
    assert [line[:8] for line in sent(await world.wait(days=3))] == expected


async def test_an_alarm_follows_its_event_and_a_missed_one_comes_only_while_it_is_of_use(world, ada, feed):
    alarms = alarm(":-PT3H"), alarm(":-PT2H")
    feed.body = calendar(event("moved", "20270112T133500Z", *alarms))
    await ada.say(f"/calendar add {feed.url}")
    await world.wait(minutes=16)
    feed.body = calendar(event("moved", "20270112T170000Z", *alarms), event("over", "20270112T150000Z", *alarms))
    assert await world.wait(minutes=30) == []
    feed.body = feed.body.replace(b"SUMMARY:over", b"SUMMARY:past")
    late = await world.restart(down=datetime(2027, 1, 12, 16, tzinfo=UTC) - world.clock.now())
    assert sent(late) == ["12 16:00 🔔 moved: today at 17:00."]


async def test_a_calendar_s_alarms_can_be_turned_off_and_on(world, ada):
    await ada.send("file", calendar(event("a", "20270112T120000Z", "RRULE:FREQ=DAILY", alarm(":-PT5M"))), name="a.ics")
    assert len(await world.wait(days=1)) == 1
    await ada.tap("No alarms")
    assert await world.wait(days=1) == []
    assert "Its alarms are off." in await ada.say("/calendar list")
    await ada.say("/calendar alarms 1 on")
    assert [line[:8] for line in sent(await world.wait(days=1))] == ["14 11:55"]


@pytest.mark.parametrize(("status", "body"), [(500, b""), (403, b""), (200, b"<html>Unsupported browser</html>")])
async def test_microsoft_s_refusal_comes_with_what_to_do(world, ada, feed, status, body):
    address = feed.url.replace("/private", "/owa/calendar/private")
    await ada.say(f"/calendar add {address}")
    feed.status, feed.body = status, body
    [told] = await world.wait(hours=1)
    for reply in (text(told), await ada.say(f"/calendar add {address}")):
        assert ("Microsoft 365" in reply, "send me the .ics file" in reply) == (True, True)
    assert "Microsoft" not in await ada.say(f"/calendar add {feed.url}")


async def test_control_characters_stay_out_of_the_export(ada):
    await ada.say("/remind tomorrow at 9am to \x1b]0;pwned\x07 water\x9b the \x1b[2Jplants")
    await ada.say("/event dentist\x1b[2J Thursday 3pm")
    await ada.say("/event place dentist: Mill\x1b Lane")
    await ada.say("/calendar export")
    exported = ada.last.message.document.content.decode()
    assert ("plants" in exported, "LOCATION:Mill Lane" in exported) == (True, True)
    assert {each for each in exported if not each.isprintable()} == {"\r", "\n"}


async def test_a_large_calendar_is_replaced_whole_and_leaves_nothing_behind(world, ada, feed):
    for title in ("old", "new"):
        daily = [event(f"{title}{n}", f"20270113T0{n}0000Z", "RRULE:FREQ=DAILY", alarm(":-PT1M")) for n in range(4)]
        feed.body = calendar(*daily)
        await ada.say(f"/calendar add {feed.url}")
    assert (await ada.say("/calendar 1 May")).split()[4::5] == [f"new{n}" for n in range(4)]
    assert await world.column("SELECT count(*) FROM events GROUP BY copy_id") == [4 * 370]
    await ada.say("/calendar remove 1")
    for table in ("events", "event_alarms", "calendar_texts", "calendar_copies"):
        assert await world.column(f"SELECT count(*) FROM {table}") == [0]


async def test_a_feed_that_takes_too_long_is_stopped_and_the_next_is_read(ada, monkeypatch):
    endless = event("never", "20270101T000000Z", "RRULE:FREQ=SECONDLY;COUNT=999999999")
    with monkeypatch.context() as patch:
        patch.setattr(parse, "SECONDS", 0.3)
        assert "takes too long" in await ada.send("file", calendar(endless), name="a.ics")
    assert "Imported" in await ada.send("file", calendar(event("a", "20270114T100000Z")), name="a.ics")
