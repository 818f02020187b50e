from datetime import timedelta

from tests.stories.world import labels, text


def signed(sign, lines):
    return [line for line in lines if sign in text(line)]


async def test_a_deadline_is_noticed_once_though_only_the_clock_moves(world, ada):
    await ada.say("/goal add Write the report by 2027-01-20")
    [nudge] = signed("⏳", await world.wait(days=7))
    assert (nudge.kind, f"{nudge.at:%d %H:%M}") == ("nudge", "19 07:00")
    assert labels(nudge)[:3] == ["Step done", "Re-plan", "Later"]
    assert "Write the report" in text(nudge)
    assert "Next step: Work out" in text(nudge)
    assert not signed("⏳", await world.restart() + await world.wait(days=5))


async def test_a_goal_that_is_over_half_done_gets_no_deadline_nudge(world, ada):
    await ada.say("/goal add Write the report by 2027-01-20")
    await ada.tap("step done")
    await ada.tap("step done")
    assert not signed("⏳", await world.wait(days=9))


async def test_a_new_goal_is_left_alone_and_several_nudges_are_one_message(world, ada):
    await ada.say("/goal add Paint the door by 2027-01-13")
    await ada.say("/goal add Post the letter by today")
    assert await world.wait(minutes=175) == []
    [both] = await world.wait(hours=5)
    assert text(both).index("letter") < text(both).index("door")


async def test_nudges_keep_half_an_hour_apart_across_a_restart(world, ada):
    await ada.say("/goal add Paint the door by 2027-01-13")
    await world.wait(minutes=10)
    await ada.say("/goal add Post the letter by 2027-01-13")
    [first] = await world.wait(minutes=175)
    assert await world.restart() == []
    [second] = await world.wait(hours=5)
    assert second.at - first.at == timedelta(minutes=30)


async def test_later_brings_the_nudge_back_and_done_ticks_the_step(world, ada):
    await ada.say("/goal add Paint the door by 2027-01-13")
    [first] = await world.wait(hours=3)
    await ada.tap("Later")
    [second] = await world.wait(hours=8)
    assert second.at - first.at == timedelta(hours=3)
    assert "33%" in await ada.tap("Step done")


async def test_a_reminder_and_a_nudge_on_one_goal_are_heard_once(world, ada):
    await ada.say("/goal add Paint the door by 2027-01-13")
    await ada.say("remind me at 15:00 to paint the door")
    assert [line.kind for line in await world.wait(hours=24)] == ["reminder"]


async def test_a_lapsed_goal_fails_only_on_the_user_s_word(world, ada):
    await ada.say("/goal add Paint the door by 2027-01-13")
    [lapsed] = signed("🍂", await world.wait(days=40))
    assert f"{lapsed.at:%d %b}" == "21 Jan"
    assert await world.column("SELECT status FROM goals") == ["active"]
    await ada.tap("Mark failed")
    assert await world.column("SELECT status FROM goals") == ["failed"]


async def test_preferences_are_each_user_s_own(world, ada, ben):
    await ada.say("/settings proactive off")
    assert "should be on or off" in await ben.say("/settings proactive maybe")
    for person in (ada, ben):
        assert "1. Paint the door" in await person.say("/goal add Paint the door by 2027-01-13")
    assert [line.user.telegram_id for line in await world.wait(hours=4)] == [ben.id]
