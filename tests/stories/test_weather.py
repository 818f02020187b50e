"""The weather at an hour, on a day or over a period, with advice. It is Tuesday 12 January, 10:15."""

from datetime import timedelta

import pytest

from actions.weather import WeatherQuery, weather_query
from agent.llm.endpoint import ATTEMPTS
from core.user import Caller
from tests.stories.world import LONDON, START


def headings(answer):
    return [line.partition(": ")[0] for line in answer.splitlines() if "°C" in line]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("right now", ["Now", "Today"]),
        ("outside", ["Now", "Today"]),
        ("on Tuesday", ["Now", "Today"]),
        ("later", ["Today"]),
        ("for tomorrow", ["Tomorrow"]),
        ("this morning", ["Today, 10:15 to 12:00"]),
        ("this afternoon", ["Today, 12:00 to 18:00"]),
        ("tonight", ["Today, 18:00 to 06:00"]),
        ("museum tomorrow morning", ["Tomorrow, 06:00 to 12:00"]),
        ("at 5pm", ["Today at 17:00"]),
        ("in 2 hours", ["Today at 12:15"]),
        ("this weekend", ["Sat 16 Jan", "Sun 17 Jan"]),
        ("at the weekend at the museum", ["Sat 16 Jan", "Sun 17 Jan"]),
        ("museum over the next three days", ["Today", "Tomorrow", "Thu 14 Jan"]),
        ("in the next few days", ["Today", "Tomorrow", "Thu 14 Jan"]),
        ("museum thursday to friday", ["Thu 14 Jan", "Fri 15 Jan"]),
        ("51.5, 10.30", ["Now", "Today"]),
        ("20/1", ["Wed 20 Jan"]),
        ("26 January", ["Tue 26 Jan"]),
        ("25 January to 30 January", ["Mon 25 Jan", "Tue 26 Jan"]),
    ],
)
async def test_each_time_gives_its_lines(ada, maps, words, expected):
    answer = await ada.say(f"/weather {words}")
    assert headings(answer) == expected, answer
    assert (answer.count("Open-Meteo"), "Museum" in answer) == (1, "museum" in words)


@pytest.mark.parametrize("words", ["next week", "this month", "for the next 10 days"])
async def test_a_period_has_seven_days_at_most_from_one_request(ada, maps, words):
    assert len(headings(await ada.say(f"/weather {words}"))) == 7
    assert len(maps.asked("open_meteo")) == 1


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("yesterday", "in the past"),
        ("last week", "in the past"),
        ("last night", "in the past"),
        ("yesterday at 5pm", "in the past"),
        ("2 hours ago", "in the past"),
        ("27 January", "only to Tue 26 Jan"),
        ("next month", "only to Tue 26 Jan"),
        ("1 March at 5pm", "only to Tue 26 Jan"),
    ],
)
async def test_the_past_and_the_far_future_are_refused(ada, maps, words, reason):
    assert reason in await ada.say(f"/weather {words}")
    assert maps.asked("open_meteo") == []


@pytest.mark.parametrize(
    ("place", "words"), [("", ""), ("here", "for my walk"), ("outside", "soon"), ("", "for today")]
)
def test_words_that_are_no_time_mean_today(place, words):
    assert weather_query(place, words, Caller(1, LONDON, START)) == WeatherQuery("")


@pytest.mark.parametrize(("hours", "end"), [(13, "Wed 06:00"), (15, "Wed 06:00")])
def test_tonight_can_be_asked_for_late_at_night(hours, end):
    query = weather_query("", "tonight", Caller(1, LONDON, START + timedelta(hours=hours)))
    assert f"{query.until.astimezone(LONDON):%a %H:%M}" == end


@pytest.mark.parametrize(
    ("figures", "advice"),
    [
        ({}, "Take a coat, but you won't need an umbrella or sunscreen."),
        ({"celsius": 20}, "You won't need a coat, an umbrella or sunscreen."),
        ({"celsius": 20, "uv_index": None}, "You won't need a coat or an umbrella."),
        ({"celsius": 26, "uv_index": 7}, "Take sunscreen, but you won't need a coat or an umbrella."),
        ({"rain_mm": 2, "weather_code": 63}, "Take a coat and an umbrella, but you won't need sunscreen."),
        ({"celsius": -3, "rain_mm": 1, "weather_code": 73}, "Expect snow and frost, so take a warm coat."),
        ({"wind_kmh": 55}, "Expect strong wind, so take a coat."),
    ],
)
async def test_a_report_ends_with_advice_from_its_figures(ada, maps, figures, advice):
    vars(maps).update(figures)
    assert (await ada.say("/weather tomorrow")).splitlines()[-1] == advice


async def test_the_forecast_comes_after_one_failed_attempt_at_the_model(ada, maps, model):
    model.default = 503
    assert "Now: 12 °C" in await ada.say("what's the weather?")
    assert len(model.requests) <= ATTEMPTS
