"""What the bot thinks of by itself."""

import json
from datetime import timedelta

import pytest

from tests.standins.model_api import Call
from tests.stories.planning import calls, decision, play
from tests.stories.world import labels, text


def nudges(lines):
    return [line for line in lines if line.kind == "nudge"]


async def three_mondays(world, ada, *asks):
    await world.wait(days=5, hours=21, minutes=45)
    for ask in asks[:2]:
        await ada.say(ask)
        assert nudges(await world.wait(days=7)) == []
    await ada.say(asks[2])
    return nudges(await world.wait(hours=1))


async def test_weather_on_three_mondays_becomes_a_routine_that_pauses_on_rejection(world, ada, maps):
    [proposal] = await three_mondays(world, ada, "what's the weather today?", "/weather", "Weather?")
    assert "every Monday at 07:45" in text(proposal)
    assert await world.wait(days=7) == []  # Not until it is confirmed.
    await ada.tap("Yes")
    [forecast] = await world.wait(days=7)
    assert (f"{forecast.at:%a %H:%M}", "12 °C" in text(forecast)) == ("Mon 07:45", True)
    await ada.tap("Not useful")
    assert await world.wait(days=14) == []
    assert "(paused)" in await ada.say("/routines")


async def test_a_habitual_question_runs_as_a_task_that_can_only_read_and_retires_when_unused(world, ada, model):
    play(
        model,
        task=lambda request: "Gold is up." if len(request["messages"]) > 2 else Call("memory_save", {"text": "x"}),
    )
    await world.restart(tick_seconds=900)
    await three_mondays(world, ada, "what is the gold price?", "gold price today?", "What's the price of gold?")
    assert "I'll send" in await ada.say("yes please")
    results = await world.wait(days=80)
    assert (len(results), text(results[0])) == (8, "🔁 🔎 Gold is up.")
    assert "There is no tool called memory_save" in calls(model, "task")[1]
    assert "(retired)" in await ada.say("/routines")


@pytest.mark.parametrize("with_model", [False, True])
@pytest.mark.parametrize("dealt_with", [False, True])
async def test_a_certificate_mentioned_in_passing(world, ada, model_api, with_model, dealt_with):
    if with_model:
        await world.restart(llm_url=model_api.url, llm_model="stand-in")
        play(model_api)
    await ada.say("Busy day. By the way, our TLS certificate runs out on the 31st")
    [first] = await world.wait(days=14)
    assert (f"{first.at:%d %H:%M}", "certificate" in text(first)) == ("24 09:00", True)
    await ada.say("renewed the cert this morning" if dealt_with else "I haven't renewed the certificate yet")
    later = [(f"{line.at:%d}", text(line)[:30]) for line in await world.wait(days=10)]
    assert later == [("30", "⏳ TLS certificate runs out tom")] * (not dealt_with)


@pytest.mark.parametrize(
    ("said", "days"),
    [
        ("insurance due 25th", [21, 24]),
        ("ugh, finance wants my expenses by the 20th", [16, 19]),
        ("Mum's birthday is on the 22nd, no idea what to get", [16, 22]),
        ("so nervous, my interview is on Friday", [14, 16]),
        ("my visa ends on the 29th, annoyingly", [13, 22, 28]),
        ("it's due to rain on Sunday, apparently", []),
        ("I don't have a meeting on Thursday, thankfully", []),
        ("wow, Arsenal play Spurs on Saturday", []),
        ("my permit is only valid until the 31st, and I need it", [24, 30]),
        ("the water bill is due on the 29th, but that's by direct debit", []),
        ("Gran's birthday is on the 20th. Please don't mention it.", []),
        ("my passport is good until 2031", []),
        ("my neighbour's lease is up on the 31st, poor man", []),
        ("the trial expired yesterday, oh well", []),
        ("lovely weather on Friday, they say", []),
    ],
)
async def test_what_is_worth_a_word_and_when(world, ada, said, days):
    await ada.say(said)
    assert [line.at.day for line in nudges(await world.wait(days=20))] == days


