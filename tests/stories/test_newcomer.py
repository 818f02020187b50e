import pytest

from core.events import LocationUpdate, SharedPlace, TextMessage
from tests.stories.world import text


@pytest.fixture(autouse=True)
async def _no_default_zone(world):
    await world.restart(timezone=None)


async def test_start_gives_three_examples_that_work(ada):
    welcome = await ada.say("/start")
    assert "time zone" in welcome
    assert "America/Sao_Paulo, where it is 07:15" in await ada.say("I'm in São Paulo")
    examples = [line[2:] for line in welcome.splitlines() if line.startswith("• ")]
    answers = [await ada.say(example) for example in examples]
    assert [answer.startswith(("I'll remind you", "Added", "🎯")) for answer in answers] == [True] * 3


async def test_requests_made_before_the_zone_is_known_are_kept_even_across_a_restart(world, ada):
    assert "time zone" in await ada.say("remind me tomorrow at 9am to call mum")
    await ada.say("/goal add Write the report by 2027-03-01")
    assert "can't find" in await ada.say("Atlantis")
    await world.restart()
    answer = await ada.say("tokyo")
    assert "Wed 13 Jan, at 09:00" in answer
    assert "Write the report" in answer
    assert [f"{line.at:%d %H:%M}" for line in await world.wait(days=1) if line.kind == "reminder"] == ["13 00:00"]


async def test_a_duration_does_not_wait_for_the_zone(world, ada):
    assert "10:16 UTC" in await ada.say("remind me in 1 minute to stretch")
    assert [text(line) for line in await world.wait(minutes=1)] == ["⏰ stretch"]


async def test_a_location_settles_the_zone_in_one_line(world, ada):
    [reply] = await ada.do(LocationUpdate(60.17, 24.94))
    assert "Europe/Helsinki" in text(reply)
    assert "\n" not in text(reply)
    [reply] = await ada.do(LocationUpdate(40.7, -74.0))
    assert text(reply).endswith("Shall I switch?")
    assert await world.column("SELECT lat FROM fixes ORDER BY rowid") == [60.17, 40.7]


async def test_a_place_is_not_a_position_and_no_geo_stores_none(world, ada):
    await ada.do(SharedPlace())
    await world.restart(no_geo=True)
    [reply] = await ada.do(LocationUpdate(60.17, 24.94))
    assert "turned off" in text(reply)
    assert await world.column("SELECT lat FROM fixes") == []


async def test_a_mistyped_command_gets_a_suggestion(ada):
    assert "Did you mean /remind?" in await ada.say("/remnid")
    assert "/timezone" in await ada.say("/HELP@test_bot")


async def test_an_overlong_message_is_refused(ada):
    [reply] = await ada.do(TextMessage("remind me in 5 minutes " + "x" * 5000))
    assert "4,096" in text(reply)
