"""Finds a habit in what a user has asked. It does no I/O, and needs no model."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta

from core.schedule import EVERY_DAY, WORKDAYS
from core.user import Caller
from language import when
from language.keywords import keywords, word_overlap
from storage.routines import Routine, RoutineRequest

WINDOW = timedelta(days=60)
HALF_LIFE = timedelta(days=14)
OCCURRENCES = 3
SAME_TIME_MINUTES = 90

_MIN_WEIGHT = 1.25  # Three in a row reach this, unless two of them are long ago.
_DAYS_FOR_DAILY = 4  # Of the last seven.
_AHEAD_MINUTES = 15
_WEATHER = re.compile(
    r"\b(?:weather|forecast|umbrella|rain(?:ing|y)?|temperature(?= out| today|\W*$)|how (?:cold|warm|hot))\b", re.I
)
_ASKING = re.compile(
    r"\?|^\W*(?:(?:good )?morning\W+|h(?:i|ey)\W+)?(?:what|how|is|are|will|any|do|should|show|give|tell|check|get|find|"
    r"list|summari[sz]e|latest|news|headlines|weather|forecast)\b",
    re.IGNORECASE,
)
_BRIEF = re.compile(
    r"^/(?:today|goals|reminders)\b|\bwhat(?:['’]?s| is| have i got| do i have) (?:on|due|planned|coming up)\b"
    r"|\bmy (?:day|agenda|schedule|goals|reminders)\b",
    re.IGNORECASE,
)
_PLACE = re.compile(
    r"^/weather\s+(.+)|\b(?:in|at|for)\s+(?!the (?:morn|aft|even|day|week)|my |our |an? )([^\W\d][^?!.,]*)", re.I
)
_TIMES = re.compile(r"\s*\b(?:today|tonight|now|right now|this \w+|please|pls|like)\b.*", re.IGNORECASE)
_SMALL_TALK = re.compile(r"\bhow(?: are you|['’]?s it going| is it going)|what time is it|what['’]?s up\b", re.I)


def request_in(text: str, speaker: Caller) -> RoutineRequest | None:
    if len(text) > 200:
        return None
    if "remind" in text.casefold() and (reading := when.read(text, speaker)).intent == "remind":
        one_off = keywords(reading.task) and not reading.slots.repeats
        return RoutineRequest("reminder", reading.task) if one_off else None
    asking = _ASKING.search(text) and not text.startswith("/")
    if text.casefold().startswith("/weather") or (asking and _WEATHER.search(text)):
        place = _PLACE.search(text)
        return RoutineRequest("weather", _TIMES.sub("", place[1] or place[2]).strip() if place else "")
    if _BRIEF.search(text) and (asking or text.startswith("/")):
        return RoutineRequest("brief")
    is_question = asking and keywords(text) and not _SMALL_TALK.search(text)
    return RoutineRequest("question", text.strip()) if is_question else None


def is_alike(one: RoutineRequest, other: RoutineRequest) -> bool:
    if one.kind != other.kind or one.kind in ("weather", "brief"):
        return one.kind == other.kind
    overlaps = word_overlap(one.words, other.words), word_overlap(other.words, one.words)
    return min(overlaps) >= 0.4 and max(overlaps) >= 0.6


def is_near(one: time, other: time) -> bool:
    return abs(_minutes(one) - _minutes(other)) <= SAME_TIME_MINUTES


def find(ask: RoutineRequest, asked: Sequence[datetime], speaker: Caller) -> Routine | None:
    """Return the routine that a new request completes, if any. `asked` has the times of it and of all like it."""
    now = speaker.local
    local = [moment.astimezone(speaker.zone) for moment in asked if now - moment <= WINDOW]
    days = {moment.date(): moment for moment in local if is_near(moment.time(), now.time())}
    this_week = [moment for day, moment in days.items() if (now.date() - day).days < 7]
    same_day = [moment for moment in days.values() if moment.weekday() == now.weekday()]
    weekdays: tuple[int, ...]
    if len(this_week) >= _DAYS_FOR_DAILY:
        counted = this_week
        weekdays = WORKDAYS if all(moment.weekday() in WORKDAYS for moment in days.values()) else EVERY_DAY
    else:
        counted, weekdays = same_day, (now.weekday(),)
    weights = [0.5 ** ((now - moment) / HALF_LIFE) for moment in counted]
    if len(counted) < OCCURRENCES or sum(weights) < _MIN_WEIGHT:
        return None
    usual = sum(weight * _minutes(each.time()) for weight, each in zip(weights, counted, strict=True)) / sum(weights)
    hour, minute = divmod(max(0, round(usual) - _AHEAD_MINUTES) // 5 * 5, 60)
    return Routine(ask, weekdays, time(hour, minute), speaker.now)


def _minutes(clock: time) -> int:
    return clock.hour * 60 + clock.minute