@pytest.mark.parametrize(
    ("said", "still_open"),
    [
        ("I got the car washed", 1),
        ("can you remind me where the car insurance papers are?", 1),
        ("forgot about the insurance, I did nothing today", 1),
        ("also, my home insurance expires on the 31st", 2),
        ("actually my car insurance expires on the 29th", 1),
        ("insurance is paid", 0),
        ("remind me on the 20th to renew the car insurance", 1),
    ],
)
async def test_only_the_matter_that_is_named_is_closed(world, ada, said, still_open):
    await ada.say("my car insurance expires on the 31st")
    await world.wait(minutes=10)
    await ada.say(said)
    await world.wait(minutes=10)
    assert await world.column("SELECT count(*) FROM commitments WHERE status = 'open'") == [still_open]


@pytest.mark.parametrize(
    ("last_word", "follow_ups"),
    [("ok let me try that", 1), ("what is a good pasta recipe?", 1), ("that fixed it, thanks", 0)],
)
async def test_a_dropped_debugging_conversation_gets_one_follow_up(world, ada, model, last_word, follow_ups):
    play(model)
    model.script(
        "Is it slow too? Check the logs.",
        "Try raising proxy_read_timeout to 120.",
        "Add salt." if "?" in last_word else "Good luck!",
    )
    for words in ("nginx keeps returning 504 errors", "nothing in the logs", last_word):
        await ada.say(words)
    assert await world.wait(minutes=115) == []
    assert ["proxy_read_timeout" in text(line) for line in await world.wait(days=3)] == [True] * follow_ups


@pytest.mark.parametrize("allowed", [True, False])
async def test_a_deployment_is_checked_by_a_task_once_that_is_allowed(world, ada, model, search_api, allowed):
    await world.restart(fetch_allowed_hosts="127.0.0.1")
    play(model, planner=decision("spawn_agent", priority="medium"))
    await ada.say(f"/settings tasks {'on' if allowed else 'off'}")
    await ada.say(f"just deployed to {search_api.url}/shop, I'll have a look later")
    [line] = await world.wait(hours=1)
    assert ("I checked" in text(line), "Yes, check it" in labels(line)) == (allowed, not allowed)
    assert allowed or "I checked" in await ada.tap("check it")


async def test_discovery_is_opt_in_and_a_pick_never_reaches_the_model(world, ada, model):
    play(model, planner=decision("skip"), task="Start slowly.")
    await ada.say("/goal add Learn to swim by 2027-06-01")
    assert await world.wait(days=1) == []
    await ada.say("/settings discovery on")
    [menu] = await world.wait(hours=2)
    assert [label[:6] for label in labels(menu)] == ["1. Loo", "2. Rem", "3. Sho", "Later", "Not us"]
    chats = len(calls(model, "chat"))
    assert "Shall I?" in await ada.say("2")
    assert await world.column("SELECT id FROM reminders") == []
    assert "I'll remind you" in await ada.tap("confirm")
    assert "Learn to swim" in await ada.tap("3. Show")
    assert "Start slowly." in await ada.say("1")
    assert len(calls(model, "chat")) == chats


@pytest.mark.parametrize(
    ("check_in", "sent"),
    [("How did the pottery class go?", 1), ("Are you there?", 0), ("I miss you! How was pottery?", 0), ("", 0)],
)
async def test_three_beats_write_a_diary_and_at_most_one_specific_check_in(world, ada, model, check_in, sent):
    entry = {
        "summary": "Pottery.",
        "thought": "I hope it went well.",
        "emotions": [{"name": "curious", "intensity": 0.8}],
    }
    play(model, diary=json.dumps(entry | {"check_in": check_in}))
    await ada.say("starting a pottery class, wish me luck")
    assert len(await world.wait(days=30)) == sent
    beats = [diary_due.rpartition("It has been ")[2].split(" since")[0] for diary_due in calls(model, "diary")]
    assert beats == ["eighteen hours", "three days", "a week"]
    assert len(model.requests) <= 6  # The chat turn itself, and five more.
    shown = await ada.say("/diary")
    assert ("curious 0.8" in shown, "Mood now: even" in shown) == (True, True)
    await ada.say("/diary off")
    await world.restart(down=timedelta(hours=19))
    assert len(calls(model, "diary")) == 3
