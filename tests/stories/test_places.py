import json
import random

import pytest

from tests.standins.model_api import Call
from tests.stories.town import HOME, LIDL, MUSEUM, off
from tests.stories.world import text


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("remind me to buy milk when I get to Lidl", "when you get to Lidl: buy milk"),
        ("When I get home, remind me to call mum", "when you get home: call mum"),
        ("remind me when i get home to water the plants", "when you get home: water the plants"),
        ("when I’m at lidl remind me to go to the bakery shelf", "when you get to lidl: go to the bakery shelf"),
        ("Remind me to call Sam when I leave work.", "when you leave work: call Sam"),
        ("/remind lock up when I leave", "when you leave here: lock up"),
        ("remind me to buy plasters next time I'm near a pharmacy", "when you are near a pharmacy: buy plasters"),
        ("remind me to stretch when I arrive at my gym, please", "when you get to your gym: stretch"),
        ("remind me to pay when I get back home tomorrow", "home, from tomorrow at 00:00 on: pay"),
        ("remind me at 5pm to lock up when I leave", "at 17:00: lock up when I leave"),
        ("remind me to book a table for 7pm when I get home from work", "get home: book a table for 7pm"),
        ("remind me to cook when I get home after 6pm", "home, from today at 18:00 on: cook"),
        ("remind me to ring Jo when I get off work", "when you leave work: ring Jo"),
        ("remind me to save when I get paid", "When should I remind you?"),
        ("remind me to rest when I get to chapter five", "at a time instead?"),
    ],
)
async def test_reminders_at_a_place_as_people_ask_for_them(ada, maps, said, expected):
    assert expected in await ada.say(said)


async def test_it_fires_once_within_three_minutes_of_arriving(world, ada, maps):
    await ada.say("remind me to buy milk when I get to Lidl")
    assert await ada.travel(HOME, LIDL, 12) == []
    await world.restart()
    [alert] = await world.wait(minutes=3)  # A phone at rest sends nothing.
    assert "buy milk" in text(alert)
    assert await ada.travel(LIDL, HOME, 12) + await ada.travel(HOME, LIDL, 12) + await world.wait(hours=1) == []


async def test_being_there_already_and_jitter_are_neither_arrival_nor_departure(world, ada, maps):
    await ada.say("remind me to feed the cat when I get home")
    await ada.say("remind me to take the keys when I leave home")
    for metres in [20, 130, 60, 135, 900, 10, 120, 70] * 3:
        assert await world.wait(seconds=30) == []
        assert await ada.at(off(metres)) == ""
    [left] = await ada.travel(HOME, off(250), 3)
    [back] = await ada.travel(off(250), HOME, 3) + await world.wait(minutes=3)
    assert ("keys" in text(left), "cat" in text(back)) == (True, True)


@pytest.mark.parametrize(("minutes", "every"), [(2, 5), (2, 60), (24, 20), (24, 180)])
async def test_passing_a_saved_place_is_no_visit_and_no_arrival(world, ada, maps, minutes, every):
    await ada.say("/place shop at Lidl")
    await ada.say("remind me to buy milk when I get to the shop")
    assert await ada.travel(HOME, off(east=2000), minutes, every) + await world.wait(minutes=10) == []
    assert "shop" not in await ada.say("/visits")


@pytest.mark.parametrize("seed", range(3))
async def test_indoor_noise_does_not_hold_an_arrival_back(world, ada, maps, seed):
    await ada.say("remind me to buy milk when I get to Lidl")
    await ada.travel(HOME, LIDL, 12)
    noise, seen = random.Random(seed), len(world.lines)
    for _ in range(12):
        await world.wait(seconds=15)
        await ada.at(off(noise.gauss(0, 20), noise.gauss(1000, 20)), accuracy=30)
    assert len(world.lines[seen:]) == 1


async def test_vague_fixes_are_no_departure_but_one_good_fix_and_silence_are(world, ada, maps):
    await ada.say("remind me to take the keys when I leave home")
    for point, accuracy in [(off(300), 150), (off(310), 150), (HOME, 10), (off(2000), 10)]:
        await world.wait(seconds=20)
        assert await ada.at(point, accuracy=accuracy) == ""
    assert len(await world.wait(minutes=3)) == 1


async def test_near_fires_in_passing_and_the_end_of_a_share_is_told(ada, maps):
    await ada.say("remind me to buy milk when I pass Lidl")
    await ada.say("remind me to rest when I get home")
    assert len(await ada.travel(HOME, off(east=2000), 24)) == 1
    assert "1 reminder at a place can't come" in await ada.at(off(east=2000), "stop")


