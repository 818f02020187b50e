from datetime import UTC, datetime

import icalendar
import pytest
import recurring_ical_events

from actions.leave_alerts import physical_place
from storage.calendars import CalendarEvent
from tests.standins.feed import SECRET, Feed, calendar, event
from tests.standins.model_api import Call
from tests.stories.town import HOME, MUSEUM, off
from tests.stories.world import START, text

DENTIST = event("dentist", "20270112T150000Z", "DTEND:20270112T160000Z", "LOCATION:Room 4\\, Museum\\, Testville")


@pytest.fixture
async def feed(world):
    with Feed() as feed:
        await world.restart(fetch_allowed_hosts="127.0.0.1")
        feed.body = calendar("X-WR-CALNAME:Work", DENTIST)
        yield feed


async def upload(person, *parts):
    return await person.send("file", calendar(*parts), name="Invite.ICS")


async def test_repeats_exceptions_moves_and_zones_come_out_right_beside_broken_events(ada):
    weekly = ";TZID=W. Europe Standard Time:202703"
    reply = await upload(
        ada,
        event("stand-up", f"{weekly}08T100000", "RRULE:FREQ=WEEKLY;COUNT=5", f"EXDATE{weekly}15T100000"),
        event("stand-up", f"{weekly}23T120000", f"RECURRENCE-ID{weekly}22T100000"),
        event("stand-up", f"{weekly}29T100000", f"RECURRENCE-ID{weekly}29T100000", "STATUS:CANCELLED"),
        event("broken", "tomorrowish"),
        event("ticking", "20270101T000000Z", "RRULE:FREQ=SECONDLY"),
        event("never", "20270101T000000Z", "RRULE:FREQ=HOURLY;BYMONTH=2;BYMONTHDAY=30;BYSETPOS=2"),
        event("new york", ";TZID=America/New_York:20270316T090000", "DURATION:PT1H"),
        event("floating", "20270330T080000"),
        event("holiday", ";VALUE=DATE:20270310", title="Caf\r\n é day"),
    )
    assert "1 event that could not be read" in reply
    assert "would repeat without bound" in reply
    assert (await ada.say("/calendar March")).splitlines() == [
        "Mon 8 Mar 09:00 stand-up",
        "Wed 10 Mar all day Café day",
        "Tue 16 Mar 13:00–14:00 new york",
        "Tue 23 Mar 11:00 stand-up",
        "Tue 30 Mar 08:00 floating",
    ]
    await ada.say("/timezone Tokyo")
    assert await ada.say("/calendar 30 March") == "Tue 30 Mar 08:00 floating"


@pytest.mark.parametrize(
    ("content", "size", "expected"),
    [
        (b"<html>Sign in</html>", 20, "web page"),
        (b"\x89PNG\x00\x01", 6, "not a calendar"),
        (calendar(), 40, "no events"),
        (b"", 11 * 2**20, "limit of 10 MB"),
        (calendar(event("x", "20270101T000000Z", "RRULE:FREQ=MINUTELY")), 99, "without bound"),
    ],
)
async def test_a_file_that_is_no_use_gets_a_clear_answer(ada, content, size, expected):
    assert expected in await ada.send("file", content, name="a.ics", size=size)


async def test_a_newer_invitation_replaces_the_older_and_a_cancellation_removes_it(ada, ben):
    await upload(ada, DENTIST, event("lunch", "20270113T120000Z"))
    await upload(ada, event("dentist", "20270114T090000Z"))
    assert await ada.say("/calendar") == "Wed 13 Jan 12:00 lunch\nThu 14 Jan 09:00 dentist"
    await upload(ada, "METHOD:CANCEL", event("lunch", "20270113T120000Z"))
    assert await ada.say("/calendar") == "Thu 14 Jan 09:00 dentist"
    assert "no calendar" in await ben.say("/calendar")


async def test_a_feed_is_refreshed_conditionally_and_a_failure_is_told_once(world, ada, feed):
    await ada.say("/settings leave_alerts off")
    assert "Subscribed to “Work”" in await ada.say(f"/calendar add {feed.url.replace('http', 'webcal')}")
    assert await world.wait(hours=1) == []
    assert feed.answered == [200, 304, 304, 304, 304]
    feed.status = 500
    [told] = await world.wait(hours=2) + await world.restart() + await world.wait(hours=1)
    assert "last good copy" in text(told)
    assert "15:00–16:00 dentist" in await ada.say("/today")


async def test_the_address_is_guarded_and_reaches_neither_history_nor_model(world, ada, feed, model):
    await ada.say(f"/calender add {feed.url}")
    await ada.say(f"add my calendar {feed.url}")
    model.script(Call("calendar_list", {"when": "today"}), "The dentist.")
    await ada.say("what's on?")
    assert "15:00–16:00 dentist" in model.requests[-1]["messages"][-1]["content"]
    await world.restart(fetch_allowed_hosts="")
    assert "private or local" in await ada.say(f"/calendar add {feed.url}?2")
    assert SECRET not in repr([model.requests, world.lines, await world.column("SELECT text FROM history")])


