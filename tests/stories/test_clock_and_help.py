"""The clock and the help, as tools and in the chat. It is Tuesday 12 January 2027, 10:15 in London."""

import pytest

from actions.help import TOPICS, find_topic


@pytest.fixture
def call(world):
    async def call(name, **arguments):
        return await world.call_tool(name, arguments)

    return call


@pytest.mark.parametrize(
    ("place", "when", "expected"),
    [
        ("", "", "It is 10:15 on Tuesday 12 January 2027."),
        ("here", "right now", "It is 10:15 on Tuesday 12 January 2027."),
        ("in tokyo", "today", "It is 19:15 on Tuesday 12 January 2027 in Tokyo. That is 9 hours ahead of you."),
        ("Delhi", "now", "5 hours 30 minutes ahead"),
        ("in the UK", "", "the same as your time"),
        (
            "New York",
            "at 3pm",
            "15:00 on Tuesday 12 January 2027 here is 10:00 on Tuesday 12 January 2027 in New York.",
        ),
        ("Paris", "today at 9am", "is 10:00 on Tuesday 12 January"),
        ("New York", "on 20 March at 3pm", "is 11:00 on Saturday 20 March"),
        ("", "in 3 hours", "That is 13:15 on Tuesday"),
        ("", "tomorrow", "Tomorrow is Wednesday 13 January 2027."),
        ("Honolulu", "yesterday", "Yesterday was Monday 11 January 2027 in Honolulu."),
        ("", "on Friday", "Friday 15 January 2027, in 3 days"),
        ("", "next Friday", "That is Friday "),
        ("", "in 10 days", "Friday 22 January 2027"),
        ("", "10 days ago", "That was Saturday 2 January 2027, 10 days ago."),
        ("", "on 14 March", "Sunday 14 March 2027"),
        ("", "20/2", "Saturday 20 February 2027"),
        ("", "14 March 1990", "Wednesday 14 March 1990"),
        ("", "next week", "Monday 18 January 2027 to Sunday 24 January 2027"),
        ("", "banana", "ERROR: I can't read"),
        ("", "in 99999999 years", "ERROR: I can't read"),
        ("Atlantis", "", "ERROR: I can't find"),
    ],
)
async def test_the_clock_tells_times_and_dates(call, place, when, expected):
    assert expected in await call("clock", place=place, when=when)


async def test_a_small_place_is_found_on_the_map_where_maps_are_on(world, call, geo_api):
    geo_api.add("Nara", 34.68, 135.8, "place=city")
    assert "19:15" in await call("clock", place="Nara")
    await world.restart(no_geo=True)
    assert "can't find a time zone" in await call("clock", place="Nara")
    assert "19:15" in await call("clock", place="Tokyo")


async def test_only_the_time_here_needs_the_user_s_zone(world, call):
    await world.restart(timezone=None)
    assert "time zone first" in await call("clock")
    assert await call("clock", place="Tokyo") == "It is 19:15 on Tuesday 12 January 2027 in Tokyo."


@pytest.mark.parametrize(
    ("words", "topic"),
    [
        ("lists", "lists"),
        ("a timer", "reminders"),
        ("with the weather", "places"),
        ("/birthday", "dates"),
        ("my to-dos", "lists"),
        ("where do I see my habits", "goals"),
        ("the time zone", "settings"),
        ("why", "nudges"),
        ("help me", None),
        ("what are you able to help with", None),
    ],
)
def test_a_topic_is_found_from_loose_words(words, topic):
    assert getattr(find_topic(words), "word", None) == topic


async def test_the_tool_and_the_command_give_the_same_examples(ada, call):
    overview, in_chat = await call("help"), await ada.say("/help juggling")
    for topic in TOPICS:
        assert str(topic.examples[0]) in overview
        assert str(topic.examples[0]) in in_chat
        told = await ada.say(f"/help {topic.word}")
        assert told.startswith(await call("help", topic=topic.word))
        assert f"/{topic.commands.split()[0]} – " in told


async def test_help_offers_no_maps_where_they_are_off(world, call):
    await world.restart(no_geo=True)
    assert "rain" not in await call("help")
    assert "turned off" in await call("help", topic="weather")
