import pytest

from actions.people import new_link
from core.events import IncomingEvent, LocationUpdate, TextMessage
from storage import meta
from tests.stories.world import START, World, text


@pytest.fixture
async def unpaired(tmp_path, search_api, geo_api):
    world = World(tmp_path / "unpaired", search_api.url, geo_api.settings)
    await world.start(allowed_users=())
    yield world
    await world.stop()


def code(link):
    return link.partition("?start=")[2]


async def invite(world, owner):
    await meta.put(world.db, meta.BOT_USERNAME, "test_bot")
    return code(await owner.say("/invite"))


async def test_a_stranger_gets_one_refusal_and_leaves_nothing(unpaired):
    stranger = unpaired.person(9)
    assert "private" in await stranger.say("remind me in 1 minute to stretch")
    assert await stranger.say("/start") == ""
    assert await stranger.do(LocationUpdate(51.5, -0.1)) == []
    for table in ("reminders", "fixes", "history", "inbox WHERE event IS NOT NULL"):
        assert await unpaired.column(f"SELECT * FROM {table}") == []


async def test_the_pairing_link_works_once_and_keeps_what_the_terminal_stored(unpaired):
    await unpaired.service.lanes.accept([IncomingEvent("t", None, START, TextMessage("/goal add Tidy the shed"))])
    await unpaired.service.wait_until_idle()
    first, second = [code(await new_link(unpaired.db, "test_bot", "owner")) for _ in range(2)]
    assert "Hello" in await unpaired.person(7).say(f"/start {first}")
    assert "Tidy the shed" in await unpaired.person(7).say("/goals")
    assert "private" in await unpaired.person(8).say(f"/start {first}")
    assert "private" in await unpaired.person(9).say(f"/start {second}")


async def test_after_five_wrong_codes_even_the_right_one_waits_an_hour(unpaired):
    right = code(await new_link(unpaired.db, "test_bot", "owner"))
    guesser = unpaired.person(9)
    for guess in range(5):
        await guesser.say(f"/start guess{guess}")
    assert "Hello" not in await guesser.say(f"/start {right}")
    await unpaired.wait(minutes=61)
    assert "Hello" in await guesser.say(f"/start {right}")


async def test_an_invited_person_can_be_removed_and_invited_back(world, ada):
    guest = world.person(5)
    await guest.say(f"/start {await invite(world, ada)}")
    assert "owner" in await guest.say("/invite")
    await guest.say("remind me in 1 hour to stretch")
    await ada.say("/people")
    assert "no longer" in await ada.tap("Remove 5")
    assert await world.wait(hours=2) == []
    assert "private" in await guest.say("/goals")
    assert "⏰ stretch" in await guest.say(f"/start {await invite(world, ada)}")


async def test_an_invitation_runs_out(world, ada):
    invitation = await invite(world, ada)
    await world.wait(days=8)
    assert "private" in await world.person(5).say(f"/start {invitation}")


async def test_a_removal_outlasts_the_allow_list(world, ada, ben):
    await ada.say("/remove 2")
    await world.restart()
    assert "private" in await ben.say("/goals")


async def test_a_new_owner_does_not_get_the_old_one_s_data(world, ada, ben):
    await ada.say("/goal add Tidy the shed")
    await world.restart(allowed_users=(2,))
    assert "No goals" in await ben.say("/goals")
    assert "private" in await ada.say("/goals")
    await world.restart(allowed_users=(2, 1))
    assert "Tidy the shed" in await ada.say("/goals")


async def test_another_user_s_buttons_show_and_change_nothing(world, ada, ben):
    await ada.say("/goal add Secret plan by 2027-01-13")
    await ada.say("/goals")
    await ada.say("/people")
    await ada.say("remind me in 1 minute to buy the secret ring")
    await world.wait(hours=4)
    tables = ("reminders", "steps", "ledger", "users")

    async def stored():
        return [[tuple(row) for row in await world.db.all(f"SELECT * FROM {table}")] for table in tables]

    before, shown = await stored(), list(world.lines)
    assert {line.kind for line in shown if line.message.buttons} == {"reply", "reminder", "nudge"}
    for line in shown:
        for button in line.message.choices:
            await ben.tap(button.label, on=line)
    await ben.say("/goal show 1")
    assert await stored() == before
    assert not any("secret" in text(line).lower() for line in world.lines[len(shown) :])


async def test_a_link_seen_before_a_removal_is_no_way_back_and_is_not_in_the_history(world, ada, ben):
    invitation = await invite(world, ada)
    await ben.say(f"/start {invitation}")
    await ada.say("/remove 2")
    assert "private" in await ben.say(f"/start {invitation}")
    assert invitation not in " ".join(await world.column("SELECT text FROM history"))
