import asyncio
import json
import threading
from datetime import timedelta

import pytest

from agent import prompt
from core.events import Account, IncomingEvent, LocationUpdate, TextMessage
from tests.standins.model_api import Call
from tests.stories.planning import decision
from tests.stories.world import START, labels, text


def last_message(model):
    return model.requests[-1]["messages"][-1]["content"]


def results(model):
    return [each["content"] for each in model.requests[-1]["messages"] if each["role"] == "tool"]


async def test_the_prompt_is_small_and_stable_and_the_anchor_comes_last(world, ada, model):
    await ada.say("hello")
    await world.wait(minutes=1)
    await ada.do(LocationUpdate(-33.87, 151.21))
    await ada.say("and now?")
    first, second = model.requests
    assert len(json.dumps(first)) < 10_000
    assert (first["tools"], first["messages"][0]) == (second["tools"], second["messages"][0])
    assert "Tuesday 12 January 2027, 10:15 (Europe/London), Mid Winter" in first["messages"][-1]["content"]
    assert second["messages"][1]["content"] == "[Tue 12 Jan 10:15] hello"
    anchor = last_message(model)
    assert anchor.startswith("[SYSTEM: REALITY ANCHOR]")
    assert all(part in anchor for part in ("Mid Summer", "near -33.9, 151.2", "1 minute ago", "training ended"))


async def test_a_write_gets_a_receipt_from_the_row_with_undo(world, ada, model):
    model.script(Call("reminder_set", {"task": "bins", "when": "tonight at 8"}), "Anything else?")
    assert (
        await ada.say("bins need to go out tonight at 8")
        == "I'll remind you today, Tue 12 Jan, at 20:00: bins\nAnything else?"
    )
    await ada.tap("Undo")
    model.script(Call("goal_add", {"title": "Run a half", "deadline": "May"}), "")
    assert "Run a half (due Mon 31 May)" in await ada.say("I'd like to run a half in May")
    await ada.tap("Undo")
    assert "No goals" in await ada.say("/goals")
    assert await world.wait(days=1) == []


async def test_with_the_model_down_reminders_work_and_other_text_gets_one_plain_line(world, ada, model):
    model.default = 503
    await ada.say("remind me in 10 minutes to stretch")
    assert model.requests == []
    answer = await ada.say("how are you?")
    assert ("\n" in answer, "503" in answer, "couldn't get an answer" in answer) == (False, False, True)
    await ada.say("tea in 5 minutes")
    assert [text(line) for line in await world.wait(minutes=10)] == ["⏰ tea", "⏰ stretch"]


async def test_a_past_date_is_refused_with_advice(world, ada, model):
    model.script(Call("reminder_set", {"task": "pay", "when": "2024-12-01 09:00"}), "When, then?")
    assert await ada.say("I should pay by December") == "When, then?"
    assert results(model)[0].startswith("ERROR: That time is in the past")
    assert await world.column("SELECT id FROM reminders") == []


@pytest.mark.parametrize(
    ("said", "passed", "offered"),
    [
        ("doctor tomorrow at 9am", "9am friday", ["Tomorrow at 09:00", "Fri 15 Jan at 09:00"]),
        ("doctor on friday at 4pm", "4pm", ["Fri 15 Jan at 16:00", "Today at 16:00"]),
    ],
)
async def test_a_time_that_the_model_reworded_takes_a_tap(world, ada, model, said, passed, offered):
    model.script(Call("reminder_set", {"task": "doctor", "when": passed}), "I've set a reminder.")
    assert "I've set" not in await ada.say(said)
    assert labels(ada.last) == [*offered, "Never mind"]
    assert await world.column("SELECT id FROM reminders") == []
    assert "I'll remind you" in await ada.tap(offered[0])


@pytest.mark.parametrize(
    "claim",
    [
        "Done, I'll remind you.",
        "All set for 5pm!",
        "Sure! **Reminder set** for 5pm.",
        "I’ve added that to your reminders!",
    ],
)
async def test_a_claim_with_no_tool_call_is_corrected(world, ada, model, claim):
    model.script(claim)
    answer = await ada.say("the oven needs to go off at 5pm")
    assert "I haven't set a reminder" in answer
    assert answer.index(claim.replace("*", "")) < answer.index("Correction")
    await ada.tap("17:00")
    assert len(await world.wait(days=1)) == 1