async def test_a_leave_by_alert_comes_once_and_its_button_watches_the_trip(world, ada, feed, maps):
    maps.rain_mm, maps.weather_code = 2, 63
    await ada.say(f"/calendar add {feed.url}")
    [alert] = await world.wait(hours=4, minutes=15) + await world.restart() + await world.wait(minutes=5)
    assert text(alert).startswith("📅 Leave by 14:35 for dentist: 20 minutes on foot, rain at 15:00.")
    assert (f"{alert.at:%H:%M}", alert.kind, "google.com/maps" in text(alert)) == ("14:25", "reminder", True)
    assert "watching the way" in await ada.tap("Watch the trip")
    assert [text(line) for line in await ada.travel(HOME, MUSEUM, 20)] == ["🏁 You've arrived at Museum."]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("event moved", ["16:25 📅 Leave by 16:35"]),
        ("user moved", ["14:09 📅 Leave by 14:19"]),
        ("no router", ["14:23 📅 dentist starts"]),
        ("cancelled", []),
        ("already there", []),
        ("video call", []),
    ],
)
async def test_the_alert_follows_changes_and_knows_when_to_keep_quiet(world, ada, feed, maps, change, expected):
    await ada.say(f"/calendar add {feed.url}")
    await world.wait(hours=3)
    feed.body = {
        "event moved": calendar(DENTIST.replace("T15", "T17").replace("T16", "T18")),
        "cancelled": calendar(DENTIST.replace("END:VEVENT", "STATUS:CANCELLED\r\nEND:VEVENT")),
        "video call": calendar(event("a", "20270112T150000Z", "LOCATION:Microsoft Teams Meeting; https://zoom.us/j/1")),
    }.get(change, feed.body)
    await ada.at({"user moved": off(-1000), "already there": MUSEUM}.get(change, HOME))
    maps.down |= {"osrm"} if change == "no router" else set()
    assert [f"{line.at:%H:%M} {text(line)[:16]}" for line in await world.wait(hours=6)] == expected


async def test_other_nudges_wait_while_the_user_is_in_an_event(world, ada):
    await upload(ada, event("workshop", "20270112T130000Z", "DTEND:20270112T143000Z"))
    await ada.say("/goal add Paint the door by 2027-01-20")
    assert [f"{line.at:%H:%M}" for line in await world.wait(hours=6)] == ["14:30"]


async def test_reminders_and_steps_export_with_their_repeats(ada):
    for words in ("every weekday at 9 to stretch, gently; twice", "at 8am and 6:30pm every day to feed the cat"):
        await ada.say(f"remind me {words}")
    await ada.say("/goal add Paint the door by 2027-03-31\nPaint")
    await ada.say("/calendar export")
    exported = icalendar.Calendar.from_ical(ada.last.message.document.content)
    found = recurring_ical_events.of(exported)
    assert [(str(each["SUMMARY"]), each.start.astimezone(UTC)) for each in found.at((2027, 3, 29))] == [
        ("stretch, gently; twice", datetime(2027, 3, 29, 8, tzinfo=UTC))
    ]
    assert sorted(f"{each.start:%H:%M}" for each in found.at((2027, 1, 16))) == ["08:00", "18:30"]
    assert [f"{each.start:%H:%M}" for each in found.at((2027, 1, 12))] == ["18:30"]  # The very next turn.
    assert "Paint the door: Paint" in [each["SUMMARY"] for each in found.at((2027, 3, 24))]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (['DTSTART;TZID="(UTC-05:00) Eastern Time (US & Canada)":20270114T100000'], "Thu 14 Jan 15:00 a"),
        (["DTSTART;TZID=America/New_York:20270113T200000", "RRULE:FREQ=DAILY;UNTIL=20270114"], "Fri 15 Jan 01:00 a"),
        (["DTSTART:20270114T000000", "DTEND:20270115T000000", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE"], "Jan all day a"),
        (["DTSTART;TZID=Narnia:20270114T100000"], "don't know the time zone “Narnia”"),
    ],
)
async def test_what_real_programs_write_is_mended(ada, lines, expected):
    assert expected in await upload(ada, "BEGIN:VEVENT", "UID:a", "SUMMARY:a", *lines, "END:VEVENT")


async def test_one_file_changes_no_time_of_another_and_an_old_version_loses(ada):
    for title, offset, sequence in [("east", "+0100", 2), ("west", "-0500", 0), ("east", "+0900", 1)]:
        rules = ["BEGIN:STANDARD", "DTSTART:16010101T000000", f"TZOFFSETFROM:{offset}", f"TZOFFSETTO:{offset}"]
        zone = ["BEGIN:VTIMEZONE", "TZID:Customized Time Zone", *rules, "END:STANDARD", "END:VTIMEZONE"]
        await upload(ada, *zone, event(title, ";TZID=Customized Time Zone:20270114T100000", f"SEQUENCE:{sequence}"))
    for title, zone in [("floats", "America/Chicago"), ("drifts", "Asia/Tokyo")]:
        await upload(ada, f"X-WR-TIMEZONE:{zone}", event(title, "20270114T100000"))
    listed = [line[11:] for line in (await ada.say("/calendar")).splitlines()]
    assert listed == ["01:00 drifts", "09:00 east", "15:00 west", "16:00 floats"]


@pytest.mark.parametrize(
    ("location", "place"),
    [
        ("https://zoom.us/j/1 (Passcode: 1234)", ""),
        ("Réunion Microsoft Teams", ""),
        ("+1 646-558-8656,,123456789#", ""),
        ("Phone call", ""),
        ("51.5117, -0.1000", "51.5117,-0.1000"),
        ("https://www.google.com/maps?q=51.5,-0.1", "51.5,-0.1"),
        ("12 High Street, 10115; Microsoft Teams Meeting", "12 High Street, 10115"),
    ],
)
def test_what_counts_as_a_physical_place(location, place):
    assert physical_place(CalendarEvent(1, "a", START, START, location=location)) == place
