import asyncio
from datetime import timedelta

import pytest

from geo.maps.client import MapClient
from geo.trips import briefing
from tests.standins.model_api import Call
from tests.stories import town
from tests.stories.town import AIRPORT, HOME, MUSEUM, off
from tests.stories.world import labels, text


async def test_a_briefing_is_one_message_with_every_part(ada, maps):
    await ada.say("remember that the museum is free on Tuesdays")
    reply = await ada.say("/go the museum by 12:00")
    parts = ["Leave by 11:40", "1.7 km, 20 minutes on foot", "12 °C", "Bean There (200 m east)", "free on Tuesdays"]
    assert all(part in reply for part in [*parts, "google.com/maps/dir", "© OpenStreetMap", "Open-Meteo"]), reply
    assert reply == text(ada.last)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I'm heading to the museum", "Leave now and you arrive at 10:35"),
        ("/go to Museum by bike", "6 minutes by bike"),
        ("I’m driving to the museum", "by car"),
        ("/go museum by 3", "Leave by 14:40 to"),
        ("/go museum by 9 tomorrow on foot", "Leave by 08:40 tomorrow"),
        ("/go museum tomorrow at 9am", "Leave by 08:40 tomorrow"),
        ("/go museum in 40 minutes", "Leave by 10:35"),
        ("/go museum by 10:25", "you can't make 10:25"),
        ("/go museum by 10am", "you can't make 10:00"),
        ("I'm heading to the museum with Sam, need to be there by 12", "Leave by 11:40"),
        ("/go home", "already there"),
        ("/go museum by 25:99", "arrival time"),
        ("/go museum by bus", "no timetables"),
        ("/go Atlantis", "can't find “Atlantis”"),
        ("/go work", "/place work"),
        ("/go", "Where to?"),
    ],
)
async def test_trips_as_people_ask_for_them(ada, maps, said, expected):
    assert expected in await ada.say(said)


async def test_a_part_that_fails_or_hangs_is_left_out_and_named(ada, maps, monkeypatch):
    maps.down.add("open_meteo")
    monkeypatch.setattr(briefing, "SECONDS", 2)
    monkeypatch.setattr(MapClient, "nearby", lambda *_: asyncio.Event().wait())
    reply = await ada.say("/go museum")
    assert all(part in reply for part in ("20 minutes on foot", "No weather.", "No nearby places.")), reply


async def test_several_candidates_become_buttons_that_only_their_owner_can_use(ada, ben, maps):
    maps.add("Lidl", *off(east=-2000), "shop=supermarket")
    assert "Which one" in await ada.say("/go Lidl")
    question = ada.last
    assert [label.rpartition(" (")[2] for label in labels(question)] == ["1.0 km)", "2.0 km)"]
    assert await ben.tap("2.0 km", on=question) == ""
    assert "2.6 km" in await ada.tap("2.0 km")


async def test_an_unknown_or_stale_position_is_asked_for_and_the_trip_then_goes_on(world, ada, geo_api):
    town.build(geo_api)
    assert "don't know where you are" in await ada.say("/go museum")
    assert "20 minutes on foot" in await ada.at(HOME, "once")
    await world.wait(hours=2)
    assert "from 2 hours ago" in await ada.say("/go museum")


async def test_on_the_way_only_the_arrival_is_told_even_across_a_restart(world, ada, maps):
    await ada.say("/go museum")
    assert await ada.travel(HOME, off(650), 10) == []
    await world.restart()
    assert [text(line) for line in await ada.travel(off(650), MUSEUM, 10)] == ["🏁 You've arrived at Museum."]
    assert len(maps.asked("osrm")) <= 5
    assert await world.wait(hours=3) == []


async def test_a_slip_of_ten_minutes_is_told_once(world, ada, maps):
    await world.restart(**maps.traffic_settings)
    await ada.say("/go airport")
    maps.traffic_delay = 8 * 60
    assert await ada.travel(HOME, off(-3000), 6) == []
    maps.traffic_delay = 14 * 60
    [slip] = await ada.travel(off(-3000), off(-9000), 12)
    assert "minutes late" in text(slip)
    assert "14 minutes of traffic" in text(slip)


@pytest.mark.parametrize("ending", ["stop", "expiry", "limit", "button", "command"])
async def test_a_watch_ends(world, ada, maps, ending):
    await ada.at(HOME, live_until=world.clock.now() + timedelta(minutes=15 if ending == "expiry" else 480))
    await ada.say("/go museum")
    if ending == "stop":
        await ada.at(HOME, "stop")
    elif ending in ("button", "command"):
        assert "stopped" in await (ada.tap("Stop watching") if ending == "button" else ada.say("/go stop"))
    assert await world.wait(minutes=91 if ending == "limit" else 16) == []
    assert await world.column("SELECT id FROM trips") == []


async def test_the_alert_to_leave_follows_the_position(world, ada, maps):
    await ada.say("/go museum by 14:00")
    assert await ada.travel(HOME, off(-1000), 12) == []
    assert len(maps.asked("osrm")) == 1
    [alert] = await world.wait(hours=3, minutes=15)
    assert "Leave now for Museum: 36 minutes on foot" in text(alert)
    assert (f"{alert.at:%H:%M}", alert.kind) == ("13:19", "reminder")


async def test_the_alert_to_leave_follows_traffic_and_comes_with_no_router(world, ada, maps):
    await world.restart(**maps.traffic_settings)
    await ada.say("/go airport by 14:00")
    await ada.say("/go museum by 18:00")
    maps.traffic_delay = 20 * 60
    [alert] = await world.wait(hours=4)
    assert f"{alert.at:%H:%M}" == "13:05"
    maps.down.add("osrm")
    [alert] = await world.wait(hours=4)
    assert "couldn't check the route" in text(alert)


async def test_someone_already_there_is_not_told_to_leave(world, ada, maps):
    await ada.say("/go airport by 14:00")
    assert await ada.travel(HOME, AIRPORT, 30) + await world.wait(hours=6) == []


async def test_a_model_composes_the_tools_into_one_credited_message(world, ada, maps, model):
    calls = [
        Call("geo_route", {"destination": "museum", "arrive_by": "noon"}),
        Call("geo_weather", {"place": "museum", "eta_hours": 2}),
        Call("geo_nearby", {"place": "museum", "tags": ["amenity=cafe"]}),
    ]
    model.script(calls, "Leave by 11:40.")
    reply = await ada.say("I'm heading to the museum for noon")
    assert reply == "Leave by 11:40.\nData: OSRM, © OpenStreetMap (fix the map) · Open-Meteo"
    route, weather, nearby = (message["content"] for message in model.requests[-1]["messages"][-3:])
    assert ("Leave by 11:40" in route, "12 °C" in weather, "Bean There" in nearby) == (True, True, True)
