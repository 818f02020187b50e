import json
import threading

import pytest

from actions import goal_planner
from tests.standins.model_api import Call
from tests.stories.planning import decision
from tests.stories.world import labels, text

PLAN = json.dumps(
    {
        "steps": [
            {"title": "Buy running shoes", "reason": "Old ones cause injuries.", "effort_days": 1},
            {"title": "Build up to 10 km", "reason": "A base comes first.", "effort_days": 6},
            {"title": "Run 18 km once", "reason": "It proves the distance.", "effort_days": 3},
        ],
        "risks": ["Injury"],
        "first_action": "Look up a running shop",
    }
)


def by_job(**answers):
    """Answers each background call by the words that open its instructions."""
    openings = {
        "plan": "You turn a goal",
        "digest": "You research",
        "memory": "You keep",
        "smaller": "Someone is stuck",
        "planner": "You decide",
    }
    answers = {"plan": PLAN, "digest": "Build up slowly.", "memory": '{"summary": ""}', "planner": decision()} | answers

    def answer(request):
        system = request["messages"][0]["content"]
        return next((answers[job] for job in answers if system.startswith(openings[job])), "")

    return answer


async def test_a_goal_lives_from_one_sentence_to_the_archive(world, ada, model, search_api):
    search_api.results = [("A half marathon plan", "https://example.org/plan", "Run a half marathon in weeks.")]
    model.default = by_job(smaller='{"title": "Jog round the block"}')
    model.script(Call("goal_add", {"title": "Run a half marathon", "deadline": "in February"}))
    plan = await ada.say("I'd like to run a half marathon in February")
    assert all(part in plan for part in ("due Sun 28 Feb", "Old ones cause", "Risks: Injury", "First action: Look up"))

    [first] = await world.wait(hours=8)
    assert "Look up a running shop" in text(first)
    await ada.tap("Done", on=first)
    assert "Build up slowly.\n• A half marathon plan https://example.org/plan" in await ada.say("/goal show 1")
    assert "33%" in await ada.say("/goal step 1 done")

    assert await world.wait(days=27) == []  # A long step that is on schedule.
    due, stalled = await world.wait(days=5)
    assert "Due today: Build up to 10 km" in text(due)
    assert labels(stalled) == ["Make it smaller", "Step done", "Pause", "Later", "Not useful"]
    assert "Jog round the block" in await ada.tap("Make it smaller")
    await ada.say("/goal step 1 done")
    await ada.say("/goal step 1 done")

    search_api.results.insert(0, ("Half marathon race day", "https://example.org/day", "Run a half marathon rested."))
    [ahead] = [line for line in await world.wait(days=12) if "🔎" in text(line)]
    assert ("example.org/day" in text(ahead), "example.org/plan" in text(ahead)) == (True, False)

    await ada.say("/goal step 1 done")
    [win] = await world.wait(hours=6)
    assert "Well done" in text(win)
    await ada.tap("Archive", on=win)
    assert "No goals under way" in await ada.say("/goals")
    assert await world.wait(days=20) == []


async def test_due_times_follow_effort_in_waking_hours(world, ada, model):
    model.default = by_job()
    await ada.say("/goal add Run a half marathon by 2027-01-21")
    # The last day is kept spare. Of the 97.75 waking hours left, the steps get a tenth, six tenths and three tenths.
    due = await world.column("SELECT strftime('%d %H:%M', due_at, 'unixepoch') FROM steps ORDER BY position")
    assert due == ["13 09:01", "18 12:40", "20 20:00"]


@pytest.mark.parametrize("answer", [503, "I can't", '{"steps": []}'])
async def test_general_steps_stand_in_for_a_model_that_fails(world, ada, model, answer):
    model.default = answer
    assert "general steps" in await ada.say("/goal add Write the report by 2027-03-01")
    assert len(await world.column("SELECT id FROM steps")) == 3


async def test_general_steps_stand_in_for_a_model_that_is_slow(ada, model, monkeypatch):
    monkeypatch.setattr(goal_planner, "TIMEOUT_SECONDS", 0.05)
    answered = threading.Event()
    model.default = lambda _: answered.wait(5) and PLAN
    assert "general steps" in await ada.say("/goal add Write the report")
    answered.set()


async def test_a_second_tap_ticks_no_second_step(ada):
    await ada.say("/goal add Write the report by 2027-03-01")
    card = ada.last
    await ada.tap("step done", on=card)
    await ada.tap("step done", on=card)
    assert "33%\nNext: Do the main part" in await ada.say("/goals")


async def test_a_past_deadline_stores_nothing(world, ada):
    assert "passed" in await ada.say("/goal add Write the report by 2020-03-01")
    assert await world.column("SELECT title FROM goals") == []


async def test_own_steps_can_be_changed(world, ada):
    await ada.say("/goal add Move house by June, priority 2\n- Pack\n- Drive")
    for change in ("add Clean", "rename 2 Hire a van", "move 2 to 1", "start", "skip 3", "done 2", "reopen 2"):
        await ada.say(f"/goal step 1 {change}")
    steps = await world.column("SELECT title || ': ' || status FROM steps ORDER BY position")
    assert steps == ["Hire a van: in progress", "Pack: todo", "Clean: skipped"]


