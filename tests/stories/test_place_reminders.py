"""Place reminders that repeat, that get only pins, and that get no positions at all."""

import pytest

from tests.stories.town import HOME, LIDL, off
from tests.stories.world import text


async def test_every_time_comes_at_each_arrival(world, ada, maps):
    await ada.say("/place gym at Lidl")
    assert "every time you get to" in await ada.say("remind me to fill my bottle every time I get to the gym")
    for _ in range(3):
        [alert] = await ada.travel(HOME, LIDL, 12) + await ada.travel(LIDL, LIDL, 15)
        assert "fill my bottle" in text(alert)
        assert await ada.travel(LIDL, HOME, 12) + await world.wait(hours=1) == []


async def test_a_single_pin_is_an_arrival_or_a_departure_at_once(world, ada, maps):
    await ada.say("remind me to buy milk when I get to Lidl")
    await ada.say("remind me to ring Jo when I leave home")
    await world.wait(minutes=9)
    answer = await ada.at(LIDL, "once")
    assert ("buy milk" in answer, "ring Jo" in answer) == (True, True)


@pytest.mark.parametrize(("minutes", "comes"), [(1, False), (40, True)])
async def test_a_first_pin_is_an_arrival_unless_it_follows_the_request(world, ada, geo_api, minutes, comes):
    geo_api.add("Lidl", *LIDL, "shop=supermarket")
    await ada.say("remind me to buy milk when I get to Lidl")
    await world.wait(minutes=minutes)
    assert ("buy milk" in await ada.at(LIDL, "once")) == comes


@pytest.mark.parametrize("place", ["a supermarket", "the supermarket", "any grocery store"])
async def test_a_kind_of_place_takes_one_query(world, ada, maps, place):
    maps.add("Aldi", *off(north=-3000), "shop=supermarket")
    assert "Lidl or Aldi" in await ada.say(f"remind me to buy milk when I'm at {place}")
    assert [service for service, _, _ in maps.requests] == ["overpass"]
    assert len(await ada.travel(HOME, off(north=-3000), 6) + await world.wait(minutes=3)) == 1


async def test_a_kind_of_place_waits_for_a_position_and_is_never_sought_worldwide(ada, geo_api):
    geo_api.add("Pharmacy", 10, 10, "amenity=pharmacy")
    assert "where you are" in await ada.say("remind me to buy plasters when I'm near a pharmacy")
    assert "no “pharmacy” within 5.0 km" in await ada.at(HOME, "start")


async def test_a_week_without_a_position_is_told_once_and_again_after_the_next_silence(world, ada, maps):
    await ada.say("remind me to buy milk when I get to Lidl")
    await world.wait(days=3)
    await ada.at(HOME)
    await world.restart(geo_keep_days=1)
    assert await world.wait(days=6, hours=23) == []
    [notice] = await world.wait(days=20)
    assert all(each in text(notice) for each in ("for a week", "buy milk (when you get to Lidl)", "Share My Live"))
    await ada.at(HOME)
    assert len(await world.wait(days=8)) == 1


async def test_the_notice_waits_for_the_day_and_for_a_mute_to_end(world, ada, maps):
    await world.wait(hours=15)
    await ada.say("remind me to rest when I leave home")
    await world.wait(days=6)
    await ada.say("/mute 3 days")
    assert await world.wait(days=3, hours=3) == []
    [notice] = await world.wait(hours=6)
    assert "rest" in text(notice)


async def test_nothing_is_told_once_the_reminder_is_gone(world, ada, maps):
    await ada.say("remind me to buy milk when I get to Lidl")
    await ada.say("/undo")
    assert await world.wait(days=9) == []


async def test_a_share_that_has_long_been_silent_is_not_relied_on(world, ada, maps):
    await world.wait(days=2)
    assert "Share My Live Location" in await ada.say("remind me to buy milk when I get to Lidl")
