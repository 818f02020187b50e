"""Both directions, against a real Radicale."""

from datetime import UTC, date, datetime, timedelta

import icalendar
import pytest
import recurring_ical_events

from actions import caldav_sync
from core.events import Quote, TextMessage
from core.i18n import _, speaking
from tests.standins.caldav_server import USER, CalDavServer
from tests.standins.feed import Feed, event
from tests.stories.world import labels, text

THURSDAY = datetime(2027, 1, 14, 15, tzinfo=UTC)
DAY = timedelta(days=1)


@pytest.fixture
async def server(world):
    with CalDavServer() as server:
        await world.restart(fetch_allowed_hosts="127.0.0.1")
        yield server


@pytest.fixture
async def dentist(server, ada):
    """Ada is connected, and has added the dentist on Thursday at 15:00."""
    await ada.say(server.connect)
    await ada.say("/event dentist Thursday 3pm")


def starts(server, within="home"):
    return {title: each.start for title, each in server.events(within).items()}


async def refreshed(world):
    return "\n".join(map(text, await world.wait(minutes=15)))


async def test_events_come_in_and_an_unchanged_calendar_costs_one_request(world, ada, server):
    server.add_calendar("Chores", holds="VTODO")
    server.put("choir", event("Choir", "20270106T180000Z", "RRULE:FREQ=WEEKLY"))
    server.put("no", event("Budget", "20270113T090000Z", f"ATTENDEE;PARTSTAT=DECLINED:mailto:{USER}"))
    reply = await ada.say(server.connect)
    assert ("• Home: 2 events" in reply, "go to “Home”" in reply, "Chores" in reply) == (True, True, False)
    assert await ada.say("/calendar") == "Wed 13 Jan 18:00 Choir"
    server.requests.clear()
    assert (await world.wait(minutes=30), server.requests) == ([], ["PROPFIND"] * 2)
    server.delete("Choir")
    server.put("gym", event("Gym", "20270115T070000Z"))
    assert await refreshed(world) == ""
    assert await ada.say("/calendar") == "Fri 15 Jan 07:00 Gym"


async def test_a_commitment_goes_out_follows_every_change_and_never_comes_back(world, ada, server, dentist):
    assert starts(server) == {"dentist": THURSDAY}
    server.edit("dentist", description="Bring the X-ray", dtend=THURSDAY + timedelta(hours=2))
    for words, expected in [
        ("/event move dentist to Friday 3pm", {"dentist": THURSDAY + DAY}),
        ("/event rename dentist to hygienist", {"hygienist": THURSDAY + DAY}),
        ("/undo", {"dentist": THURSDAY + DAY}),
        ("/event cancel dentist", {}),
        ("/undo", {"dentist": THURSDAY + DAY}),
    ]:
        await ada.say(words)
        assert starts(server) == expected, words
        assert await refreshed(world) == ""
        assert (await ada.say("/calendar")).endswith("calendar then.\nWhat you added here is in /agenda.")
    kept = server.events()["dentist"]
    assert (kept["DESCRIPTION"], kept.duration) == ("Bring the X-ray", timedelta(hours=2))
    assert (await ada.say("/agenda Friday")).count("dentist") == 1


async def test_it_does_not_come_back_through_a_feed_of_the_same_calendar_either(ada, server, dentist):
    with Feed() as feed:
        feed.body = server.request("GET", "home/").content
        await ada.say(f"/calendar add {feed.url}")
    assert (await ada.say("/agenda Thursday")).count("dentist") == 1


