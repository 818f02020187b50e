"""Reads a request for a reminder at a place: "remind me to buy milk when I get to Lidl"."""

import re
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from core.schedule import wall_time
from core.user import Caller
from language import when
from language.when.parts import ForGoal

_CLAUSE = re.compile(
    r"""\b(?:
        (?P<opener>when(?:ever)?|once|before(?=\s+\w+\s+leave)|as\s+soon\s+as|after|(?:the\s+)?next\s+time|(?:every|each)\s+time)
        \s+(?:i|we)(?:['’]?m|\s+am|['’]re|\s+are|['’]?ve|\s+have)?(?:\s+next)?
      | (?:when|on|upon)(?=\s+(?:arriv(?:ing|al)|leaving|reaching|getting|at)\b)
    )\s+(?:
        (?P<leaving>(?:leave|leaving|left|exit|depart)(?:\s+from)?|(?:get|walk|head|come)\s+out\s+of|get\s+off(?=\s+work))
      | (?P<passing>pass(?:ing)?(?:\s+by)?|(?:get\s+)?(?:near|close\s+to)|(?:walk|drive|go)\s+past)
      | (?:(?:get(?:ting)?|got|come|go|return|arriv(?:e|ed|ing|al))\s+)?(?:back\s+)?(?:at\s+)?(?=home\b)
      | (?:get(?:ting)?|got|come|go|return|arriv(?:e|ed|ing|al))\s+(?:back\s+)?(?:to|at|in|into)\b
      | (?:back\s+)?(?:at|in)\b | (?:reach(?:ed|ing)?|enter)\b
    )(?:\b|(?=home))""",
    re.IGNORECASE | re.VERBOSE,
)
_BEFORE_TASK = re.compile(r"[,;:]|\s[-–—]\s|(?:^|\s)(?=(?:to|that|about|please|remind|can you|could you)\s)", re.I)
_END = re.compile(r"[!?;\n]|(?<!\bst)\.(?:\s|$)|,?\s+(?:please|thanks)\W*$", re.IGNORECASE)
_DAY = re.compile(
    r"(?:^|\s)(?:later|again|today|tonight|tomorrow|(?:this|in the) (?:morning|afternoon|evening|weekend)"
    r"|(?:on|next|this) \w+day|next week|after \d\w*)\b.*",
    re.IGNORECASE,
)
_NO_PLACE = re.compile(
    r"(?:it|that|this|them|him|her|you|there|for|bed|sleep|(?:the|a) (?:mood|end|bottom|point|loss|meeting))\b", re.I
)
_UNTIL = re.compile(r"\b(?:until|till?)(?=\s+(?:i|we)\b)", re.IGNORECASE)
_DELAYED = re.compile(r"\b(?:min(?:ute)?s?|hours?)\s*$", re.IGNORECASE)
_TASK = re.compile(r".*?\bremind(?: me)?\s+(?:to|about|that|of)\s+(.+)", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class PlaceRequest:
    task: str
    place: str
    leaving: bool = False
    after: datetime | None = None
    every_time: bool = False
    passing: bool = False
    goal: ForGoal | None = None


def read_place_request(text: str, caller: Caller, task: str = "") -> PlaceRequest | None:
    """Read a request for a reminder at a place. Given a `task`, the text holds only the rest.

    Returns None where it names no place, or has a clock time or a repeat, which then counts instead.
    """
    if not (clause := _CLAUSE.search(text)):
        return None
    before, rest = text[: clause.start()], text[clause.end() :].strip()
    cut = (_END if task or when.read(before, caller).task else _BEFORE_TASK).search(rest)
    name, tail = (rest[: cut.start()], rest[cut.end() :]) if cut else (rest, "")
    day = _DAY.search(name)
    name = (name[: day.start()] if day else name).strip(' ,.!"“”')
    name = re.sub(r"(?i)^home from .*", "home", name)
    if _DELAYED.search(before) or _NO_PLACE.match(name) or not (name or clause["leaving"]):
        return None
    reading = when.read(sentence := f"{before.rstrip(' ,')} {tail.strip()}".strip(), caller)
    if reading.task.endswith(" for") and (whole := _TASK.match(sentence)):  # "Book a table for 7pm".
        reading = when.Reading(whole[1], intent=reading.intent)
    timed = when.read(re.sub(r"(?i)after (?=\d)", "at ", day[0]), caller) if day else reading
    slots = timed.slots
    if (reading.intent != "remind" and not task) or reading.slots.times or reading.slots.repeats or slots.repeats:
        return None
    if slots.delay and not slots.delay.length.dated:
        return None
    every_time = bool(re.match(r"whenever|every|each", clause["opener"] or "", re.IGNORECASE))
    leaving, passing = bool(clause["leaving"]), bool(clause["passing"])
    return PlaceRequest(
        task or reading.task, name or "here", leaving, _after(timed, caller), every_time, passing, reading.slots.goal
    )


def read_place_change(text: str, caller: Caller, task: str) -> PlaceRequest | None:
    """Read words that put a reminder off until a place and name no other task: "snooze until I get home"."""
    text = _UNTIL.sub("when", text)
    if not (clause := _CLAUSE.search(text)):
        return None
    named = when.read(text[: clause.start()], caller).task.casefold()
    return read_place_request(text, caller, task) if named in ("", "it", "this", "that") else None


def _after(reading: when.Reading, caller: Caller) -> datetime | None:
    """Return when the reminder becomes active: at a day's start, or some hours before a day part's usual time."""
    if reading.schedule is None:
        return None
    first = reading.schedule.first
    if reading.slots.times:  # "After 6pm" holds already if that has gone by today.
        today = first.astimezone(caller.zone).date() == caller.local.date()
        return first if today or reading.slots.has_day else None
    midnight = wall_time(first.astimezone(caller.zone).date(), time(0), caller.zone)
    start = max(midnight, first - timedelta(hours=4)) if reading.slots.day_parts else midnight
    return start if start > caller.now else None