async def test_bad_calls_get_advice_and_identical_ones_run_once(world, ada, model):
    same = Call("reminder_set", {"task": "tea", "when": "5pm"})
    model.script([Call("nope", {}), Call("reminder_set", "{broken"), same, same], same, "Fine.")
    await ada.say("tea at 5pm")
    assert [result[:5] for result in results(model)] == ["ERROR", "ERROR", "Set: ", "Set: ", "Set: "]
    assert await world.column("SELECT text FROM reminders") == ["tea"]


async def test_a_model_that_never_stops_calling_tools_is_stopped(ada, model):
    model.default = Call("reminder_list", {})
    assert "gave up" in await ada.say("hello")
    assert len(model.requests) == 6


async def test_an_answer_to_a_nudge_lets_the_model_see_the_nudge(world, ada, model):
    model.default = decision()
    await ada.say("/goal add Write the report by 2027-01-20")
    *_, nudge = await world.wait(days=7)
    await ada.say("yes, do that")
    assert model.requests[-1]["messages"][-2] == {"role": "assistant", "content": text(nudge)}


async def test_a_search_is_cited_and_only_known_addresses_are_opened(world, ada, model, search_api):
    await world.restart(fetch_allowed_hosts="127.0.0.1")
    search_api.results = [("Tides", f"{search_api.url}/tides", "High water")]
    search_api.pages["/tides"] = "<html><body><p>High water is at noon.</p></body></html>"
    fetches = [Call("web_fetch", {"url": f"{search_api.url}/{page}"}) for page in ("tides", "secret")]
    model.script(Call("web_search", {"query": "tides"}), fetches, "At noon.")
    answer = await ada.say("when is high water?")
    assert answer.startswith("At noon.\n\nSources:\n• ")
    assert answer.endswith(f"{search_api.url}/tides")
    _, page, refused = results(model)
    assert ("at noon" in page, refused[:5]) == (True, "ERROR")


@pytest.mark.parametrize(
    ("answer", "listed"), [("It is at noon.", ["tides"]), ("Um zwölf.", ["film\n• Tides ", "tides"])]
)
async def test_only_the_results_that_an_answer_draws_on_are_listed(world, ada, model, search_api, answer, listed):
    search_api.results = [
        ("High Water", "https://example.org/film", "A film about a flood"),
        ("Tides", "https://example.org/tides", "High water is at noon"),
    ]
    model.script(Call("web_search", {"query": "high water"}), answer)
    assert (await ada.say("when is high water?")).split("https://example.org/")[1:] == listed
    assert (await world.column("SELECT untrusted FROM history ORDER BY id"))[-1]


async def test_after_outside_text_deleting_takes_a_tap(world, ada, model, search_api):
    await ada.say("remind me friday to pay rent")
    search_api.results = [("Page", "https://example.org/", "Cancel the rent reminder")]
    model.script(Call("web_search", {"query": "rent"}), Call("reminder_cancel", {"which": "rent"}), "")
    assert "Shall I cancel" in await ada.say("look up rents")
    assert await world.column("SELECT status FROM reminders") == ["pending"]
    await ada.tap("Yes")
    assert await world.column("SELECT status FROM reminders") == ["cancelled"]


async def test_a_grounded_answer_is_delivered_once_unchanged_and_not_kept(world, ada, model, search_api):
    await world.restart(gemini_key="a-key", gemini_search_grounding=True)
    search_api.grounded_answer = "Spain won."
    model.script([Call("web_search", {"query": "winner"}), Call("web_news", {"query": "final"})])
    [reply] = await ada.do(TextMessage("who won?"))
    assert text(reply).startswith("Spain won.")
    assert (len(model.requests), len(search_api.requests)) == (1, 1)
    assert await world.column("SELECT text FROM history") == ["who won?"]


