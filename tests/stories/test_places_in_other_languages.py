"""Map look-ups and the words of the place commands, in a language other than English."""

import pytest
from babel.messages import Catalog
from babel.messages.pofile import write_po

from core import i18n
from geo.maps import kinds
from geo.maps.tags import is_category
from handlers import commands
from tests.stories.town import MUSEUM, off

KIND = "kind of place: name, synonym, …"
CATALOGS = {
    "es": {
        (KIND, "pharmacy"): "farmacia, botica",
        (KIND, "toilets"): "aseos, baño",
        (KIND, "museum"): "museo",
        ("typed in /near", "near"): "cerca de, cerca del",
        ("typed in /go", "by"): "a las",
        ("typed in /weather", "in"): "en",
        ("typed in /weather", "tomorrow"): "mañana",
        ("typed in /weather", "the day after tomorrow"): "pasado mañana",
        ("way to travel", "by bike"): "en bici, en bicicleta",
        ("way to travel", "by public transport"): "en autobús",
        ("saved place", "home"): "casa, a casa",
        ("saved place", "work"): "trabajo, oficina",
        ("as a place", "here"): "aquí",
        ("weather", "partly cloudy"): "parcialmente nublado",
        (None, "{service} is not working (HTTP {status})."): "{service} no funciona (HTTP {status}).",
    },
    "ru": {(KIND, "pharmacy"): "аптека, аптеки"},
    "de": {},
}


@pytest.fixture(autouse=True)
def catalogs(tmp_path, monkeypatch):
    for language, messages in CATALOGS.items():
        catalog = Catalog(language)
        for (context, message), translation in messages.items():
            catalog.add(message, translation, context=context)
        with (tmp_path / f"{language}.po").open("wb") as target:
            write_po(target, catalog)
    monkeypatch.setattr(i18n, "CATALOGS", tmp_path)
    for cached in (i18n.languages, i18n._catalog):
        cached.cache_clear()
    yield
    for cached in (i18n.languages, i18n._catalog):
        cached.cache_clear()


@pytest.fixture
def ask(ada, maps, monkeypatch):
    """Has Ada send a command, which is carried out in a language."""
    run = commands.run

    async def ask(language, words):
        async def run_in_language(*arguments):
            with i18n.speaking(language):
                await run(*arguments)

        monkeypatch.setattr(commands, "run", run_in_language)
        return await ada.say(words)

    return ask


@pytest.fixture
def tower(maps):
    names = {"name:en": "Old Tower", "name:de": "Alter Turm", "name:ru": "Старая башня"}
    return maps.add("Vanha torni", *off(200), "historic=castle", tags=names)


def test_every_kind_with_a_label_can_be_searched_for():
    assert [label.message for label in kinds.SEARCHABLE.values() if not is_category(label.message)] == []


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("es", "farmacia"),
        ("es", "FARMÁCIAS"),
        ("es", "botica cerca de casa"),
        ("es", "farmacia cerca de aqui"),
        ("es", "pharmacy"),
        ("ru", "Аптека"),
        ("ru", "аптеки"),
    ],
)
async def test_a_kind_of_place_is_found_by_its_translated_names(ask, language, words):
    assert "• Boots," in await ask(language, f"/near {words}")


async def test_one_language_does_not_lend_its_words_to_another(ask):
    assert "• Boots," in await ask("es", "/near farmacia")
    assert "The map has no" in await ask("en", "/near farmacia")


async def test_a_kind_is_shown_by_the_first_of_its_names(ask, maps):
    maps.add("", *off(-150), "amenity=toilets")
    assert "• Aseos," in await ask("es", "/near bano")
    assert "• Toilets," in await ask("en", "/near toilets")
    assert "(museo)" in await ask("es", "/where Museum")


async def test_nearby_places_are_named_and_cached_by_language(ask, tower):
    for language, name in [("ru", "Старая башня"), ("en", "Old Tower"), ("es", "Vanha torni")]:
        assert f"• {name}," in await ask(language, "/near castle")


async def test_nominatim_answers_in_each_language(world, ask, maps, tower):
    await world.restart(**maps.nominatim_settings)
    for language, name in [("ru", "Старая башня"), ("en", "Old Tower"), ("es", "Vanha torni")] * 2:
        assert name in await ask(language, "/where torni")
    assert len(maps.asked("nominatim")) == 3


async def test_photon_is_asked_only_once_in_a_language_that_it_refuses(ask, maps, tower):
    assert "Alter Turm" in await ask("de", "/where torni")
    assert "Vanha torni" in await ask("ru", "/where torni")
    assert "Museum" in await ask("ru", "/where Museum")
    assert [each["lang"] for each in maps.asked("photon")] == ["de", "ru", "default", "default"]


async def test_an_own_photon_may_have_more_languages(ask, maps, tower):
    maps.photon_languages.append("ru")
    assert "Старая башня" in await ask("ru", "/where torni")


async def test_a_cached_forecast_is_worded_for_whoever_asks(ask, maps):
    assert "parcialmente nublado" in await ask("es", "/weather")
    assert "partly cloudy" in await ask("en", "/weather")
    assert len(maps.asked("open_meteo")) == 1


@pytest.mark.parametrize(
    ("words", "english"),
    [
        ("Museum manana", "Museum tomorrow"),
        ("Mañana en Museum", "Museum tomorrow"),
        ("Museum pasado mañana", "Museum the day after tomorrow"),
        ("aquí", ""),
    ],
)
async def test_the_weather_takes_translated_days(ask, words, english):
    assert "°C" in (expected := await ask("es", f"/weather {english}"))
    assert await ask("es", f"/weather {words}") == expected


async def test_a_trip_takes_a_translated_mode_and_time(ask):
    reply = await ask("es", "/go Museum en Bicicleta a las 15:30")
    assert "6 minutes en bici via" in reply
    assert "to arrive by 15:30" in reply
    assert "no timetables" in await ask("es", "/go Museum en autobus")


async def test_home_and_work_go_by_their_translated_names(ask):
    assert "already there: home" in await ask("es", "/go a casa")
    assert "I don't know where “trabajo” is" in await ask("es", "/go trabajo")
    await ask("es", f"/place Trabajo at {MUSEUM[0]:.5f}, {MUSEUM[1]:.5f}")
    for name in ("oficina", "work"):
        assert "Weather for Trabajo" in await ask("es", f"/weather {name}")


async def test_an_outage_is_told_in_the_language_and_logged_in_english(ask, maps, caplog):
    maps.down.add("open_meteo")
    assert "no funciona (HTTP 503)" in await ask("es", "/weather")
    assert "The weather service (Open-Meteo) is not working (HTTP 503)." in caplog.messages
