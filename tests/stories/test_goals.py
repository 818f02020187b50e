from datetime import timedelta

from tests.stories.world import labels, text


async def test_a_goal_gets_evenly_spaced_steps_and_shows_its_progress(ada):
    plan = await ada.say("/goal add Write the report by 2027-03-01")
    assert "Write the report (due Mon 1 Mar)" in plan
    assert [line[line.index("(") :] for line in plan.splitlines()[2:]] == [
        "(Thu 28 Jan)",
        "(Sat 13 Feb)",
        "(Mon 1 Mar)",
    ]
    card = ada.last
    await ada.tap("step done", on=card)
    await ada.tap("step done", on=card)
    assert "33%\nNext: Do the main part" in await ada.say("/goals")


async def test_a_finished_goal_leaves_the_list(ada):
    await ada.say("/goal add Tidy the shed")
    for _ in range(3):
        await ada.tap("step done")
    assert "No goals under way" in await ada.say("/goals")


async def test_a_past_deadline_stores_nothing(world, ada):
    assert "passed" in await ada.say("/goal add Write the report by 2020-03-01")
    assert await world.column("SELECT title FROM goals") == []


async def test_a_near_deadline_yields_one_nudge_after_quiet_hours_even_across_a_restart(world, ada):
    await ada.say("/goal add Write the report by 2027-01-20")
    [nudge] = await world.wait(days=7)
    assert (nudge.kind, f"{nudge.at:%d %H:%M}", labels(nudge)) == (
        "nudge",
        "19 07:00",
        ["Step done", "Later"],
    )
    assert "Write the report" in text(nudge)
    assert "Next step: Work out" in text(nudge)
    assert await world.restart() + await world.wait(days=5) == []


async def test_a_goal_that_is_over_half_done_is_left_alone(world, ada):
    await ada.say("/goal add Write the report by 2027-01-20")
    await ada.tap("step done")
    await ada.tap("step done")
    assert await world.wait(days=9) == []


async def test_nudges_keep_half_an_hour_apart_across_a_restart_and_the_soonest_comes_first(world, ada):
    await ada.say("/goal add Paint the door by 2027-01-13")
    await ada.say("/goal add Post the letter by today")
    [first] = await world.wait(minutes=10)
    assert await world.restart() == []
    [second] = await world.wait(hours=5)
    assert ("letter" in text(first), "door" in text(second)) == (True, True)
    assert second.at - first.at == timedelta(minutes=30)


async def test_later_brings_the_nudge_back_and_done_ticks_the_step(world, ada):
    await ada.say("/goal add Paint the door by 2027-01-13")
    [first] = await world.wait(minutes=5)
    await ada.tap("Later")
    [second] = await world.wait(hours=8)
    assert second.at - first.at == timedelta(hours=3)
    assert "33%" in await ada.tap("Step done")
    assert await world.wait(days=2) == []


async def test_preferences_are_each_user_s_own(world, ada, ben):
    await ada.say("/settings proactive off")
    assert "should be on or off" in await ben.say("/settings proactive maybe")
    for person in (ada, ben):
        assert "1. Paint the door" in await person.say("/goal add Paint the door by 2027-01-13")
    assert [line.user.telegram_id for line in await world.wait(hours=1)] == [ben.id]
