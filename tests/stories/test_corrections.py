"""What a request's arguments come to: moves, skips, rows of items and other people. It is Tuesday 12 January, 10:15."""

import pytest

PENDING = "SELECT text FROM reminders WHERE status = 'pending' ORDER BY due_at"


@pytest.mark.parametrize(
    ("first", "then", "expected"),
    [
        ("remind me on friday at 7:30pm to ring Jo", "actually make it 8", "Fri 15 Jan at 20:00"),
        ("remind me on friday at 7am to run", "make it 5", "Fri 15 Jan at 05:00"),
        ("remind me on friday at 9am to run", "make it 4", "Fri 15 Jan at 16:00"),
        ("remind me on friday at 4pm to run", "move the run to sunday at 10", "Sun 17 Jan at 10:00"),
        ("remind me at 11:30 to run", "make it 8", "Tue 12 Jan, at 20:00"),
        ("remind me on friday at 4pm to run", "move the run to sunday same time", "Sun 17 Jan at 16:00"),
        ("/event concert saturday 7:30pm", "move the concert to sunday at 8", "Sun 17 Jan at 20:00"),
        ("/event concert saturday 7:30pm", "move the concert to monday at the same time", "Mon 18 Jan at 19:30"),
        ("mum's birthday is on the 22nd", "remind me to get her a card a few days before", "19 Jan at 09:00: get her"),
        ("/event flight 29 Jan 9:15", "remind me to pack for the flight the night before", "Thu 28 Jan at 20:00"),
        ("remind me to pay the gas on the 25th", "and the water on the 28th", "09:00: the water"),
        ("remind me every day at 8am to stretch", "skip stretch next week", "not on Mon 18 Jan – Sun 24 Jan."),
        ("remind me every day at 8am to stretch", "skip stretch this week", "I'll remind you Mon 18 Jan"),
        ("remind me every day at 8am to stretch", "skip stretch on friday and sunday", "Fri 15 Jan and Sun 17 Jan."),
        ("we need milk, oat milk and eggs", "tick off eggs and milk", "Ticked off “milk”"),
        ("we need milk, tea and eggs", "got the milk and eggs", "Ticked off “eggs”"),
        ("add a map to the packing list", "add socks to packing and the soap to the shopping list", "“socks” to the p"),
        ("/list shopping: tea", "we need jam, bin bags and weather strips", "“jam”, “bin bags” and “weather strips”"),
    ],
)
async def test_a_second_message_builds_on_the_first(ada, first, then, expected):
    await ada.say(first)
    assert expected in await ada.say(then)


async def test_a_mention_keeps_its_own_repeat_and_is_raised_each_time(world, ada):
    assert "Repeats every month on the 1st" in await ada.say("rent is due on the 1st of every month")
    assert "Repeats" not in await ada.say("I go swimming every day but my insurance runs out on the 20th")
    await world.wait(days=19)
    assert "The next is Mon 1 Mar" in await ada.say("paid the rent")
    assert any("Rent: due tomorrow (Mon 1 Mar)" in each.message.text.plain for each in await world.wait(days=29))


async def test_an_event_moves_with_its_notice(world, ada):
    await ada.say("vet on friday at 3pm, remind me the night before")
    moved = await ada.say("move the vet to monday same time")
    assert "vet (Mon 18 Jan 15:00)" in moved
    assert "Sun 17 Jan at 20:00" in moved
    assert "Which one" in await ada.say("make it 7")
    assert "Sun 17 Jan at 19:00" in await ada.tap("only the reminder")
    assert await world.column(PENDING) == ["vet (Mon 18 Jan 15:00)"]


@pytest.mark.parametrize("words", ["move everything today to monday", "move everything today to monday except Al"])
async def test_a_day_says_which_things_move(ada, words):
    for each in ("at 3pm to ring Jo", "at 6pm to shop", "at 7pm to ring Al", "on friday at 9 to vote"):
        await ada.say(f"remind me {each}")
    assert "vote" not in await ada.say(words)
    moved = await ada.tap("Yes")
    assert "Mon 18 Jan at 15:00" in moved
    assert "Mon 18 Jan at 18:00" in moved


@pytest.mark.parametrize("whom", ["us both", "both of us", "me and Sam", "my wife and me"])
async def test_a_reminder_for_two_says_that_it_is_for_one(world, ada, whom):
    assert "only for you" in await ada.say(f"remind {whom} to vote on friday at 6")
    assert await world.column(PENDING) == ["vote"]


async def test_a_correction_goes_to_the_reminder_for_someone_else(world, ada):
    await world.person(2, "Ben").say("/start")
    await ada.say("remind me on friday at 9 to vote")
    await ada.say("remind Ben at 5 to feed the cat")
    assert "at 16:00: feed the cat" in await ada.say("actually 4")
    assert "Fri 15 Jan at 09:00" in await ada.say("/reminders")


async def test_overdue_heads_only_the_present_and_leaves_out_a_paused_repeat(world, ada):
    await ada.say("remind me every day at 11am to stretch")
    await world.wait(hours=2)
    assert "Overdue" in await ada.say("/agenda")
    assert "Overdue" not in await ada.say("/agenda friday")
    await ada.say("skip stretch on friday")
    paused = await ada.say("/reminders pause stretch until 25 Jan")
    assert paused.count("25 Jan") == 1
    assert "15 Jan" not in paused
    assert "Overdue" not in await ada.say("/agenda")