async def test_with_no_share_or_no_saved_place_it_says_what_to_do(world, ada):
    reply = await ada.say("remind me to call mum when I get home")
    assert "Share My Live Location" in reply
    assert "/place home" in reply
    await ada.at(HOME, "start")
    await ada.say("/place home")
    assert await ada.travel(HOME, HOME, 6) == []


async def test_five_hundred_fixes_are_stored_with_no_reply_and_no_outside_call(world, ada, maps, model):
    assert await ada.travel(HOME, MUSEUM, 250) == []
    assert await world.column("SELECT count(*) FROM fixes") == [501]
    assert model.requests == maps.requests == []


async def a_morning(ada):
    await ada.travel(HOME, HOME, 30, 120)
    await ada.travel(HOME, MUSEUM, 16)
    await ada.travel(MUSEUM, MUSEUM, 60, 300)
    await ada.travel(MUSEUM, LIDL, 20)


async def test_visits_are_named_from_saved_places_and_by_the_geocoder_only_with_consent(ada, maps):
    await a_morning(ada)
    listed = await ada.say("/visits")
    assert ": home" in listed
    assert "an unnamed place" in listed
    assert maps.requests == []
    await ada.tap("name them")
    assert "Museum" in await ada.say("/visits today")
    assert len(maps.requests) == 1


async def test_the_model_recalls_a_day_and_forgetting_removes_every_trace(world, ada, maps, model):
    await ada.say("/settings name_visits on")
    await a_morning(ada)
    await ada.say("/go Lidl")
    await world.wait(days=1)
    model.script(Call("geo_visit_log", {"action": "query", "when": "yesterday at 11:30"}), "You were at the Museum.")
    await ada.say("what did I do yesterday?")
    asked, _, found = model.requests[-1]["messages"][-3:]
    assert "Visit, Tue 12 Jan" in asked["content"]
    assert "Museum" in found["content"]
    assert "home" not in found["content"]
    model.script(Call("geo_visit_log", {"action": "forget"}), "OK")
    await ada.say("that's creepy")
    assert await world.column("SELECT count(*) FROM visits") != [0]
    await ada.tap("Yes, forget")
    tables = await world.column("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE '%_index%'")
    stored = repr([tuple(row) for table in tables for row in await world.db.all(f"SELECT * FROM {table}")])
    assert not any(trace in stored for trace in ("Museum", "Lidl", "51.5"))


async def test_fixes_expire(world, ada, maps):
    await world.restart(geo_keep_days=2)
    await world.wait(days=2, hours=7)
    assert await world.column("SELECT count(*) FROM fixes") == [0]


async def test_another_time_zone_is_offered_once(world, ada, maps):
    await world.wait(hours=4)
    assert "Europe/Helsinki" in await ada.at((60.17, 24.94))
    assert await ada.travel((60.17, 24.94), (60.9, 24.94), 60, 600) == []
    assert "Your time zone is Europe/Helsinki" in await ada.tap("Switch")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("/weather", "Now: 12 °C, partly cloudy"),
        ("What's the weather like today?", "Now: 12 °C"),
        ("/weather airport tomorrow", "Airport, High Street 3, Testville\nTomorrow: "),
        ("/near pharmacy", "Boots, 300 m west"),
        ("/near cafes near the museum", "Bean There, 200 m east"),
        ("/near zoo", "no “zoo” within 5.0 km"),
        ("/where", "just now: home, 51.50000,-0.10000"),
        ("/place", "Your places: home"),
        ("/place remove gym", "no place called"),
    ],
)
async def test_look_ups_need_no_model(ada, maps, said, expected):
    assert expected in await ada.say(said)


async def test_the_brief_has_the_weather_if_that_can_be_had(world, ada, maps):
    await ada.say("remind me every day at 6pm to stretch")
    assert "12 °C" in await ada.say("/today")
    await ada.say("/settings brief 11:00")
    maps.down.add("open_meteo")
    [brief] = await world.wait(hours=1)
    assert "stretch" in text(brief)


async def test_no_geo_removes_it_all(world, ada, model, geo_api):
    await world.restart(no_geo=True)
    assert "turned off" in await ada.at(HOME, "start")
    assert "turned off" in await ada.say("/go museum")
    assert "turned off" in await ada.say("remind me to eat when I get home")
    assert "/near" not in await ada.say("/help")
    await ada.say("how are you?")
    assert "geo_" not in json.dumps(model.requests[-1])
    assert await world.column("SELECT * FROM fixes") == geo_api.requests == []


@pytest.mark.parametrize("words", ["chemist open now", "pharmacy please", "somewhere with a pharmacy"])
async def test_a_kind_of_place_is_found_among_other_words(ada, maps, words):
    assert "Boots" in await ada.say(f"/near {words}")
