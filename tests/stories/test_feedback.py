import pytest

from tests.stories.world import text

GOAL = "/goal add Paint the door by 2027-01-20"


@pytest.fixture
async def nudge(world, ada):
    await ada.say(GOAL)
    [line] = await world.wait(hours=3, minutes=10)
    return line


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("thanks!", "accepted"),
        ("I'll do the door tonight, promise", "accepted"),
        ("/goal step 1 done", "accepted"),
        ("not now", "later"),
        ("stop it", "dismissed"),
        ("/reminders", "ignored"),
    ],
)
async def test_replies_doing_the_thing_and_silence_all_count(world, ada, nudge, answer, outcome):
    await ada.say(answer)
    await world.wait(hours=6)
    assert (await world.column("SELECT outcome FROM ledger ORDER BY id"))[0] == outcome


async def test_never_about_this_holds_until_it_is_lifted(world, ada, ben, nudge):
    assert await ben.tap("Not useful", on=nudge) == ""
    await ada.tap("Not useful")
    await ada.tap("Never about this")
    assert await world.restart() + await world.wait(days=7) == []
    explained = await ada.say("/why")
    assert "because a step of the goal was due" in explained
    assert "now: you asked me to leave this alone" in explained
    assert "Never about: Paint the door" in await ada.say("/attention")
    await ada.tap("Lift")
    assert len(await world.wait(minutes=15)) == 1
    assert "leave this alone (sent later)" in await ada.say("/why")


@pytest.mark.parametrize(
    ("said", "first"),
    [
        ("/mute 5h", "12 15:15"),
        ("/mute until tomorrow at 8", "13 08:00"),
        ("leave me alone today", "13 07:00"),
        ("Please don't message me between 1 and 4", "12 16:00"),
        ("no messages after noon, and never before ten", "13 10:00"),
        ("dont ping me on Tuesdays", "13 07:00"),
        ("/settings dnd weekdays 09:00-17:00; sun", "12 17:00"),
        ("don't message me until 3", "12 15:00"),
        ("don't message me on Friday, I have an exam", "12 13:15"),
        ("How do I set up do not disturb on my phone after 11am?", "12 13:15"),
        ("I got no messages from Sam on Tuesday", "12 13:15"),
        ("stop nudging me about the door", None),
        ("/attention ignore the door", None),
    ],
)
async def test_a_nudge_waits_out_a_request_for_peace_and_a_reminder_does_not(world, ada, said, first):
    await ada.say(GOAL)
    await ada.say(said)
    await ada.say("remind me at 2pm to stretch")
    reminder, *rest = sorted(await world.wait(days=1), key=lambda line: line.kind != "reminder")
    assert (f"{reminder.at:%H:%M}", [f"{line.at:%d %H:%M}" for line in rest]) == ("14:00", [first] * bool(first))


async def test_what_is_learned_only_tightens_and_settings_go_both_ways(ada):
    await ada.say("don't message me before ten")
    assert "00:00-10:00" in await ada.say("don't message me before 8")
    await ada.say("at most 2 messages a day please")
    assert "2 nudges" in await ada.say("no more than 5 nudges a day")
    assert "dnd: off" in await ada.say("/settings dnd off")
    assert "daily_nudges: 5" in await ada.say("/settings daily_nudges 5")
    assert "from 1 to 6" in await ada.say("/settings daily_nudges 7")


async def test_what_the_night_held_back_comes_without_a_burst(world, ada):
    await world.wait(hours=11)
    for title in ("Paint the door", "File taxes", "Fix my bike", "Clear out the loft", "Plan a party", "Sell the car"):
        await ada.say(f"/goal add {title} by 2027-02-20")
    first, second = await world.wait(days=1)
    assert (f"{first.at:%H:%M}", f"{second.at:%H:%M}", text(first).count("🎯")) == ("07:00", "08:00", 4)


async def test_a_quiet_window_s_date_is_written_as_the_language_has_it(ada):
    assert "Fri 15 Jan 09:00-12:00" in await ada.say("no nudges on Friday from 9am to 12pm")
    await ada.say("/language de")
    assert "15. Jan. 09:00-12:00" in await ada.say("/settings dnd")