async def test_what_was_there_before_goes_out_once_but_no_passing_mention(world, ada, server):
    server.put("own", event("own", "20270115T120000Z", title="Lunch with Bo"))
    for words in ("/event lunch with Bo Friday 12:00", "/deadline tax return 31 January", "/birthday Ana 3 May"):
        await ada.say(words)
    await ada.say("By the way, my passport expires on 20 February")
    for _attempt in range(2):
        await ada.say(server.connect)
        assert list(starts(server).values()).count(date(2027, 1, 31)) == 1
        assert len(server.events()) == 3
        assert "erased its password" in await ada.say("/calendar remove 1")
    await ada.say(server.connect)
    assert await refreshed(world) == ""
    assert (await ada.say("/agenda 31 January")).count("tax return") == 1


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["/event choir every Wednesday 6pm"], ["03-24 18:00", "03-31 17:00"]),
        (["/event choir every Wednesday 6pm", "/event move choir to Thursday 7pm"], ["03-24 18:00", "03-31 17:00"]),
        (["/deadline choir fee on the last day of every month"], ["03-31 00:00"]),
        (["/deadline choir fee on the 31st of every month"], ["03-31 00:00"]),
        (["/deadline choir fee on the 30th of every month"], ["03-30 00:00"]),
    ],
)
async def test_a_repeat_keeps_its_local_time_and_reads_back_as_unchanged(world, ada, server, words, expected):
    for each in [server.connect, *words]:
        await ada.say(each)
    found = recurring_ical_events.of(icalendar.Calendar.from_ical(server.request("GET", "home/").content))
    times = [each.start for each in found.between((2027, 3, 22), (2027, 4, 2))]
    assert [f"{each.astimezone(UTC) if isinstance(each, datetime) else each:%m-%d %H:%M}" for each in times] == expected
    assert all("RRULE" in each for each in server.events().values())
    assert len(found.at((2027, 1, 14))) == len(words) - 1
    server.requests.clear()
    assert (await refreshed(world), "PUT" in server.requests) == ("", False)


async def test_a_change_on_the_server_is_followed_with_its_reminder_and_can_be_undone(world, ada, server, dentist):
    await ada.say("remind me on Thursday at 2pm about the dentist")
    server.edit("dentist", dtstart=THURSDAY + DAY, location="Mill Lane")
    told = await refreshed(world)
    assert "I've followed a change in “Home”. Dentist: Fri 15 Jan at 15:00, at Mill Lane." in told
    assert "now comes Fri 15 Jan at 14:00" in told
    await ada.tap("Undo")
    assert (starts(server), server.events()["dentist"].get("LOCATION")) == ({"dentist": THURSDAY}, None)


@pytest.mark.parametrize("how", ["deleted", "marked"])
async def test_a_deletion_on_the_server_cancels_it_here_with_undo(world, ada, server, dentist, how):
    server.delete("dentist") if how == "deleted" else server.edit("dentist", status="CANCELLED")
    assert "cancelled it here too" in await refreshed(world)
    await ada.tap("Undo")
    assert (starts(server), server.events()["dentist"].get("STATUS")) == ({"dentist": THURSDAY}, None)


async def test_moving_it_far_ahead_or_to_another_calendar_is_no_deletion(world, ada, server):
    server.add_calendar("Work")
    server.add_calendar("Holidays")
    await ada.say("/event dentist Thursday 3pm")
    await ada.say(server.connect)
    [question] = [line for line in world.lines if "Which calendar" in text(line)]
    assert (labels(question), server.events()) == (["Home", "Work"], {})
    await ada.tap("Home")
    server.edit("dentist", dtstart=THURSDAY.replace(year=2030))
    assert "2030" in await refreshed(world)
    await ada.tap("Undo")
    server.delete("dentist", move_to="work")
    assert "cancelled" not in await ada.say("/event move dentist to Friday 3pm")
    assert (starts(server), starts(server, "work")) == ({}, {"dentist": THURSDAY + DAY})
    assert "only read" in await ada.say("/calendar send 3")
    await ada.say("/calendar send off")
    await ada.say("/event gym Saturday 9am")
    assert (await refreshed(world), server.events()) == ("", {})


async def test_changes_to_different_things_are_both_kept_even_in_a_race(world, ada, server, dentist):
    server.before["PUT"] = lambda: server.edit("dentist", summary="Dr Okafor")
    await ada.say("/event move dentist to Friday 3pm")
    assert starts(server) == {"Dr Okafor": THURSDAY}
    assert "Dr Okafor: Fri 15 Jan" in await refreshed(world)
    assert starts(server) == {"Dr Okafor": THURSDAY + DAY}
    await ada.say("/agenda Friday")
    assert ada.last.message.text.untrusted


