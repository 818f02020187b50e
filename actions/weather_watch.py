"""Reads a standing task that is only about the weather, which code can run with no model."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time

from actions.weather_queries import WeatherQuery, weather_query
from core.schedule import wall_time
from core.user import Caller
from geo.forecasts import STRONG_WIND_KMH
from geo.maps.types import DayWeather
from language import when
from language.arguments import explains_every_word, with_arguments
from language.classifier import classify
from language.intents import IntentKind
from language.when.parts import DaysAhead

Test = Callable[[DayWeather], bool]

# The figures that a forecast has. A condition on anything else takes a model.
_TESTS: dict[str, Test] = {
    r"rain\w*|wet|showers?|umbrella": lambda day: day.rain,
    r"snow\w*": lambda day: day.snow,
    r"frost\w*|freez\w*|icy?": lambda day: day.low <= 0,
    r"wind\w*|gales?": lambda day: day.wind_kmh >= STRONG_WIND_KMH,
}
_DEGREES = re.compile(r"\b(?:(above|over)|below|under)\s+(-?\d{1,2})\s*(?:°\s*c?|degrees(?: c\w*)?|c)?(?![\w°])", re.I)
_NEGATED = re.compile(r"\b(?:not|no|stops?|unless|fahrenheit)\b|n['’]t\b", re.IGNORECASE)
_SEND_ME = re.compile(r"^(?:please\s+)?(?:send|give|tell|show|check|get)(?: me)?\s+", re.IGNORECASE)


@dataclass(frozen=True)
class WeatherWatch:
    query: WeatherQuery
    tests: Sequence[Test]  # Any one of them makes the condition true.
    ends_at: datetime | None  # Set where it is about one date, and not about each coming day.

    def holds(self, days: Sequence[DayWeather]) -> bool:
        return any(test(day) for test in self.tests for day in days)


def read_watch(instruction: str, only_if: str, asked: Caller, now: datetime) -> WeatherWatch | None:
    """Return what to look up and test for, or None if that takes a model. `asked` is the caller when it was set."""
    tests = _tests(only_if)
    words = _DEGREES.sub("warm", only_if) if only_if else _SEND_ME.sub("", instruction)
    if classify(words)[IntentKind.WEATHER] < 0.5 or (only_if and not tests):
        return None
    if not only_if and not explains_every_word(IntentKind.WEATHER, words):
        return None
    intent = with_arguments(IntentKind.WEATHER, words)
    if " and " in intent.place or (intent.what and not only_if and " and " in words):
        return None
    place = intent.place or with_arguments(IntentKind.WEATHER, instruction).place
    slots = when.read(intent.when, asked).slots
    fixed = bool(only_if) and slots.has_day and not isinstance(slots.day, DaysAhead)  # "Saturday", not "tomorrow".
    query = weather_query(place, intent.when, asked if fixed else replace(asked, now=now))
    last = when.read(intent.when, asked, deadline=True).schedule if fixed else None
    ends_at = last.first if last and not query.last_day else None
    if fixed and query.last_day:
        ends_at = wall_time(query.last_day, time(23, 59), asked.zone)
    return WeatherWatch(query, tests, ends_at)


def _tests(condition: str) -> list[Test]:
    if _NEGATED.search(condition):
        return []
    tests = [test for words, test in _TESTS.items() if re.search(rf"\b(?:{words})\b", condition, re.IGNORECASE)]
    if limit := _DEGREES.search(condition):
        degrees = int(limit[2])
        tests.append((lambda day: day.high > degrees) if limit[1] else (lambda day: day.low < degrees))
    return tests if len(tests) == 1 or " and " not in condition else []
