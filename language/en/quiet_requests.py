"""Reads requests for quiet, such as "don't message me before ten". They can only make the gate stricter."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from core.errors import Refusal, ZoneNeeded
from core.schedule import EVERY_DAY, wall_time
from core.user import WEEKDAYS, Caller, Hours, Preferences, Window
from language import when

MAX_WINDOWS = 20

_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_HOUR = "|".join([r"\d\d?", *_NUMBERS])
_CLOCK = rf"(?:noon|midday|midnight|(?:{_HOUR})\b(?:[:.]\d\d)?|\d\d?(?=[ap]m))(?:\s*[ap]\.?m)?"
_DAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|[a-z]*days?)?\b"
# At the start of a clause, so that talk about such requests is not taken for one.
_OPENING = r"(?:^|[.!,;]\s)\W*(?:(?:please|pls|hey|ok|also|and|just|btw|can you|could you)\W+)*"
_NO_MESSAGES = re.compile(
    _OPENING + r"(?:(?:don['’]?t|do not|never|stop|not)\s+(?:ever\s+)?(?:messag|text|ping|nudg|bother|disturb|contact"
    r"|interrupt|notify|wak|writ|nag|bug)\w*\s+(?:to\s+)?me|no\s+(?:more\s+)?(?:messages|nudges|pings|texts|notifications)"
    r"(?! from| yet)|leave me alone|do not disturb|(?:keep|be|stay) quiet|stop reminding me(?= about (?:this"
    r"|that|it)\b))"
    r"\b(?P<rest>[^\n!?]*)",
    re.IGNORECASE,
)
_FEWER = re.compile(
    _OPENING + r"(?:(?:message|nudge|ping|text) me less|(?:send (?:me )?)?(?:fewer|less) (?:messages|nudges|pings)"
    r"|(?:you send |that['’]?s )?too many (?:messages|nudges|pings)\b(?! (?:from|in|on|at))"
    r"|(?:at most|no more than|max|only) (?P<most>[1-6]|one|two|three) (?:message|nudge|ping)s? (?:a|per|each) day)",
    re.IGNORECASE,
)
_ONCE = re.compile(r"\b(?:today|tonight|tomorrow|this|about)\b|^(?:until|till|for)\b(?!.*\b(?:every|mornings?|days)\b)")


def rest_of_request(text: str) -> str | None:
    """Return what follows "don't message me" or the like, or None if the text has no such request."""
    found = _NO_MESSAGES.search(text)
    return found["rest"].strip(" ,.") if found else None


def read_mute(words: str, caller: Caller) -> datetime | None:
    """Read the argument of a mute command: its end, by default in two hours, or None for "off"."""
    if words.casefold() in ("off", "stop", "end", "0"):
        return None
    if (until := mute_end(words or "2h", caller)) is None:
        raise Refusal("For how long? Try /mute 2h, /mute until Monday, or /mute off.")
    return until


def mute_end(words: str, caller: Caller) -> datetime | None:
    """Read how long to keep quiet, such as "2h", "today" or "until Monday"."""
    words = re.sub(
        r"(?i)^(?:for\s+)?(?:the\s+)?(?:next\s+(?=\d|few|two|three|hour))?|\W*\bplease\W*$", "", words.strip()
    )
    if re.fullmatch(r"(?i)today|tonight|(?:rest of the|all) day|this (?:week(?:end)?|evening)", words):
        days = 7 - caller.local.weekday() if "week" in words else 1
        return wall_time(caller.local.date() + timedelta(days=days), time(0), caller.zone)
    end = re.sub(r"(?i)^(?:until|till|before)\s+", "", words)
    lengths = [f"in {words}", f"in {words} hours"] if words.isdecimal() else [f"in {words}"] if end == words else []
    for phrase in (*lengths, end, f"at {end}"):
        reading = when.read_time(phrase, caller)
        if reading.schedule and not reading.schedule.repeat:
            if reading.needs_zone and not caller.zone_known:
                raise ZoneNeeded
            return reading.schedule.first
    return None


def stricter_preferences(text: str, preferences: Preferences, today: date) -> Preferences | None:
    """Return the preferences with the quiet window or lower quota that a text asks for, or None if it asks neither."""
    if found := _FEWER.search(text):
        most = _number(found["most"].lower()) if found["most"] else max(1, preferences.daily_nudges // 2)
        return replace(preferences, daily_nudges=min(most, preferences.daily_nudges))
    # What comes after a comma is the reason, unless it goes on with the request.
    rest = re.split(r"[,.;]\s(?!(?:and|or|nor|never|not)\b)", (rest_of_request(text) or "").lower())[0]
    days, hours = _days(rest), _hours(rest)
    if _ONCE.search(rest) or not (days or hours):
        return None
    once = len(days) == 1 and not re.search(r"days\b|every|each", rest)
    last_day = today + timedelta(days=(days[0] - today.weekday()) % 7) if once else None
    new = [Window(days or EVERY_DAY, each, last_day) for each in hours or [None]]
    kept = [each for each in preferences.dnd if (each.last_day or today) >= today]
    return replace(preferences, dnd=tuple(dict.fromkeys([*kept, *new]))[:MAX_WINDOWS])


def parse_windows(text: str) -> tuple[Window, ...]:
    """Parse the do-not-disturb setting, such as "weekdays 09:00-12:00; sun"."""
    if text.lower() in ("off", "none"):
        return ()
    found = []
    for part in re.split(r";|(?<=\d),", text.lower()):
        days, clocks = _days(part), re.sub(r"^\D*", "", part)
        if not (days or clocks) or (hours := Hours.parse(clocks) if clocks else None) == Hours.parse("off"):
            raise ValueError("should look like “weekdays 09:00-12:00; sun”, or be off")
        found.append(Window(days or EVERY_DAY, hours))
    if len(found) > MAX_WINDOWS:
        raise ValueError(f"can have {MAX_WINDOWS} windows at most")
    return tuple(found)


def _days(text: str) -> tuple[int, ...]:
    def index(word: str) -> int:
        return [name[:3] for name in WEEKDAYS].index(word[:3])

    days = {index(word) for word in re.findall(rf"\b{_DAY}", text)}
    for first, last in re.findall(rf"\b({_DAY})\s*(?:-|–|to|through)\s*({_DAY})", text):
        days |= {(index(first) + step) % 7 for step in range((index(last) - index(first)) % 7)}
    days |= {5, 6} if "weekend" in text else set()
    days |= {0, 1, 2, 3, 4} if re.search(r"weekday|work ?day", text) else set()
    return tuple(sorted(days))


def _hours(text: str) -> list[Hours | None]:
    if span := re.search(rf"\b({_CLOCK})\s*(?:-|–|to|and|until|till)\s*({_CLOCK})", text):
        start, end = _clock(span[1], pm_below=7), _clock(span[2], pm_below=7)
        if end <= start and end.hour < 12 and start.hour < 12 and not re.search("[ap]\\.?m|:", span[2]):
            end = end.replace(hour=end.hour + 12)
        return [Hours(start, end)]
    found: list[Hours | None] = []
    if early := re.search(rf"\b(?:before|until|till|earlier than) ({_CLOCK})", text):
        found.append(Hours(time(0), _clock(early[1], pm_below=5)))
    if late := re.search(rf"\b(?:after|past|later than) ({_CLOCK})", text):
        found.append(Hours(_clock(late[1], pm_below=12), time(0)))
    parts = {
        "morning": "00:00-12:00",
        "afternoon": "12:00-18:00",
        "evening": "18:00-00:00",
        "night": "21:00-08:00",
        "work": "09:00-17:00",
    }
    return found or [
        Hours.parse(hours) for word, hours in parts.items() if re.search(rf"\b{word}(?:s|ing)?\b(?! ?day)", text)
    ]


def _clock(words: str, *, pm_below: int) -> time:
    """Parse a clock time. An hour with no am or pm is in the afternoon if it is below `pm_below`."""
    if words in ("noon", "midday", "midnight"):
        return time(0 if words == "midnight" else 12)
    found = re.match(r"(\d+|[a-z]+)(?:[:.](\d\d))?\s*([ap])?", words)
    assert found
    hour = _number(found[1])
    if found[3]:
        hour = hour % 12 + (12 if found[3] == "p" else 0)
    elif hour < pm_below and not words.startswith("0"):
        hour += 12
    return time(hour % 24, min(int(found[2] or 0), 59))


def _number(word: str) -> int:
    return int(word) if word.isdecimal() else _NUMBERS.index(word) + 1