@pytest.mark.parametrize(
    ("here", "there", "tap", "expected"),
    [
        ("move dentist to Friday 3pm", "moved", "Keep this one", "Friday"),
        ("move dentist to Friday 3pm", "moved", "Keep the calendar's", "Saturday"),
        ("move dentist to Friday 3pm", "deleted", "Put back", "Friday"),
        ("move dentist to Friday 3pm", "deleted", "Cancel here too", None),
        ("cancel dentist", "moved", "Keep this one", None),
        ("cancel dentist", "moved", "Keep the calendar's", "Saturday"),
    ],
)
async def test_changes_that_clash_wait_for_the_user(world, ada, server, dentist, here, there, tap, expected):
    server.delete("dentist") if there == "deleted" else server.edit("dentist", dtstart=THURSDAY + 2 * DAY)
    before = starts(server)
    assert "Which is right?" in await ada.say(f"/event {here}")
    question = ada.last
    assert (await world.restart(), await refreshed(world), starts(server)) == ([], "", before)
    await ada.tap(tap)
    days = {"Friday": THURSDAY + DAY, "Saturday": THURSDAY + 2 * DAY}
    assert starts(server) == ({"dentist": days[expected]} if expected else {})
    assert await refreshed(world) == ""
    assert [day for day in days for _ in range((await ada.say(f"/agenda {day}")).count("dentist"))] == (
        [expected] if expected else []
    )
    await ada.tap(tap, on=question)
    assert "settled" in world.transcript.last_toast


async def test_an_event_that_loses_its_title_is_named_in_the_user_s_language(world, ada, server, dentist):
    await ada.say("/language de")
    server.edit("dentist", summary="")
    with speaking("de"):
        untitled = _("Untitled event")
    assert untitled in await refreshed(world)
    assert await world.column("SELECT title FROM commitments") == [untitled]


async def test_an_answer_does_not_cover_a_later_change(ada, server, dentist):
    server.edit("dentist", dtstart=THURSDAY + 2 * DAY)
    await ada.say("/event move dentist to Friday 3pm")
    server.edit("dentist", dtstart=THURSDAY + 3 * DAY)
    assert "Which is right?" in await ada.tap("Keep this one")
    assert starts(server) == {"dentist": THURSDAY + 3 * DAY}


async def test_many_deletions_at_once_cancel_nothing(world, ada, server, monkeypatch):
    monkeypatch.setattr(caldav_sync, "_AT_ONCE", 4)
    titles = ["dentist", "gym", "haircut", "vet", "yoga"]
    for words in [server.connect, *(f"/event {title} Friday {hour}pm" for hour, title in enumerate(titles, 1))]:
        await ada.say(words)
    for title in titles:
        server.delete(title)
    questions = await world.wait(minutes=45)
    assert ["4 of your things are gone" in text(each) for each in questions] == [True, False]
    await ada.tap("Put back", on=questions[0])
    assert sorted(server.events()) == titles


async def test_an_event_that_is_listed_but_not_sent_is_not_taken_as_deleted(world, ada, server, dentist):
    server.fail["GET"] = 404
    assert await refreshed(world) == ""
    assert await world.column("SELECT status FROM commitments") == ["open"]


async def test_a_series_is_followed_where_it_can_be_and_otherwise_left_to_the_calendar(world, ada, server):
    await ada.say(server.connect)
    await ada.say("/event choir every Wednesday 6pm")
    first = server.events()["choir"].start + DAY + timedelta(hours=1)
    server.edit("choir", dtstart=first, rrule={"FREQ": "WEEKLY", "BYDAY": "TH"})
    assert "Thu 14 Jan at 19:00, and then every Thursday" in await refreshed(world)
    server.edit("choir", exdate=first + 7 * DAY)
    assert "in a way that I can't keep" in await refreshed(world)
    await ada.tap("Keep the calendar's")
    assert [(await ada.say(f"/agenda {day} January")).count("choir") for day in (14, 21, 28)] == [1, 0, 1]


async def test_a_change_at_night_takes_effect_at_once_and_is_told_in_the_morning(world, ada, server, dentist):
    await world.wait(hours=13)
    server.edit("dentist", summary="hygienist")
    assert await world.wait(hours=1) == []
    assert await world.column("SELECT title FROM commitments") == ["hygienist"]
    [told] = await world.restart() + await world.wait(hours=8)
    assert (f"{told.at:%H}", labels(told)) == ("07", ["Undo"])


@pytest.mark.parametrize("status", [503, 404, 200])
async def test_an_outage_and_a_restart_lose_nothing_and_are_told_once(world, ada, server, dentist, status):
    server.put("gym", event("Gym", "20270115T070000Z"))
    await refreshed(world)
    server.fail["*"] = status
    await ada.say("/event move dentist to Friday 3pm")
    await ada.say("/event vet Saturday 3pm")
    [told] = await world.wait(hours=1) + await world.restart() + await world.wait(hours=1)
    assert "Your changes will go there once it works again." in text(told)
    assert "Gym" in await ada.say("/calendar")
    server.fail.clear()
    assert await refreshed(world) == ""
    assert (starts(server)["dentist"], starts(server)["vet"]) == (THURSDAY + DAY, THURSDAY + 2 * DAY)