@pytest.mark.parametrize("change", ["/goal replan 1 by June", "/goal smaller 1"])
async def test_replanning_keeps_finished_work_and_can_be_undone(world, ada, change):
    await ada.say("/goal add Write the report by 2027-03-01")
    await ada.tap("step done")
    steps = "SELECT title || status || due_at FROM steps ORDER BY position"
    before = await world.column(steps)
    await ada.say(change)
    after = await world.column(steps)
    assert (after[0], after == before) == (before[0], False)
    await ada.tap("Undo")
    assert await world.column(steps) == before


async def test_reminders_fall_silent_with_their_step_or_goal(world, ada):
    await ada.say("/settings proactive off")
    await ada.say("/goal add Write the report by 2027-03-01")
    await ada.say("remind me tomorrow at 9 to outline for goal 1 step 1")
    await ada.say("remind me every day at 18:00 to write for goal 1")
    await ada.say("/goal step 1 done")
    await ada.say("/goal pause 1")
    assert await world.wait(days=2) == []
    await ada.say("/goal resume 1")
    assert [text(line).splitlines()[0] for line in await world.wait(days=1)] == ["⏰ write"]


async def test_research_can_be_turned_off(world, ada, search_api):
    await ada.say("/settings research off")
    await ada.say("/goal add See a therapist by 2027-01-20")
    assert "turned off" in await ada.say("/goal research 1")
    await world.wait(days=9)
    assert search_api.queries == []


@pytest.mark.parametrize(
    ("kind", "said", "kept", "proposed"),
    [
        ("wishes", "a marathon next year would be cool", "Run a marathon", True),
        ("wishes", "me gustaría aprender piano algún día", "Aprender piano", True),
        ("wishes", "Sam has the keys, he likes the flat", "Sam has the keys", False),
        ("wishes", "hm, I should glance at the logs later", "Glance at the logs later", False),
        ("follow_ups", "that was a long day lol", "lol", False),
    ],
)
async def test_a_remark_that_a_model_takes_for_more_is_not_brought_up(world, ada, model, kind, said, kept, proposed):
    model.default = by_job(memory=json.dumps({"summary": "", kind: [{"text": kept}]}))
    await ada.say(said)
    await world.wait(minutes=20)
    assert await world.column("SELECT title FROM wishes UNION SELECT text FROM remembered") == [kept] * proposed


async def test_a_wish_is_proposed_once(world, ada, model):
    model.default = by_job(memory='{"summary": "", "wishes": [{"text": "Learn Spanish", "when": ""}]}')
    model.script("Nice.")
    await ada.say("one day I must learn Spanish")
    [offer] = await world.wait(hours=3)
    assert labels(offer)[:2] == ["Make it a goal", "No thanks"]
    await ada.tap("No thanks")
    model.script("Nice.")
    await ada.say("still thinking I should learn Spanish")
    assert await world.wait(days=2) == []


async def test_the_brief_has_three_goals_and_the_day_s_reminders_and_is_never_empty(world, ada):
    await ada.say("/settings proactive off")
    await ada.say("/settings brief 07:30")
    assert await world.wait(days=1) == []
    for priority in (4, 1, 2, 3):
        await ada.say(f"/goal add Task {'ABCD'[priority - 1]} by June, priority {priority}")
    await ada.say("remind me tomorrow at 15:00 to call Sam")
    await ada.say("remind me tomorrow to water the fern in my brief")
    brief, call = await world.wait(hours=30)
    assert (f"{brief.at:%H:%M}", "call Sam" in text(call)) == ("07:30", True)
    assert all(part in text(brief) for part in ("15:00 call Sam", "water the fern", "Task A", "Task C"))
    assert "Task D" not in text(brief)


@pytest.mark.parametrize(
    ("typed", "heading"),
    [
        ("Pass the exam by 2028", "Pass the exam (due Sun 31 Dec 2028)"),
        ("Finish the thesis by Q3", "Finish the thesis (due Thu 30 Sep)"),
        ("Learn guitar this year", "Learn guitar (due Fri 31 Dec)"),
        ("Increase sales by 20", "Increase sales by 20 (no deadline)"),
        ("Run 5k in 25 minutes", "Run 5k in 25 minutes (no deadline)"),
        ("Write it by 03/04", "Which date do you mean?"),
        ("Write it by 25/04", "Write it (due Sun 25 Apr)"),
        ("Write it, deadline 1 March", "Write it (due Mon 1 Mar)"),
        ("Write it --deadline 2027-03-01 --priority 1", "Write it (due Mon 1 Mar, critical)"),
        ("Ship it by Friday, high priority", "Ship it (due Fri 15 Jan, high priority)"),
        ("Learn by doing", "Learn by doing (no deadline)"),
    ],
)
async def test_a_goal_is_read_as_people_type_it(ada, typed, heading):
    assert heading in await ada.say(f"/goal add {typed}")


async def test_an_ended_goal_is_found_by_name_but_not_changed(ada):
    await ada.say("/goal add Paint the shed")
    await ada.say("/goal done goal 1")
    assert "done)" in await ada.say("/goal show paint shed")
    assert "Resume it first" in await ada.say("/goal step 1 add More")
    assert "goal?" not in await ada.say("I want to know what you do")


async def test_a_goal_is_found_by_a_word_that_begins_with_goal(ada):
    await ada.say("/goal add Become a goalkeeper by 1 June")
    await ada.say("/goal add Learn Italian by 1 June")
    assert "Timeline" in await ada.say("/goal show goalkeeper")
