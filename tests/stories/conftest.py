import logging

import pytest

from tests.formats.in_use import reopen  # noqa: F401
from tests.stories import town
from tests.stories.world import World


@pytest.fixture
async def world(tmp_path, caplog, request, search_api, geo_api):
    world = World(tmp_path / "data", search_api.url, geo_api.settings)
    geo_api.now = world.clock.now
    await world.start()
    yield world
    await world.stop()
    # The lanes and the tick catch everything, so a fault would otherwise show only in the log.
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not errors or "errors_expected" in request.fixturenames


@pytest.fixture
def errors_expected():
    """Asked for by a story in which something is meant to go wrong."""


@pytest.fixture
def ada(world):
    """The owner."""
    return world.person(1)


@pytest.fixture
def ben(world):
    """Someone else on the allow-list."""
    return world.person(2)


@pytest.fixture
async def model(world, model_api, search_api):
    """Gives the world a model that says what it is scripted to, and a search engine."""
    await world.restart(
        llm_url=model_api.url, llm_model="stand-in", duckduckgo_url=search_api.url, gemini_url=search_api.url
    )
    yield model_api
    assert model_api.rejections == []


@pytest.fixture
async def maps(geo_api, ada):
    """A small town, with Ada at home and sharing her live location."""
    town.build(geo_api)
    await ada.at(town.HOME, "start")
    await ada.say("/place home")
    return geo_api