async def test_a_write_whose_answer_is_lost_is_neither_doubled_nor_taken_for_the_user_s(world, ada, server):
    await ada.say(server.connect)
    server.lose_answer_to = {"PUT", "DELETE"}
    for words in ("/event dentist Thursday 3pm", "/event move dentist to Friday 3pm", "/event cancel dentist", "/undo"):
        assert "Home" not in await ada.say(words)
    server.lose_answer_to = set()
    assert (await refreshed(world), starts(server)) == ("", {"dentist": THURSDAY + DAY})


async def test_a_refused_write_is_told_once_and_tried_again(world, ada, server):
    await ada.say(server.connect)
    server.fail["PUT"] = 403
    await ada.say("/event dentist Thursday 3pm")
    [told] = await world.wait(hours=1)
    assert "“dentist”. The server doesn't allow that" in text(told)
    server.fail.clear()
    assert (await refreshed(world), starts(server)) == ("", {"dentist": THURSDAY})


async def test_a_changed_password_is_told_once_and_a_new_one_resumes(world, ada, server, dentist):
    server.add_calendar("Work")
    await ada.say(server.connect)
    server.set_password("another")
    await ada.say("/event move dentist to Friday 3pm")
    [told] = await world.wait(hours=1)
    assert "refused the user name or password" in text(told)
    assert "Which calendar" not in await ada.say(server.connect)
    assert (starts(server), await world.column("SELECT count(*) FROM calendars")) == ({"dentist": THURSDAY + DAY}, [2])


async def test_one_calendar_s_own_address_connects_only_that_one(ada, server):
    server.add_calendar("Work")
    reply = await ada.say(server.connect.replace(server.url, f"{server.url}/{USER}/work/"))
    assert ("go to “Work”" in reply, "Home" in reply) == (True, False)


async def test_export_has_the_new_tables_and_forgetting_empties_them_but_not_the_server(world, ada, server, dentist):
    alarm = "BEGIN:VALARM", "ACTION:DISPLAY", "DESCRIPTION:x", "TRIGGER:-PT1H", "END:VALARM"
    server.put("gym", event("Gym", "20270115T070000Z", *alarm))
    await refreshed(world)
    await ada.say("/export")
    exported = next(line.message.document for line in reversed(world.lines) if line.message.document).content.decode()
    tables = "calendars", "calendar_copies", "calendar_texts", "calendar_links", "events", "event_alarms"
    assert [name for name in tables if f'"{name}": [\n' not in exported] == []
    assert ("c0rrect" in exported, server.url in exported) == (False, False)
    await ada.say("/forget everything")
    await ada.tap("Yes")
    await refreshed(world)
    assert [name for name in tables if await world.column(f"SELECT 1 FROM {name}")] == []
    assert not any(b"c0rrect" in each.read_bytes() for each in world.options["data_dir"].glob("betimes.db*"))
    assert sorted(server.events()) == ["Gym", "dentist"]


async def test_another_user_s_commitments_stay_out(ben, server, dentist):
    await ben.say("/event vet Friday 3pm")
    assert list(server.events()) == ["dentist"]
    assert "no calendar" in await ben.say("/calendar")


async def test_a_password_in_an_edit_a_forward_a_caption_or_a_quote_is_kept_nowhere(world, ada, server, model):
    model.script("Hello.", "That is a command.")
    await ada.say("what do you make of the weather on Mars?")
    assert "Connected" in await ada.edit(server.connect)
    await ada.do(TextMessage(server.connect, forwarded=True, message_id=90))
    await ada.do(TextMessage("what do you make of this?", Quote(90, server.connect)))
    assert "please delete it" in await ada.send("photo", b"picture", server.connect, media_type="image/jpeg")
    await world.person(3).say(server.connect)
    assert len(model.requests) == 2
    assert "c0rrect" not in repr([model.requests, world.lines, await world.column("SELECT text FROM history")])
    assert await world.column("SELECT checksum FROM handled_messages") == [0, 0]


async def test_asking_in_words_says_how_to_connect(ada):
    assert "/calendar connect icloud" in await ada.say("Can you sync with my iCloud calendar?")
