"""Finding places by everyday words, and sending them as pins."""

import pytest

from bot.settings import Settings
from bot.wiring.maps import build_backends
from core.http import Http
from geo.maps import overpass
from tests.standins.model_api import Call
from tests.stories.town import HOME, off
from tests.stories.world import labels


@pytest.fixture
def town(maps):
    maps.add("Shell", *off(400), "amenity=fuel")
    maps.add("", *off(-150), "amenity=toilets")
    maps.add("Barclays", *off(-250), "amenity=atm")
    maps.add("Luigi", *off(500), "amenity=restaurant", tags={"cuisine": "italian;pizza"})
    maps.add("Leaf", *off(2500), tags={"diet:vegan": "only"})
    maps.add("McDonald's", *off(600), "amenity=fast_food", tags={"cuisine": "burger"})
    maps.add("Stars", *off(700), "amenity=planetarium")
    maps.add("St Anne", *off(800), "amenity=place_of_worship", tags={"religion": "christian"})
    return maps


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("gas station", "Shell"),
        ("Petrol Stations?", "Shell"),
        ("coffee", "Bean There"),
        ("a good café", "Bean There"),
        ("chemist's", "Boots"),
        ("24-hour pharmacies", "Boots"),
        ("cash machine", "Barclays"),
        ("hole in the wall", "Barclays"),
        ("hole in the wall near home", "Barclays"),
        ("coffee shop nearby", "Bean There"),
        ("loo", "Toilets"),
        ("public restrooms", "Toilets"),
        ("pizza", "Luigi"),
        ("italian restaurant", "Luigi"),
        ("vegan cafe", "Leaf"),
        ("churches", "St Anne"),
        ("planetariums", "Stars"),
        ("lidl", "Lidl"),
        ("name=lidl", "Lidl"),
        ("amenity=Fuel", "Shell"),
        ("cuisine=pizza", "Luigi"),
        ("mosque", None),
    ],
)
async def test_everyday_words_are_found_by_exact_tags(ada, town, words, name):
    reply = await ada.say(f"/near {words}")
    assert (f"• {name}," if name else "The map has no") in reply
    assert (ada.last.message.pin and ada.last.message.pin.name) == name
    assert {service for service, _, _ in town.requests} == {"overpass"}


async def test_a_name_that_no_exact_tag_has_is_found_by_the_geocoder(ada, town):
    town.add("McDonald's", *off(90_000), "amenity=fast_food")
    assert (await ada.say("/near mcdonald's")).count("• McDonald's") == 1


@pytest.mark.parametrize("geocoder", ["settings", "nominatim_settings"])
@pytest.mark.parametrize("answer", [(504, "Busy"), (429, ""), (200, {"elements": [], "remark": "runtime error: no"})])
async def test_the_geocoder_stands_in_for_overpass(world, ada, town, geocoder, answer):
    await world.restart(**getattr(town, geocoder))
    town.answers["overpass"] = answer
    assert "Shell, 400 m north" in await ada.say("/near gas station")
    assert "Bean There, 1.3 km" in await ada.say("/near coffee")
    assert "Lidl" in await ada.say("/near lidl")
    assert "Overpass" in await ada.say("/near zoo")


@pytest.mark.parametrize(
    ("own", "allowed"), [((), True), (("overpass_url",), False), (("overpass_url", "nominatim_url"), True)]
)
def test_a_search_never_moves_from_an_own_server_to_a_public_one(world, own, allowed):
    public = {"overpass_url": "https://overpass-api.de/api/interpreter", "photon_url": "https://photon.komoot.io"}
    settings = Settings(**world.options | public | dict.fromkeys(own, "http://127.0.0.1:9"))
    assert build_backends(settings, Http(), world.clock).geocoder_may_search_nearby == allowed


@pytest.mark.parametrize(("here", "there"), [((-16.8, 179.999), (-16.8, -179.99)), ((89.9, 0), (89.92, 1))])
async def test_the_box_holds_at_the_date_line_and_the_pole(world, ada, maps, here, there):
    maps.add("Far Out", *there)
    assert "Far Out" in await world.call_tool("geo_nearby", {"query": "cafe", "place": here, "radius": 25_000})


async def test_a_full_answer_hides_neither_the_nearest_nor_a_rare_cuisine(ada, maps, monkeypatch):
    monkeypatch.setattr(overpass, "MAX_ELEMENTS", 10)
    for metres in range(950, 0, -50):
        maps.add(f"Grill {metres}", *off(metres), "amenity=restaurant", tags={"cuisine": "burger"})
    maps.add("Siam", *off(900), "amenity=restaurant", tags={"cuisine": "thai"})
    assert "Grill 50," in await ada.say("/near restaurant")
    assert "Siam" in await ada.say("/near thai food")


async def test_typed_words_never_become_query_syntax(ada, town):
    assert "The map has no" in await ada.say('/near x"];out;\\')


async def test_the_others_come_as_pins_on_a_tap(ada, town):
    await ada.say("/near food")
    listing = ada.last
    assert (listing.message.pin.name, labels(listing)) == ("Luigi", ["📍 McDonald's"])
    for _ in range(2):
        assert "McDonald's" in await ada.tap("McDonald's", on=listing)
        assert ada.last.message.pin.name == "McDonald's"


@pytest.mark.parametrize(
    ("said", "name"),
    [
        ("/where is the museum?", "Museum"),
        ("where is Lidl?", "Lidl"),
        ("where is Bean There", "Bean There"),
        ("where is the airport", "Airport"),
        ("where's the airport", "Airport"),
        ("where is home", "home"),
        ("show me the museum on a map", "Museum"),
        ("send me a pin for Lidl", "Lidl"),
        ("what's the address of the museum", "Museum"),
        ("where is the nearest loo", "Toilets"),
        ("where's the toilet", "Toilets"),
        ("find a gas station", "Shell"),
        ("how far is the museum", "Museum"),
    ],
)
async def test_a_place_comes_as_a_pin(ada, town, said, name):
    assert name in await ada.say(said)
    assert ada.last.message.pin.name == name


async def test_a_thing_that_was_put_away_is_not_sought_on_the_map(ada, town):
    await ada.say("remember that the Kindle is in the blue bag")
    assert "blue bag" in await ada.say("where is the Kindle")
    assert town.requests == []


async def test_an_event_is_sought_in_the_agenda(ada, town):
    await ada.say("add the jazz concert on Friday at 8pm to my calendar")
    assert "20:00" in await ada.say("where is the jazz concert")
    assert town.requests == []


async def test_a_models_answer_has_the_pin_of_the_place_that_it_names(ada, town, model):
    model.script(Call("geo_nearby", {"query": "food", "place": list(HOME)}), "McDonald's is quicker than Luigi.")
    await ada.say("I'm starving, what's quick around here?")
    assert ada.last.message.pin.name == "McDonald's"
