"""A model that answers rightly is not held back. It is Tuesday 12 January, 10:15."""

import json

import pytest

from core.events import TextMessage
from tests.standins.model_api import Call, Raw
from tests.stories.planning import play
from tests.stories.world import labels, text


async def test_three_right_calls_get_three_receipts(world, ada, model):
    calls = [("email Jo", "at 11"), ("pay rent", "at 12"), ("call mum", "7pm")]
    model.script([Call("reminder_set", {"task": task, "when": when}) for task, when in calls], "")
    answer = await ada.say("I need to email Jo at 11, pay rent at 12 and call mum at 7pm")
    assert all(each in answer for each in ("11:00", "12:00", "19:00"))
    assert len(await world.column("SELECT id FROM reminders")) == 3


@pytest.mark.parametrize("words", ["Recuérdame mañana a las 5 de la tarde el pan", "напомни завтра в 17:00 про хлеб"])
async def test_a_reminder_in_another_language_is_stored_with_undo(world, ada, model, words):
    model.script(Call("reminder_set", {"task": "pan", "when": "tomorrow at 5pm"}), "")
    await ada.say(words)
    assert "Undo" in labels(ada.last)
    assert [f"{each.at:%a %H:%M}" for each in await world.wait(days=2)] == ["Wed 17:00"]


@pytest.mark.parametrize(
    "draft", ["Here you go:\nHi Jo, there around 7pm. I'll let you know when I'm close.", "“I'll remind you at 7.”"]
)
async def test_a_draft_is_no_claim(ada, model, draft):
    model.script(draft)
    assert await ada.say("draft a text to Jo: there around 7pm") == draft


async def test_a_promise_that_a_goal_keeps_is_not_corrected(ada, model):
    play(model)
    model.script(Call("goal_add", {"title": "Learn to swim"}), "{}", "{}", "I'll remind you as each step comes up.")
    assert "Correction" not in await ada.say("I'd love to learn to swim one day")


async def test_a_trip_is_one_message(ada, model, maps):
    watch = Call("geo_track_start", {"destination": "museum", "arrive_by": "6pm"})
    model.script([Call("geo_route", {"destination": "museum"}), watch], "Leave at about half past five.")
    [sent] = await ada.do(TextMessage("I have to be at the museum by 6pm"))
    assert "half past five" in text(sent)
    assert labels(sent)


async def test_a_watch_still_gets_its_receipt_if_the_model_then_fails(ada, model, maps):
    model.script(Call("geo_track_start", {"destination": "museum", "arrive_by": "6pm"}), 400)
    assert "18:00" in await ada.say("I have to be at the museum by 6pm")


async def test_a_tap_is_part_of_the_history(world, ada, model):
    await ada.say("remind me at 11am to stretch")
    await world.wait(hours=1)
    await ada.tap("Done")
    await ada.say("how am I doing, old friend")
    assert "tapped a button" in json.dumps(model.requests[-1])


async def test_after_a_failed_turn_the_roles_still_alternate(ada, model):
    model.script(400, "Hello again.")
    await ada.say("tell me about herons")
    assert await ada.say("tell me about storks") == "Hello again."


@pytest.mark.parametrize(("content", "expected"), [("The first part of", "cut off"), ("<think>Hmm", "on thinking")])
async def test_an_answer_that_is_cut_off_is_said_to_be(ada, model, content, expected):
    model.default = Raw({"choices": [{"message": {"content": content}, "finish_reason": "length"}]})
    assert expected in await ada.say("tell me about herons")


async def test_undo_on_a_fresh_note_leaves_the_summary(world, ada, model):
    play(model, memory=json.dumps({"summary": "Talked of herons."}))
    await ada.say("tell me about herons")
    await world.wait(hours=1)
    await ada.say("remember that the spare key is with Ana")
    await ada.tap("Undo")
    assert await world.column("SELECT summary FROM conversations") == ["Talked of herons."]


async def test_memory_search_reaches_far_back_and_brings_the_answer_beside_a_match(world, ada):
    await ada.say("/remember nothing much")
    lines = [f"The garden is doing well in week {n}" for n in range(30)]
    for words in ("Guess which tree we planted in the garden", "A quince, from Leo", *lines):
        await world.db.run(
            "INSERT INTO history (user_id, role, origin, text, at) VALUES (1, 'user', 'user', ?, 0)", words
        )
    found = await world.call_tool("memory_search", {"query": "which tree is in the garden"})
    assert ("quince" in found, found.count("doing well")) == (True, 30)


async def test_a_correction_replaces_the_old_note(world, ada, model):
    await ada.say("/remember Maya is allergic to peanuts")
    model.script(Call("memory_save", {"text": "Maya is allergic to sesame", "replaces": "Maya allergic peanuts"}), "")
    await ada.say("Maya's allergy is sesame, not peanuts")
    assert await world.column("SELECT text FROM memories") == ["Maya is allergic to sesame"]


async def test_reflection_replaces_a_note_whose_correction_was_saved_already(world, ada, model):
    await ada.say("/remember Maya is allergic to peanuts")
    fact = {"text": "Maya is allergic to sesame", "replaces": 1}
    play(model, memory=json.dumps({"summary": "Allergies.", "facts": [fact]}))
    model.script(Call("memory_save", {"text": fact["text"]}), "")
    await ada.say("Maya's allergy is sesame, not peanuts")
    await world.wait(hours=1)
    assert await world.column("SELECT text FROM memories") == [fact["text"]]


async def test_the_user_s_own_request_takes_no_tap_just_after_the_news(world, ada, model):
    await world.call_tool("task_add", {"instruction": "the top news", "when": "every day at 11am"})
    await world.wait(hours=1)
    model.script(Call("mute", {"until": "6pm"}), "")
    assert "No nudges until" in await ada.say("please don't message me until 6pm, I'm in workshops")


async def test_a_time_left_in_another_language_goes_back_to_the_model(world, ada, model):
    model.script(*(Call("reminder_set", {"task": "piano", "when": each}) for each in ("lundi à 19h", "Monday 7pm")), "")
    assert "Mon 18 Jan at 19:00" in await ada.say("rappelle-moi lundi à 19h de réviser mon piano")
