"""Tasks that run on a schedule. It is Tuesday 12 January, 10:15."""

from datetime import timedelta

import pytest

from tests.standins.model_api import Call
from tests.stories.town import HOME
from tests.stories.world import text


def looks_up(model, call, answer):
    """Has the model make one call for each task, and then answer from its result."""

    def respond(body):
        last = body["messages"][-1]
        return answer(last["content"]) if last["role"] == "tool" else call

    model.default = respond


async def test_the_weather_comes_each_morning_with_no_model_through_a_restart_and_a_mute(world, ada, maps):
    assert "every day at 07:00" in await ada.say("every morning at 7 send me the weather")
    await ada.say("/mute 3 days")
    await world.restart()
    sent = [each for each in await world.wait(days=2) if "°C" in text(each)]
    assert [f"{each.at:%a %H:%M}" for each in sent] == ["Wed 07:00", "Thu 07:00"]
    await ada.tap("Pause this")
    assert not [each for each in await world.wait(days=2) if "°C" in text(each)]


@pytest.mark.parametrize(
    ("task", "forecasts"),
    [
        ("every morning at 7 send me the weather", ["07:00"]),
        ("every morning at 8 send me the weather", ["08:00"]),
        ("every day at 6pm send me the weather", ["18:00", "07:30"]),
    ],
)
async def test_the_brief_leaves_the_weather_to_a_task_of_about_the_same_time(world, ada, maps, task, forecasts):
    await ada.at(HOME, "once")
    for words in ("/place home", "/settings brief 07:30", "/event dentist tomorrow 3pm", task):
        await ada.say(words)
    assert [f"{each.at:%H:%M}" for each in await world.wait(days=1) if "°C" in text(each)] == forecasts


async def test_a_condition_speaks_once_when_it_becomes_true_and_ends_with_its_day(world, ada, maps):
    assert "becomes true" in await ada.say("tell me if it will rain on Saturday")
    assert not [each for each in await world.wait(days=1) if "🔔" in text(each)]
    maps.weather_code, maps.rain_mm = 63, 2.0
    [told] = [each for each in await world.wait(days=10) if "🔔" in text(each)]
    assert "Sat 16 Jan" in text(told)
    assert "no standing tasks" in await ada.say("/tasks")


async def test_with_no_model_the_news_is_said_to_need_one(ada, maps):
    assert "adds a model" in await ada.say("every morning at 7 send me the weather and the top news")


async def test_a_page_is_checked_until_its_price_falls(world, ada, model, search_api):
    await world.restart(fetch_allowed_hosts=("127.0.0.1",))
    url = f"{search_api.url}/bike"
    search_api.pages["/bike"] = "<p>The bike costs 340 pounds.</p>"
    task = {"instruction": f"Read the price at {url}", "when": "every day at 9am", "only_if": "it is under 300"}
    model.script(Call("task_add", task), "")
    assert "every day at 09:00" in await ada.say(f"check {url} daily and tell me when the price is under 300")
    looks_up(model, Call("web_fetch", {"url": url}), lambda page: "YES. It is 280." if "280" in page else "NO")
    assert await world.wait(days=2) == []
    search_api.pages["/bike"] = "<p>The bike costs 280 pounds.</p>"
    [told] = await world.wait(days=3)
    assert "It is 280." in text(told)
    assert "reminder_set" not in str(model.requests[-1]["tools"])


async def test_a_task_that_keeps_failing_says_so_once(world, ada, model):
    await world.call_tool("task_add", {"instruction": "the top news", "when": "every day at 7am"})
    model.default = 400
    [told] = await world.wait(days=4)
    assert "I keep failing" in text(told)
    model.default = "All is quiet."
    assert ["All is quiet." in text(each) for each in await world.wait(days=1)] == [True]


async def test_a_task_that_is_long_ignored_pauses_and_a_tap_resumes_it(world, ada, model):
    await world.call_tool("task_add", {"instruction": "the top news", "when": "every day at 7am"})
    sent = await world.wait(days=30)
    assert (len(sent), "paused" in text(sent[-1])) == (22, True)
    await ada.tap("Keep it going")
    assert len(await world.wait(days=2)) == 2


async def test_after_days_down_only_a_fresh_result_comes(world, ada, model):
    await world.call_tool("task_add", {"instruction": "the top news", "when": "every day at 7am"})
    assert len(await world.restart(down=timedelta(days=2, hours=21))) == 1
    assert await world.restart(down=timedelta(days=1, hours=12)) == []


@pytest.mark.parametrize(
    ("whens", "refusal"),
    [
        (["every 5 minutes"], "once an hour at most"),
        (["every hour", "every 2 hours"], "30 times a day"),
        ([f"every day at {hour}:00" for hour in range(12, 23)], "which is the limit"),
        (["some time"], "Tell me when"),
    ],
)
async def test_limits_are_said(world, ada, model, whens, refusal):
    answers = [await world.call_tool("task_add", {"instruction": "the top news", "when": each}) for each in whens]
    assert [refusal in each for each in answers] == [False] * (len(whens) - 1) + [True]
