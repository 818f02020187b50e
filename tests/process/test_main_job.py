"""Reminders, locations, goals and nudges, over real Bot API traffic."""

import time
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.process.harness import OWNER, ZONE


def test_a_reminder_is_confirmed_in_local_time_arrives_and_can_be_ticked_off(api, betimes, ada):
    betimes.run()
    sent = ada.say("remind me in 3 seconds to stretch")
    due = sent["date"] + 3
    confirmation = ada.expect("stretch")
    # Telegram's dates are whole seconds, so the bot may count from its own, finer clock.
    possible = range(due, int(confirmation.at) + 5)
    assert any(f"{datetime.fromtimestamp(t, ZoneInfo(ZONE)):%H:%M}" in confirmation.text for t in possible)

    reminder = ada.expect("⏰ stretch")
    assert reminder.at >= due
    assert len({reminder.data_of(label) for label in ("Done", "10 min", "1 hour", "tomorrow")}) == 4
    done, snooze = reminder.data_of("Done"), reminder.data_of("1 hour")

    ada.expect_answer(ada.tap(reminder, data=done))
    assert "Done" in ada.expect_edit(reminder).text
    assert list(reminder.buttons) == ["Undo"]

    ada.expect_answer(ada.tap(reminder, data=done))
    ada.expect_answer(ada.tap(reminder, data=snooze, stale=True))
    ada.expect_answer(ada.tap(reminder, data="from an older version"))
    betimes.wait_until_idle()
    assert betimes.column("SELECT status FROM reminders") == ["done"]
    assert "Done" in reminder.text
    assert {"help", "agenda"} <= api.commands.keys()


def test_a_double_tap_on_snooze_snoozes_once(betimes, ada):
    betimes.run()
    reminder = ada.ask("remind me in 1 second to stretch", "⏰ stretch")
    before = time.time()
    buttons = [reminder.data_of(label) for label in ("10 min", "1 hour")]
    taps = [ada.tap(reminder, data=data) for data in buttons]
    for tap in taps:
        ada.expect_answer(tap)
    assert "Snoozed until" in ada.expect_edit(reminder).text
    betimes.wait_until_idle()
    [due] = betimes.column("SELECT due_at FROM reminders WHERE status = 'pending'")
    assert before + 599 <= due <= time.time() + 601


def test_only_the_users_own_position_is_stored(betimes, ada):
    betimes.run()
    ada.location(60.1699, 24.9384)
    assert "\n" not in ada.expect().text
    ada.venue(48.8584, 2.2945)
    ada.location(51.5007, -0.1246, forwarded=True)
    betimes.wait_until_idle()
    assert betimes.column("SELECT lat FROM fixes") == [60.1699]


def test_five_hundred_live_fixes_are_stored_in_silence(betimes, ada):
    betimes.run()
    start = int(time.time()) - 600
    ada.live_start(60.0, 24.0, date=start)
    for second in range(1, 501):
        ada.live_fix(60 + second / 1e5, 24.0, accuracy=12, date=start + second)
    betimes.wait_until_idle()
    assert betimes.column("SELECT at FROM fixes ORDER BY at") == list(range(start, start + 501))
    ada.live_stop()
    betimes.wait_until_idle()
    assert len(ada.messages) <= 1


def test_an_edited_text_corrects_its_request_and_a_reaction_does_nothing(betimes, ada):
    betimes.run()
    said = ada.say("remind me in 2 hours to call Mum")
    for words in (said["text"], "remind me in 2 hours to call Dad", "remind me in 2 hours to call Dad"):
        ada.edit(said, words)
    ada.expect("took back.*call Mum")
    ada.expect("call Dad")
    betimes.wait_until_idle()
    assert betimes.column("SELECT text FROM reminders WHERE status = 'pending'") == ["call Dad"]
    assert len(ada.messages) == 3


def test_a_goal_gets_dated_steps_and_shows_its_progress(betimes, ada):
    betimes.run()
    year = datetime.now(ZoneInfo(ZONE)).year + 2
    plan = ada.ask(f"/goal add Write the report by {year}-03-01", "Write the report")
    assert f"1 Mar {year}" in plan.text
    assert len(set(betimes.column("SELECT due_at FROM steps"))) == 3
    overview = ada.ask("/goals", "Write the report")
    assert "0%" in overview.text
    assert betimes.column("SELECT title FROM steps ORDER BY position")[0] in overview.text


def nudges(user):
    return [message for message in user.messages if "Next step:" in message.text]


def see_a_tick_pass(api, betimes, witness_id):
    """Someone else's nudge shows that a tick has run since now."""
    witness = api.user(witness_id)
    witness.ask("/goal add Water the plants in 47 hours", "Water the plants")
    betimes.age_goals()
    witness.expect("Next step:")
    betimes.wait_until_idle()


def test_a_near_deadline_is_nudged_once_even_across_a_restart(api, betimes, ada):
    service = betimes.run(tick_seconds=1)
    ada.ask("/goal add File the tax return in 30 hours", "tax return")
    betimes.age_goals()
    nudge = ada.expect("Next step:")
    assert "File the tax return" in nudge.text
    assert betimes.column("SELECT title FROM steps ORDER BY position")[0] in nudge.text
    assert nudge.buttons
    betimes.wait_until_idle()
    service.kill()

    betimes.run(tick_seconds=1)
    ada.ask("/goal add Book the venue in 20 hours", "Book the venue")  # held by the 30-minute gap
    see_a_tick_pass(api, betimes, OWNER + 1)
    assert nudges(ada) == [nudge]


def test_quiet_hours_hold_a_nudge_but_not_a_reminder(betimes, ada):
    now = datetime.now(ZoneInfo(ZONE))
    quiet = f"{now - timedelta(hours=1):%H:%M}-{now + timedelta(hours=1):%H:%M}"
    service = betimes.run(tick_seconds=1, quiet_hours=quiet)
    ada.ask("/goal add File the tax return in 30 hours", "tax return")
    betimes.age_goals()
    ada.ask("remind me in 3 seconds to stretch", "⏰ stretch")  # ticks pass meanwhile
    assert not nudges(ada)
    service.stop()

    betimes.run(tick_seconds=1)
    ada.expect("tax return.*Next step:")
