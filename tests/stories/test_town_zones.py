"""Any town, in any language, as a time zone."""

import pytest

from tests.stories.world import labels


@pytest.fixture(autouse=True)
def atlas(geo_api):
    geo_api.add("Tromsø", 69.65, 18.96, "place=city", city="Norway", street="")
    geo_api.add("Hebden Bridge", 53.74, -2.01, "place=town", city="England", street="")
    geo_api.add("Tver", 56.86, 35.9, "place=city", city="Russia", street="", other_names="Тверь")
    geo_api.add("Nice", 43.7, 7.27, "place=city", city="France", street="")
    geo_api.add("Bath", 51.38, -2.36, "place=city", city="England", street="")
    geo_api.add("Brighton", 39.99, -104.82, "place=town", city="Colorado", street="")
    geo_api.add("Springfield", 39.8, -89.65, "place=city", city="Illinois", street="")
    geo_api.add("Springfield", 42.1, -72.59, "place=city", city="Massachusetts", street="")
    geo_api.add("Narni", 42.52, 12.52, "place=town", city="Italy", street="")
    geo_api.add("Russia", 64.7, 97.7, "place=country", city="", street="")
    geo_api.add("Lidl", 48.1, 11.5, "shop=supermarket")
    geo_api.add("Lida", 53.9, 25.3, "place=city", city="Belarus", street="", other_names="Lidl")  # A fuzzy match.
    geo_api.add("Hospital", 52.47, -8.43, "place=village", city="Ireland", street="")
    return geo_api


@pytest.fixture
async def newcomer(world, ada):
    await world.restart(timezone=None)
    await ada.say("remind me tomorrow at 9am to call mum")
    return ada


async def zone(world):
    return (await world.column("SELECT zone FROM users WHERE telegram_id = 1"))[0]


TOWNS = [
    ("Brighton", "Europe/London", 0),
    ("Sevilla", "Europe/Madrid", 0),
    ("Wien", "Europe/Vienna", 0),
    ("Москва", "Europe/Moscow", 0),
    ("東京", "Asia/Tokyo", 0),
    ("Tromsø", "Europe/Oslo", 1),
    ("Hebden Bridge", "Europe/London", 1),
    ("Тверь", "Europe/Moscow", 1),
    ("Nice, France", "Europe/Paris", 1),
    ("Brighton, Colorado", "America/Denver", 1),
]


@pytest.mark.parametrize("form", ["/timezone {}", "I'm in {} now"])
@pytest.mark.parametrize(("town", "expected", "requests"), TOWNS)
async def test_a_town_changes_the_zone(world, ada, atlas, form, town, expected, requests):
    await ada.say("/timezone Lima")
    assert expected in await ada.say(form.format(town))
    assert (await zone(world), len(atlas.requests)) == (expected, requests)
    await ada.tap("Undo")
    assert await zone(world) == "America/Lima"


@pytest.mark.parametrize("form", ["{}", "I live in {}"])
@pytest.mark.parametrize(("town", "expected", "requests"), TOWNS)
async def test_a_town_answers_the_first_question(world, newcomer, atlas, form, town, expected, requests):
    answer = await newcomer.say(form.format(town))
    assert (await zone(world), len(atlas.requests), "call mum" in answer) == (expected, requests, True)


async def test_with_a_model_the_answer_still_needs_none(world, newcomer, model):
    await newcomer.say("Tromsø")
    assert (await zone(world), model.requests) == ("Europe/Oslo", [])


@pytest.mark.parametrize(
    ("said", "label", "expected"),
    [
        ("Springfield", "Massachusetts", "America/New_York"),
        ("Narnia", "Narni", "Europe/Rome"),
        ("bath", "Bath", "Europe/London"),
    ],
)
async def test_a_doubtful_town_is_asked_about(world, newcomer, said, label, expected):
    await newcomer.say(said)
    assert (await zone(world), bool(labels(newcomer.last))) == (None, True)
    assert "call mum" in await newcomer.tap(label)
    assert await zone(world) == expected


@pytest.mark.parametrize(
    "said", ["thanks", "nice", "hello", "tell me a joke", "what can you do?", "add milk to my list", "I'm tired"]
)
async def test_other_talk_is_not_sent_to_the_geocoder(newcomer, atlas, said):
    await newcomer.say(said)
    assert atlas.requests == []


@pytest.mark.parametrize("said", ["/timezone Qxzzyq", "/timezone Russia"])
async def test_what_is_no_town_gets_a_plain_question(world, ada, said):
    assert "What time is it there now?" in await ada.say(said)
    assert await zone(world) is None


async def test_without_the_geocoder_known_towns_work_and_others_are_asked_about(world, ada, atlas):
    atlas.down.add("photon")
    assert "What time is it there now?" in await ada.say("/timezone Tromsø")
    await world.restart(no_geo=True)
    assert "What time is it there now?" in await ada.say("/timezone Tromsø")
    assert "Europe/Vienna" in await ada.say("/timezone wien")


async def test_the_tool_takes_a_town_and_lists_namesakes(world, ada):
    await ada.say("hello")
    assert "Europe/Oslo" in await world.call_tool("timezone_set", {"place": "Tromsø"})
    assert "Illinois: America/Chicago" in await world.call_tool("timezone_set", {"place": "Springfield"})


@pytest.mark.parametrize("said", ["I'm in Lidl now", "I'm in hospital now"])
async def test_a_shop_or_an_everyday_word_moves_nobody(world, ada, said):
    await ada.say(said)
    assert await zone(world) is None