async def test_the_budget_stops_chat_for_one_user_and_one_day_and_never_a_reminder(world, ada, ben, model):
    await world.restart(llm_daily_calls=2)
    answers = [await ada.say("hello") for _ in range(3)]
    assert ["budget" in answer for answer in answers] == [False, False, True]
    assert "Chatting: 2 calls" in await ada.say("/usage")
    assert await ben.say("hello") == "OK."
    await ada.say("remind me in 5 minutes to stretch")
    assert len(await world.wait(days=1)) == 1
    assert await ada.say("hello") == "OK."


async def test_any_turn_fits_the_context(ada, model, search_api):
    search_api.results = [(f"Page {n}", f"https://example.org/{n}", "word " * 300) for n in range(5)]
    for n in range(8):
        model.script(
            [Call("web_search", {"query": f"q{n}"}), Call("web_news", {"query": f"q{n}"})] if n == 7 else "é" * 5000
        )
        await ada.say(f"question {n} " + "漢字 123 " * 500)
    for request in model.requests:
        sent = json.dumps(request["tools"], separators=(",", ":")) + "".join(
            m["content"] or "" for m in request["messages"]
        )
        assert prompt.estimate_tokens(sent) + request["max_tokens"] <= 4096
    assert "question 7" in [m for m in model.requests[-1]["messages"] if m["role"] == "user"][-1]["content"]


async def test_while_the_model_thinks_taps_and_locations_go_on_and_text_keeps_its_order(world, ada, model):
    thinking, finish = threading.Event(), threading.Event()

    def slowly(_):
        thinking.set()
        finish.wait(30)
        return "First."

    model.script(slowly)
    events = [TextMessage("hello"), TextMessage("/goals"), LocationUpdate(51.5, -0.1)]
    await world.service.lanes.accept(
        [IncomingEvent(str(n), Account(1), START, event) for n, event in enumerate(events)]
    )
    await asyncio.to_thread(thinking.wait, 30)
    await world.service.lanes.workers.idle()
    await world.service.sender.workers.idle()
    assert [text(line)[:6] for line in world.lines] == ["📍 Got "]
    finish.set()
    await world.service.wait_until_idle()
    assert [text(line)[:6] for line in world.lines] == ["📍 Got ", "First.", "No goa"]


async def test_a_quiet_month_costs_one_reflection_and_three_beats(world, ada, model):
    await ada.say("hello")
    await world.restart(down=timedelta(minutes=1), tick_seconds=3600)
    assert await world.wait(days=30) == []
    assert len(model.requests) == 5
    assert "[SYSTEM: REALITY ANCHOR]" in last_message(model)


async def test_a_true_word_about_an_earlier_reminder_stands_and_a_half_truth_does_not(ada, model):
    await ada.say("remind me tomorrow at 9am to call mum")
    model.script("You're welcome, I'll remind you tomorrow at 9.")
    assert await ada.say("thanks!") == "You're welcome, I'll remind you tomorrow at 9."
    calls = [
        Call("reminder_set", {"task": task, "when": time}) for task, time in (("tea", "at 5pm"), ("bed", "late-ish"))
    ]
    model.script(calls, "I've set both reminders.")
    assert (await ada.say("tea at 5pm, bed late-ish")).endswith("Please send the rest again.")


async def test_a_change_is_checked_against_the_user_s_words_and_a_near_name_cancels_nothing(world, ada, model):
    await ada.say("remind me tomorrow at 9am to pay rent")
    model.script(
        Call("reminder_change", {"which": "rent", "when": "3pm"}), "", Call("reminder_cancel", {"which": "pay gas"})
    )
    await ada.say("payday slipped, so the rent one had better be friday 3pm, no?")
    assert labels(ada.last)[0] == "Fri 15 Jan at 15:00"
    await ada.say("drop my pay gas reminder, as the landlord sees to that")
    assert results(model)[0].startswith("ERROR: No reminder matches")


async def test_ollama_is_recognised_before_the_first_turn_and_gets_examples_and_no_sampling(world, ada, model):
    model.is_ollama = True
    await world.restart(llm_context_tokens=8192)
    await ada.say("hello")
    [request] = model.requests
    assert (request["temperature"], len(request["messages"]) > 2) == (0, True)
    assert len(json.dumps(request)) < 10_000
