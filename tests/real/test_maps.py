"""Against the real Nominatim and OSRM that `with-geo` starts. `make test-real` runs these."""

import os
from itertools import pairwise

import httpx
import pytest

from core.place import Point
from tests.stories.conftest import ada, world  # noqa: F401
from tests.stories.world import labels, text

_NAMES = ("nominatim_url", "osrm_url", "osrm_foot_url", "osrm_bike_url")
SERVERS = {name: os.environ.get(f"BETIMES_{name.upper()}", "") for name in _NAMES}
STATION = Point(60.1710, 24.9415)

pytestmark = pytest.mark.skipif(
    not all(url.startswith("http://127.0.0.1:") for url in SERVERS.values()), reason="needs tests/real/with-geo"
)


@pytest.fixture
async def walker(world, ada):  # noqa: F811
    await world.restart(**SERVERS, timezone="Europe/Helsinki")
    await ada.at((STATION.lat, STATION.lon), "start")
    return ada


async def way_to(goal):
    """A point every 20 seconds along the real route, at walking pace."""
    url = f"{SERVERS['osrm_foot_url']}/route/v1/foot/{STATION.lon},{STATION.lat};{goal.lon},{goal.lat}"
    async with httpx.AsyncClient() as client:
        route = (await client.get(url, params={"overview": "full", "geometries": "geojson"})).json()["routes"][0]
    metre_by_metre = [
        (a.lat + (b.lat - a.lat) * step / length, a.lon + (b.lon - a.lon) * step / length)
        for a, b in pairwise(Point(lat, lon) for lon, lat in route["geometry"]["coordinates"])
        for length in [round(a.metres_to(b))]
        for step in range(length)
    ]
    return [*metre_by_metre[::28], metre_by_metre[-1]]


async def test_a_walk_from_start_to_arrival(walker):
    assert "Helsingin tuomiokirkko" in await walker.say(
        "remind me to light a candle when I get to Helsingin tuomiokirkko"
    )
    reply = await walker.say("/go Helsingin tuomiokirkko")
    reply = await walker.tap(labels(walker.last)[0]) if "Which one" in reply else reply
    assert "minutes on foot via" in reply
    seen = len(walker.world.lines)
    for point in await way_to(Point(60.17040, 24.95222)):
        await walker.world.wait(seconds=20)
        await walker.at(point)
    await walker.world.wait(minutes=3)
    arrival, reminder = map(text, walker.world.lines[seen:])
    assert "You've arrived" in arrival
    assert "light a candle" in reminder


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("/go 60.1675, 24.9525 by bike", "by bike via"),
        ("/go 60.1675, 24.9525 by car", "by car via"),
        ("/go 48.85, 2.35", "far from any road"),
        ("/go Qxzzyq", "can't find"),
        ("/where", "Helsinki"),
    ],
)
async def test_real_answers(walker, said, expected):
    assert expected in await walker.say(said)


@pytest.mark.parametrize(
    ("words", "expected"),
    [("chemist", "Apteekki Eliel"), ("cash machine", " m "), ("loo", " m "), ("stockmann", "Stockmann")],
)
async def test_nominatim_finds_what_is_near_while_overpass_is_down(walker, geo_api, words, expected):
    geo_api.down.add("overpass")
    reply = await walker.say(f"/near {words}")
    assert expected in reply
    assert walker.last.message.pin.point.metres_to(STATION) < 500
