"""Reads the time by which someone wants to arrive somewhere."""

import re
from datetime import datetime, timedelta

from core.errors import Refusal, ZoneNeeded
from core.i18n import _
from core.user import Caller
from language.when.reading import read_time

_BEFORE_TIME = re.compile(
    r"[\s,]+(?=(?:by|at|before|for|in|on|today|tomorrow|tonight|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b)",
    re.IGNORECASE,
)
_RUNNING_LATE = timedelta(hours=1)
_BY = re.compile(r"\b(?:by|before|for)\s+", re.IGNORECASE)


def arrival_time(words: str, caller: Caller) -> datetime:
    """Read an arrival time such as "by 15:30". A clock time that passed within the last hour stays in the past."""
    for phrase in (_BY.sub("at ", words), _BY.sub("", words), f"at {words}"):
        reading = read_time(phrase, caller)
        if reading.needs_zone and not caller.zone_known:
            raise ZoneNeeded
        if reading.schedule and not reading.schedule.repeat and (reading.slots.has_clock or reading.slots.delay):
            yesterdays = reading.schedule.first - timedelta(days=1)
            running_late = not reading.slots.has_day and caller.now - yesterdays < _RUNNING_LATE
            return yesterdays if running_late else reading.schedule.first
        if reading.ask and reading.has_time and not reading.task:
            raise Refusal(reading.ask.problem + " " + _("Give the arrival time as in “by 15:30”."))
    raise Refusal(_("I can't read that arrival time. Give it as in “by 15:30” or “by 9 tomorrow”."))


def split_arrival(text: str, caller: Caller) -> tuple[str, datetime | None]:
    """Split "the station by 6pm" into a place and an arrival time. "Stoke by Nayland" is all place."""
    for found in _BEFORE_TIME.finditer(text):
        rest = text[found.end() :]
        readings = [read_time(_BY.sub(word, rest), caller) for word in ("at ", "")]
        if any(each.has_time and not each.task for each in readings) or re.fullmatch(r"(?i)by [\d:.]+", rest):
            return text[: found.start()], arrival_time(rest, caller)
    return text, None
