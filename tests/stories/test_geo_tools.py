"""Each geo tool alone, as `betimes tool call` runs it."""

import json
from contextlib import aclosing

import pytest

from bot.settings import Settings
from bot.wiring.components import build_components
from core.http import Http
from storage import users
from tests.stories.town import MUSEUM, off


@pytest.fixture
async def call(world, maps):
    async with aclosing(Http()) as http:
        toolboxes = {}

        async def call(name, arguments, **options):
            settings = Settings(**world.options | options)
            toolbox = toolboxes.setdefault(
                str(options), build_components(settings, world.db, http, world.clock).toolbox
            )
            caller = settings.defaults.caller(await users.owner(world.db), world.clock.now())
            return (await toolbox.call(name, json.dumps(arguments), caller)).text

        yield call


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("geo_geocode", {"query": "museum"}, "Museum, High Street 2, Testville (museum): 51.51169,-0.10000"),
        ("geo_geocode", {"query": "Atlantis"}, "ERROR: I can't find"),
        ("geo_reverse", {"lat": MUSEUM[0], "lon": MUSEUM[1]}, "Museum, High Street 2"),
        ("geo_reverse", {"place": "95, 10"}, "ERROR: Those coordinates are off the globe"),
        ("geo_route", {"origin": "home", "destination": MUSEUM, "mode": "cycling"}, "1.7 km, 6 minutes by bike"),
        ("geo_route", {"destination": "airport", "arrive_by": "3pm"}, "No live traffic. Leave by 14:30"),
        ("geo_route", {"destination": "airport", "mode": "boat"}, "ERROR: Bad arguments"),
        ("geo_traffic", {"destination": "airport"}, "no live traffic"),
        ("geo_nearby", {"query": "pharmacy"}, "Boots (300 m west)"),
        ("geo_nearby", {"place": "museum", "tags": "amenity=cafe"}, "Bean There (200 m east)"),
        ("geo_nearby", {"tags": ['amenity"];out;']}, "ERROR: Each OpenStreetMap tag"),
        ("geo_weather", {"place": "lidl", "eta_hours": 2}, "today at 12:15: 12 °C, partly cloudy, no rain"),
        ("geo_maps_link", {"destination": "museum"}, "https://www.google.com/maps/search/?api=1&query=51.51169,"),
        ("geo_maps_link", {"destination": "museum", "provider": "OSM", "mode": "walk"}, "fossgis_osrm_foot"),
        ("geo_maps_link", {"destination": "museum", "provider": "apple"}, "https://maps.apple.com/?ll=51.51169"),
        ("geo_track_start", {"minutes": 500}, "The limit is 1 hour 30 minutes"),
        ("geo_track_start", {"destination": "museum", "arrive_by": "by 5pm"}, "when it is time to leave"),
        ("geo_track_stop", {}, "No trip"),
        ("geo_whereami", {}, "just now: home"),
        ("geo_visit_log", {"action": "checkin", "place": "Gran's"}, "Tue 12 Jan 10:15: Gran's"),
        ("geo_visit_log", {"action": "query", "when": "last week"}, "Nothing is on record"),
        ("geo_visit_log", {"action": "query", "when": "10 minutes ago"}, "At 10:15 the position was 51.5"),
        ("geo_visit_log", {"action": "forget"}, "forgotten"),
    ],
)
async def test_a_tool_answers(call, name, arguments, expected):
    assert expected in await call(name, arguments)


async def test_live_traffic_and_nominatim(call, maps):
    maps.traffic_delay = 720
    assert "12 minutes of delay" in await call("geo_traffic", {"destination": "airport"}, **maps.traffic_settings)
    assert "Museum" in await call("geo_geocode", {"query": "museum"}, **maps.nominatim_settings)
    assert len(maps.asked("nominatim")) == 1


async def test_a_point_far_from_any_road_and_a_mode_with_no_server_are_errors(call, maps):
    maps.off_road.append(off(50_000))
    assert "far from any road" in await call("geo_route", {"destination": off(50_000)})
    assert "No OSRM server" in await call("geo_route", {"destination": "lidl", "mode": "bike"}, osrm_bike_url=None)


async def test_geocodes_are_cached_for_good_and_routes_and_weather_for_a_minute(world, call, maps):
    for seconds in (0, 50, 20):
        await world.wait(seconds=seconds)
        await call("geo_route", {"destination": "museum"})
        await call("geo_weather", {"place": "museum"})
    await call("geo_geocode", {"query": "Museum"}, log_level="INFO")  # Another process.
    assert [len(maps.asked(service)) for service in ("photon", "osrm", "open_meteo")] == [1, 2, 2]


@pytest.mark.parametrize("answer", [(200, "<html>Busy</html>"), (200, {"a": 1}), (429, {}), (500, {})])
@pytest.mark.parametrize(
    ("service", "name"),
    [
        ("photon", "geo_reverse"),
        ("osrm", "geo_route"),
        ("overpass", "geo_nearby"),
        ("open_meteo", "geo_weather"),
        ("tomtom", "geo_traffic"),
    ],
)
async def test_a_service_that_fails_is_named_and_never_taken_for_an_empty_answer(call, maps, service, name, answer):
    maps.answers[service] = answer
    result = await call(name, {"destination": MUSEUM, "query": "zoo"}, **maps.traffic_settings)
    assert result.startswith("ERROR")
    assert service.replace("_", "-") in result.lower()
    assert maps.key not in result


async def test_a_time_out_that_overpass_reports_as_success_is_an_error(call, maps):
    maps.answers["overpass"] = 200, {"elements": [], "remark": "runtime error: Query timed out"}
    assert "too busy" in await call("geo_nearby", {"query": "zoo"})
