"""What people say between requests, with no model."""

import pytest

from tests.stories.world import text

REFUSALS = [
    "no need to remind me to take my pills tomorrow",
    "don’t remind me about the dentist tomorrow",
    "Please do not remind me at 9",
    "stop reminding me about the pills",
    "you don't have to remind me on Friday",
    "I no longer need a reminder for tomorrow at 8",
    "don't wake me up tomorrow",
    "dont remind me to buy milk when I get home",
    "no reminders tomorrow please",
]


@pytest.mark.parametrize("words", REFUSALS)
async def test_asking_not_to_be_reminded_sets_nothing(world, ada, words):
    await ada.say("remind me every day at 8am to take my pills")
    assert await ada.say(words)
    assert await world.column("SELECT count(*) FROM questions WHERE kind != 'request'") == [0]
    assert await world.column("SELECT text FROM reminders") == ["take my pills"]


async def test_with_a_model_it_is_the_model_s_to_answer(world, ada, model):
    model.script("Which one?")
    assert await ada.say(REFUSALS[0]) == "Which one?"
    assert await world.column("SELECT text FROM reminders") == []


@pytest.mark.parametrize(
    "words",
    [
        "why don't you remind me tomorrow at 9 to pay",
        "don't forget to remind me tomorrow at 9 to pay",
        "don't let me forget to pay tomorrow at 9",
        "not now, remind me tomorrow at 9 to pay",
        "if not remind me tomorrow at 9 to pay",
        "no remind me tomorrow at 9 to pay",
        "I didn't set my alarm, so remind me tomorrow at 9 to pay",
        "remind me tomorrow at 9 to tell Bo not to remind me",
        "remember not to wake the baby tomorrow at 9",
    ],
)
async def test_a_request_with_a_no_in_it_is_still_one(ada, words):
    assert "I'll remind you tomorrow" in await ada.say(words)


async def test_a_watch_ends_when_its_reminders_are_declined(world, ada):
    assert "runs out in March" in await ada.say("my passport expires in march")
    await world.wait(minutes=1)
    assert "Cancelled: Passport" in await ada.say("no need to remind me about my passport")
    assert await world.wait(days=80) == []


async def test_a_promise_that_was_kept_is_not_brought_up(world, ada):
    await ada.say("I promised Jo I'd book the table by friday")
    await world.wait(hours=2)
    assert "✅" in await ada.say("booked the table")
    assert await world.wait(days=5) == []


async def test_done_answers_a_reminder_hours_later(world, ada):
    await ada.say("remind me in 5 minutes to stretch")
    assert "stretch" in text((await world.wait(hours=3))[-1])
    assert "✅ stretch" in await ada.say("Done!")


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("Thanks so much!", "welcome"),
        ("ok", "👍"),
        ("Good morning!", "Hello"),
        ("hi! what can you do?", "/reminders"),
        ("see you tomorrow", "Goodbye"),
        ("What reminders do I have?", "No reminders are waiting"),
        ("what’s my locker code?", "4711"),
        ("what's my bank code?", "language model"),
        ("delete all my data", "can't be undone"),
        ("yes", "👍"),
    ],
)
async def test_everyday_remarks_get_a_fitting_answer(world, ada, words, answer):
    await ada.say("remember that my locker code is 4711")
    assert answer in await ada.say(words)
    assert await world.column("SELECT text FROM reminders") == []
