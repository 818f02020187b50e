from datetime import timedelta
from unittest.mock import AsyncMock

import pytest

from bot.channels.base import TryLater
from core.errors import StorageBusy
from core.events import Account, IncomingEvent, LocationUpdate, TextMessage
from handlers import router, timezone
from tests.stories.world import START, text


def fail_sending(world, monkeypatch):
    async def deliver(*_):
        raise TryLater("down")

    monkeypatch.setattr(world.transcript, "deliver", deliver)


async def test_an_update_that_comes_twice_has_one_effect_and_leaves_no_payload(world):
    arrival = IncomingEvent("telegram:1:7", Account(1), START, TextMessage("remind me in 5 minutes to stretch"))
    for _ in range(2):
        await world.service.lanes.accept([arrival, arrival])
        await world.service.wait_until_idle()
    assert len(world.lines) == 1
    assert await world.column("SELECT text FROM reminders") == ["stretch"]
    assert await world.column("SELECT event FROM inbox UNION ALL SELECT message FROM outbox") == [None, None]


async def test_a_handler_that_fails_halfway_changes_nothing_and_blocks_nothing(
    world, ada, monkeypatch, errors_expected
):
    async def broken(_):
        raise ValueError

    monkeypatch.setattr(timezone, "ask_once", broken)
    assert "went wrong" in await ada.say("remind me in 5 minutes to stretch")
    assert await world.column("SELECT text FROM reminders") == []
    assert "No goals" in await ada.say("/goals")


async def die_while_handling(world, monkeypatch, times, *, living=timedelta()):
    """Each start lives for a while, and ends before the first message is dealt with."""
    with monkeypatch.context() as patch:
        patch.setattr(router, "handle", AsyncMock(side_effect=StorageBusy("Stalled.")))
        await world.service.lanes.accept([IncomingEvent("once", Account(1), START, TextMessage("/goals"))])
        for _ in range(times):
            await world.restart()
            await world.wait(seconds=living.total_seconds())


@pytest.mark.parametrize("times", [3, 4, 5, 41])
async def test_a_message_outlasts_any_number_of_kills_that_are_not_its_doing(world, ada, monkeypatch, times):
    await die_while_handling(world, monkeypatch, times)
    [answer] = await world.restart() + await world.wait(seconds=5)
    assert "No goals" in text(answer)


async def test_a_message_that_kills_the_process_is_given_up_and_its_sender_told(world, ada, monkeypatch):
    await die_while_handling(world, monkeypatch, 4, living=timedelta(seconds=6))
    [answer] = await world.restart()
    assert "went wrong" in text(answer)
    assert "No goals" in await ada.say("/goals")


async def test_a_reminder_held_up_by_an_outage_says_that_it_is_late(world, ada, monkeypatch):
    await ada.say("remind me in 5 minutes to stretch")
    with monkeypatch.context() as patch:
        fail_sending(world, patch)
        await world.wait(minutes=35)
    [alert] = await world.wait(minutes=1)
    assert "30 minutes late" in text(alert)


async def test_a_nudge_that_is_no_longer_true_when_it_can_leave_is_dropped(world, ada, monkeypatch):
    await ada.say("/goal add Paint the door by 2027-01-14")
    await world.wait(minutes=175)
    with monkeypatch.context() as patch:
        fail_sending(world, patch)
        await world.wait(minutes=6)
        assert await world.column("SELECT state FROM ledger") == ["queued"]
        await world.db.run("UPDATE steps SET status = 'done', changed_at = 1 WHERE position < 2")
    assert await world.wait(hours=1) == []
    assert await world.column("SELECT state FROM ledger") == ["dropped"]


async def test_a_nudge_delayed_into_quiet_hours_waits_for_the_morning(world, ada, monkeypatch):
    await ada.say("/goal add Paint the door by 2027-01-13")
    await world.wait(minutes=175)
    with monkeypatch.context() as patch:
        fail_sending(world, patch)
        await world.wait(minutes=6)
    assert await world.restart(down=timedelta(hours=10, minutes=9)) == []
    assert [f"{line.at:%H:%M}" for line in await world.wait(hours=12)] == ["07:00"]


async def test_old_bookkeeping_and_strangers_are_pruned(world, ada):
    await ada.say("/help")
    await world.person(9).say("hello")
    await world.restart(down=timedelta(days=31))
    assert await world.column("SELECT id FROM inbox UNION ALL SELECT id FROM outbox") == []
    assert await world.column("SELECT telegram_id FROM users ORDER BY id") == [1, 2]


async def test_a_backlog_of_texts_and_locations_keeps_its_order(world, ada):
    events = [
        TextMessage("/help"),
        TextMessage("/timezone"),
        LocationUpdate(35.68, 139.69),
        TextMessage("remind me tomorrow at 9am to call"),
    ]
    await world.service.lanes.accept(
        [IncomingEvent(str(n), Account(1), START, event) for n, event in enumerate(events)]
    )
    await world.service.wait_until_idle()
    assert [f"{line.at:%d %H:%M}" for line in await world.wait(days=1)] == ["13 00:00"]
