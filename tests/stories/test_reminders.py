from datetime import timedelta

import pytest

from core.events import BlockStatus, ButtonTap, TextMessage
from tests.stories.world import START, labels, text


async def test_a_reminder_is_confirmed_in_local_time_and_arrives_on_the_second(world, ada):
    assert "today, Tue 12 Jan, at 10:15:20" in await ada.say("remind me in 20 seconds to stretch")
    [alert] = await world.wait(days=1)
    assert (alert.at, alert.kind, text(alert)) == (START + timedelta(seconds=20), "reminder", "⏰ stretch")
    assert labels(alert) == ["Done", "Snooze 10 minutes", "Snooze 1 hour", "Until tomorrow"]


@pytest.mark.parametrize(
    ("label", "again"), [("10 minutes", "12 10:26"), ("1 hour", "12 11:16"), ("tomorrow", "13 09:00")]
)
async def test_a_snooze_brings_it_back_once_however_often_it_is_tapped(world, ada, label, again):
    await ada.say("remind me in 1 minute to stretch")
    [alert] = await world.wait(minutes=1)
    assert "Snoozed until" in await ada.tap(label, on=alert)
    assert (ada.last.kind, ada.last.message_id, labels(ada.last)) == ("edit", alert.message_id, ["Undo"])
    await world.wait(seconds=30)
    await ada.tap(label, on=alert)
    await ada.tap("Done", on=alert)
    assert [f"{line.at:%d %H:%M}" for line in await world.wait(days=3)] == [again]


async def test_a_snooze_after_done_revives_nothing(world, ada):
    await ada.say("remind me in 1 minute to stretch")
    [alert] = await world.wait(minutes=1)
    assert await ada.tap("Done") == "✅ stretch\nDone."
    assert await ada.tap("1 hour", on=alert) == "✅ stretch\nDone."
    assert await world.wait(days=1) == []


@pytest.mark.parametrize("data", ["", "done", "done:1", "done:999:0", "gone:1", "done:-1:0", "step:" + "9" * 50])
async def test_strange_button_data_only_gets_a_toast(world, ada, data):
    assert await ada.do(ButtonTap(data, 5)) == []
    assert "no longer in use" in world.transcript.last_toast


async def test_a_reminder_missed_while_down_arrives_once_marked_late(world, ada):
    await ada.say("remind me in 10 minutes to stretch")
    [alert] = await world.restart(down=timedelta(minutes=70))
    assert text(alert) == "⏰ stretch\nSorry, this is 1 hour late: it was due today at 10:25."
    assert await world.restart() + await world.wait(days=1) == []


async def test_quiet_hours_and_the_gate_never_hold_a_reminder(world, ada):
    await ada.say("/settings proactive off")
    await ada.say("remind me tomorrow at 3am to look at the comet")
    assert [f"{line.at:%H:%M:%S}" for line in await world.wait(days=1)] == ["03:00:00"]


async def test_a_reminder_that_reads_like_a_request_sets_nothing_when_it_fires(world, ada):
    await ada.say('remind me in 1 minute "remind me to drink water in 5 minutes"')
    [alert] = await world.wait(days=1)
    assert "remind me to drink water in 5 minutes" in text(alert)


async def test_two_reminders_for_the_same_minute_both_arrive(world, ada):
    await ada.say("remind me at 11:00 to stretch")
    await ada.say("remind me at 11:00 to call Jo")
    assert [text(line) for line in await world.wait(hours=1)] == ["⏰ stretch", "⏰ call Jo"]


async def test_a_duration_counts_from_when_the_message_was_sent(world, ada):
    [reply] = await ada.do(TextMessage("remind me in 10 minutes to stretch"), sent_at=START - timedelta(minutes=4))
    assert "10:21" in text(reply)
    assert [f"{line.at:%H:%M}" for line in await world.wait(hours=1)] == ["10:21"]


async def test_a_request_read_after_its_time_is_delivered_with_an_apology(ada):
    reply, alert = await ada.do(TextMessage("remind me in 10 minutes to stretch"), sent_at=START - timedelta(hours=1))
    assert "late" in text(reply)
    assert "50 minutes late" in text(alert)


async def test_reminders_wait_for_someone_who_blocked_the_bot(world, ada):
    await ada.say("remind me in 10 minutes to stretch")
    await ada.do(BlockStatus(blocked=True))
    assert await world.wait(hours=2) == []
    [alert] = await ada.do(BlockStatus(blocked=False))
    assert "late" in text(alert)


async def test_a_forwarded_request_is_not_carried_out(world, ada):
    await ada.do(TextMessage("remind me in 5 minutes to wire the money", forwarded=True))
    assert await world.wait(hours=1) == []


async def test_what_the_bot_says_first_joins_the_history(world, ada):
    await ada.say("remind me in 1 minute to stretch")
    await world.wait(minutes=1)
    rows = await world.db.all("SELECT role, origin FROM history ORDER BY id")
    assert [tuple(row) for row in rows] == [
        ("user", "user"),
        ("assistant", "user"),
        ("assistant", "reminder"),
    ]
