"""Reads for which place and time someone wants the weather."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from core.errors import Refusal
from core.i18n import _, lazy_pgettext
from core.schedule import wall_time
from core.synonyms import splits
from core.user import Caller
from geo.place_resolver import coordinates_in
from language import when
from language.when.parts import DaysAhead
from language.when.past import period_in
from language.when.periods import days_meant

_DAY = timedelta(days=1)
_MAX_TIME_WORDS = 8
_MAX_LENGTH = 300
_PARTS = {"morning": (6, 12), "afternoon": (12, 18), "evening": (18, 24), "night": (18, 30)}  # Hours from midnight.
_PLACE_PREPOSITION = re.compile(r"(?i)^(?:over in|in|at|for|near|around)(?:\s+|$)")
_OUTSIDE = re.compile(r"(?i)(?:right |out |over )?here|out(?:side|doors| there)?")
_PRESENT = re.compile(r"(?:right |just )?now|today|at the moment|currently")
_LATER = re.compile(r"later(?: on)?(?: today)?|rest of (?:the day|today)")
_PERIOD = re.compile(
    r"(?:(?:this|next|coming|rest of the) )?week(?:end)?|(?:(?:next|coming) )?(?:\w+ (?:days|weeks)|fortnight)"
)
_REWORDINGS = (
    (r"^(?:(?:for|over|during|through|in(?= the (?:next|coming)))\s+)?(?:the (?=next|coming|rest|week))?", ""),
    (r"^(?:(?:next|coming) (?:few )?|few )days$", "next 3 days"),
    (r"^(?:next )?couple(?: of)? days$", "next 2 days"),
    (r"^(?:week ahead|coming week|all week|later this week)$", "this week"),
    (r"^rest of this week$", "rest of the week"),
    (r"^(?:(?:at|on) the|(?:this )?coming) weekend$", "this weekend"),
    (r"^(?:overnight|later tonight)$", "tonight"),
    (r"^(\d\d?/\d\d?)$", r"on \1"),  # Alone, "20/2" would be two hours.
)
# Translators: Never shown. List with commas what may stand for "in" in “/weather tomorrow in Oslo”.
_IN = lazy_pgettext("typed in /weather", "in")
# Where one's translation may hold another's, as "pasado mañana" does, it comes first.
_TIME_LABELS = (
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "the day after tomorrow"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "tomorrow morning"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "this morning"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "tomorrow"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "tonight"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "today"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "now"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "this weekend"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "next week"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "this week"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "Monday"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "Tuesday"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "Wednesday"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "Thursday"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "Friday"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "Saturday"),
    # Translators: Never shown. List with commas the ways to type it in /weather, with and without a preposition.
    lazy_pgettext("typed in /weather", "Sunday"),
)


@dataclass(frozen=True)
class WeatherQuery:
    place: str
    at: datetime | None = None  # None is now.
    for_hour: bool = True
    for_day: bool = True
    until: datetime | None = None  # Ends a part of a day that begins `at`.
    last_day: date | None = None  # Ends a period of several days that begins `at`.


def weather_query(place: str, when_words: str, caller: Caller) -> WeatherQuery:
    """Build a query from a place and time words, each with any preposition. Words that are no time mean today."""
    place = next((after for before, after in splits(_IN, place) if after and not before), place).strip(" ,.?!")
    place = "" if _OUTSIDE.fullmatch(bare := _PLACE_PREPOSITION.sub("", place)) else bare
    words = _plain(when_words)
    if not words or _PRESENT.fullmatch(words):
        return WeatherQuery(place)
    if _LATER.fullmatch(words):
        return WeatherQuery(place, for_hour=False)
    reading = when.read(words, caller)
    slots = reading.slots
    if slots.delay and not slots.delay.length.dated and abs(slots.delay.length.seconds) < 10**9:
        return WeatherQuery(place, caller.now + timedelta(seconds=slots.delay.length.seconds), for_day=False)
    if slots.times or slots.same_time:
        return WeatherQuery(place, _moment(reading, words, caller), for_day=False)
    if slots.day_parts:
        return _part_of_day(place, reading, words, caller)
    try:
        start, end = days_meant(words, caller)
    except Refusal:
        if slots.has_day:
            raise
        return WeatherQuery(place)
    last_day = end.astimezone(caller.zone).date() - _DAY
    if last_day > start.astimezone(caller.zone).date():
        return WeatherQuery(place, start, for_hour=False, last_day=last_day)
    return WeatherQuery(place) if last_day == caller.local.date() else WeatherQuery(place, start, for_hour=False)


def read_weather_query(words: str, caller: Caller) -> WeatherQuery:
    """Split words such as "Oslo tomorrow" or "next week in Oslo" into a place and a time."""
    words = re.sub(r"(?i)\bplease\b", "", words).strip(" ,?")
    if coordinates_in(words) or len(words) > _MAX_LENGTH:
        return weather_query(words, "", caller)
    for label in _TIME_LABELS:
        for before, after in splits(label, words):
            if not (before and after):
                return weather_query(before or after, label.message, caller)
    tokens = words.split()
    for size in range(min(len(tokens), _MAX_TIME_WORDS), 0, -1):
        if _is_time(ending := " ".join(tokens[-size:]), caller):
            return weather_query(" ".join(tokens[:-size]), ending, caller)
        rest = " ".join(tokens[size:])
        if _PLACE_PREPOSITION.match(rest) and _is_time(opening := " ".join(tokens[:size]), caller):
            return weather_query(rest, opening, caller)
    reading = when.read(words, caller)
    return weather_query(reading.task, words, caller) if reading.schedule else weather_query(words, "", caller)


def _plain(words: str) -> str:
    """Return time words in the forms that the grammar and the agenda's periods know."""
    words = " ".join(words[:_MAX_LENGTH].casefold().split()).strip(" ,.?!")
    for pattern, replacement in _REWORDINGS:
        words = re.sub(pattern, replacement, words, count=1)
    return words


