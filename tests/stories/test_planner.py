import pytest

from proactive import signals
from proactive.planner import decide
from tests.standins.model_api import error
from tests.stories.planning import calls, decision, play
from tests.stories.world import labels, text

GOAL = "/goal add Paint the door by 2027-01-20\nBuy paint\nPaint"


@pytest.mark.parametrize(
    "answer", ["Sure, I would love to!", '{"action": "shout"}', decision(evidence=["c9"], message="Hi")]
)
async def test_a_garbled_answer_is_as_if_the_model_were_down(world, ada, model, answer):
    play(model, planner=answer)
    await ada.say(GOAL)
    [nudge] = await world.wait(days=2)
    assert "Buy paint" in text(nudge)


async def test_a_skip_sends_nothing_and_is_not_asked_again(world, ada, model):
    play(model, planner=decision("skip"))
    await ada.say(GOAL)
    assert await world.wait(days=2) == []
    assert len(calls(model, "planner")) == 1
    assert "the Planner saw no need" in await ada.say("/why")


@pytest.mark.parametrize(("tasks", "offered"), [("off", ["nudge", "skip"]), ("on", ["nudge", "spawn_agent", "skip"])])
async def test_an_idle_chat_s_planner_is_offered_only_what_can_come_of_it(world, ada, model, tasks, offered):
    play(model, planner=decision())
    await ada.say(f"/settings tasks {tasks}")
    await ada.say(GOAL)
    await world.wait(hours=4)
    request = model.requests[-1]
    assert request["response_format"]["json_schema"]["schema"]["properties"]["action"]["enum"] == offered
    assert "nudge_inject" not in request["messages"][0]["content"]


async def test_wording_with_a_date_from_elsewhere_gives_way_to_the_template(world, ada, model):
    play(model, planner=decision(message="Tomorrow, 11 Mar: review the door."))
    await ada.say(GOAL)
    [nudge] = await world.wait(hours=4)
    assert "The first step: Buy paint" in text(nudge)


async def test_with_the_model_down_ranking_and_templates_deliver(world, ada, model):
    model.default = error(503, "busy")
    await ada.say(GOAL)
    [nudge] = await world.wait(hours=4)
    assert "Buy paint" in text(nudge)


async def test_its_message_is_sent_as_it_is_by_its_own_model_from_a_bounded_context(
    world, ada, model, errors_expected, monkeypatch
):
    async def broken(*_):
        raise RuntimeError

    monkeypatch.setattr(signals, "SIGNALS", (broken, *signals.SIGNALS))
    model.models.append("judge")
    await world.restart(planner_model="judge")
    play(model, planner=decision(message="remind me in 5 minutes to *paint*"))
    await ada.say("/attention watch for anything about the house")
    for number in range(40):
        await ada.say(f"remember that box {number} holds {'screws ' * 100}")
    await ada.say(GOAL)
    [nudge] = await world.wait(hours=8)
    assert (text(nudge), labels(nudge)) == ("remind me in 5 minutes to *paint*", ["Step done", "Later", "Not useful"])
    [seen] = calls(model, "planner")
    assert all(part in seen for part in ("watch: anything about the house", "Gate: 0 of 2", "[c1]", "Paint the door"))
    assert len(seen) < 6000
    assert model.requests[-1]["model"] == "judge"


async def test_a_step_finished_while_the_planner_thinks_drops_the_nudge(world, ada, model, monkeypatch):
    async def slowly(*arguments, plan=decide.plan):
        chosen = await plan(*arguments)
        await world.db.run(
            "UPDATE steps SET status = 'done', changed_at = 1 WHERE position = (SELECT min(position) FROM steps)"
        )
        return chosen

    monkeypatch.setattr(decide, "plan", slowly)
    play(model)
    await ada.say(GOAL)
    assert await world.wait(hours=8) == []
    assert len(calls(model, "planner")) == 1


@pytest.mark.parametrize(("minutes", "joined"), [(20, True), (35, False)])
async def test_an_inject_joins_the_next_reply_within_half_an_hour(world, ada, model, minutes, joined):
    play(model, planner=decision("nudge_inject", message="The door is waiting."))
    await ada.say(GOAL)
    assert await world.wait(hours=3, minutes=minutes) + await world.restart() == []
    assert await ada.say("hello") == "I see." + "\n\nThe door is waiting." * joined
    assert await ada.say("how are you?") == "I see."


async def test_an_inject_leaves_a_reply_its_file(world, ada, model):
    play(model, planner=decision("nudge_inject", message="The door is waiting."))
    await ada.say(GOAL)
    await world.wait(hours=3, minutes=20)
    await ada.say("/export")
    assert ada.last.message.document
    assert await ada.say("hello") == "I see.\n\nThe door is waiting."


async def test_a_deferred_nudge_waits_for_five_idle_minutes(world, ada, model):
    play(model, planner=decision("nudge_defer"))
    await ada.say(GOAL)
    await world.wait(hours=2, minutes=56)
    for _ in range(6):
        await ada.say("still chatting")
        assert await world.wait(minutes=3) == []
    assert len(await world.wait(minutes=8)) == 1


@pytest.mark.parametrize(
    ("said", "message", "sent"),
    [
        ("I'm worried about the boiler, I'll see later", "Is the boiler all right?", 1),
        ("I'm worried about the boiler, I'll see later", "Have a nice day!", 0),
        ("not sure about the dentist on 20 June", "Remember the dentist!", 0),
    ],
)
async def test_an_idea_after_a_settled_conversation_must_rest_on_what_was_said(world, ada, model, said, message, sent):
    play(model, planner=decision(evidence=["e1"], message=message))
    await ada.say(said)
    assert len(await world.wait(hours=12)) == sent


async def test_it_is_asked_half_an_hour_apart_and_four_times_a_day_at_most(world, ada, model):
    play(model, planner=decision("skip"))
    counts = []
    for number in range(16):
        await ada.say(f"I'm worried about thing {number}")
        await world.wait(minutes=15)
        counts.append(len(calls(model, "planner")))
    assert counts[:2] == [1, 1]
    assert counts[-1] == 4
