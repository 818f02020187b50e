"""/goal takes names as well as numbers, and a reminder keeps its goal and its place however it is set."""

import json

import pytest


@pytest.fixture
async def exam(ada):
    await ada.say("/goal add Pass the exam by 1 June\nRead\nPractise\nSit it")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("step 2 done", "Finished “Practise”"),
        ("step done 2", "Finished “Practise”"),
        ("step 1 done", "Finished “Read”"),
        ("step done", "Finished “Read”"),
        ("step 1 3 skip", "Skipped “Sit it”"),
        ("step 2 rename Drill", "Renamed a step to “Drill”"),
        ("step move 3 to 1", "Made “Sit it” step 1"),
        ("step 2 done 1", "no goal 2"),
        ("step 9 done", "Which step"),
        ("step add Rest", "Added “Rest”"),
        ("replan by 1 March", "by Mon 1 Mar"),
        ("replan exam by 1 March", "by Mon 1 Mar"),
        ("replan exam by someday", "Give a date"),
        ("rename Pass the exam with honours", "Pass the exam with honours"),
        ("rename Learn to drive", "Learn to drive"),
        ("priority 2", "Priority set to 2"),
    ],
)
async def test_with_one_goal_its_number_can_be_left_out(ada, exam, words, expected):
    assert expected in await ada.say(f"/goal {words}")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("replan exam by 1 March", "by Mon 1 Mar.\n🎯 1."),
        ("replan pass the exam to 1 March", "by Mon 1 Mar.\n🎯 1."),
        ("replan the exam", "Re-planned.\n🎯 1."),
        ("rename exam to Learn to drive", "Renamed.\n🎯 1. Learn to drive"),
        ("priority shed 1", "Priority set to 1.\n🎯 2."),
        ("priority the shed to 5", "Priority set to 5.\n🎯 2."),
        ("step exam done", "Finished “Read”"),
        ("step exam 2 done", "Finished “Practise”"),
        ("step the exam done 3", "Finished “Sit it”"),
        ("step shed add Start early", "Added “Start early”"),
        ("step 2 done", "Finished “Sand”"),
        ("step 3 done", "no goal 3"),
        ("replan piano by 1 March", "Which goal?"),
    ],
)
async def test_a_goal_can_be_named(ada, exam, words, expected):
    await ada.say("/goal add Paint the shed\nSand\nPaint")
    assert expected in (await ada.say(f"/goal {words}"))


async def test_an_undo_names_what_it_undid(ada, exam):
    await ada.say("/goal step 2 done")
    assert "Finished “Practise”" in (await ada.tap("Undo")).splitlines()[0]
    await ada.say("/goal priority 1 1")
    assert "Priority set to 1" in (await ada.say("/undo")).splitlines()[0]


@pytest.mark.parametrize(
    "arguments",
    [
        {"task": "revise for goal 1", "when": "tomorrow 5pm"},
        {"task": "revise", "when": "tomorrow 5pm for goal 1"},
        {"task": "revise for goal 1", "when": "when I get home"},
        {"task": "revise", "when": "when I get home for goal 1"},
    ],
    ids=json.dumps,
)
async def test_a_tool_keeps_a_reminder_s_goal(world, ada, exam, maps, arguments):
    await world.call_tool("reminder_set", arguments)
    assert await world.column("SELECT text FROM reminders WHERE goal_id = 1") == ["revise"]