def _is_time(words: str, caller: Caller) -> bool:
    """Whether the words name a time, or a range of days, and nothing else."""
    plain = _plain(words)
    if any(each.fullmatch(plain) for each in (_PRESENT, _LATER, _PERIOD)):
        return True
    ends = re.split(r" (?:to|until|till|through) ", plain.removeprefix("from "), maxsplit=1)
    readings = [when.read(each, caller) for each in ends]
    # "Oslo tomorrow" has a task, and "Tokyo time" or "Paris 5pm" would be read as a zone.
    return all(each.has_time and not (each.task or each.slots.zone) for each in readings)


def _moment(reading: when.Reading, words: str, caller: Caller) -> datetime:
    """Return the instant that a reading names. For one that has passed, any instant of the past does."""
    if reading.schedule:
        return reading.schedule.first
    if reading.ask and reading.ask.passed:
        return caller.now - _DAY
    if reading.slots.vague and (past := period_in(words, caller)):
        return past[0]
    if reading.ask and reading.ask.options:
        return reading.ask.options[0].schedule.first
    # Translators: Only a day is understood in your language, so make the second example a weekday alone.
    raise Refusal(_("I can't read that time. Try “tomorrow”, “Friday at 5pm” or “this weekend”."))


def _part_of_day(place: str, reading: when.Reading, words: str, caller: Caller) -> WeatherQuery:
    assert reading.slots.day_parts
    parts = reading.slots.day_parts.parts
    first, last = _PARTS[parts[0].name][0], _PARTS[parts[-1].name][1]
    if reading.slots.day == DaysAhead(0) or (words.startswith(("this ", "tonight")) and not reading.slots.has_day):
        day = caller.local.date()
    else:
        day = _moment(reading, words, caller).astimezone(caller.zone).date()
    if last > 24 and day == caller.local.date() and caller.local.hour < 4:  # The night that is under way.
        day -= _DAY
    start, end = (wall_time(day + hour // 24 * _DAY, time(hour % 24), caller.zone) for hour in (first, last))
    return WeatherQuery(place, start, for_hour=False, until=end)
