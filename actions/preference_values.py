"""Each preference by name, with how its value is read from text and shown."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from typing import Any

from agenda import brief_schedule
from core import formatting
from core.errors import Refusal
from core.message import clip
from core.user import MAX_NUDGES_A_DAY, Caller, Defaults, User
from language.en import quiet_requests
from language.when.hours import read_clock, read_hours


@dataclass(frozen=True)
class Preference:
    label: str
    meaning: str
    parse: Callable[[str], Any]
    choices: tuple[str, ...] = ("on", "off")  # What the settings menu offers.


def _parse_on_off(text: str) -> bool:
    try:
        return {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}[text.lower()]
    except KeyError:
        raise ValueError("should be on or off") from None


def _parse_minutes(text: str) -> int:
    if not (text.isdecimal() and len(text) < 6 and 1 <= int(text) <= 1440):
        raise ValueError("should be a number of minutes from 1 to 1440")
    return int(text)


def _parse_daily_nudges(text: str) -> int:
    if text not in map(str, range(1, MAX_NUDGES_A_DAY + 1)):
        raise ValueError(f"should be a number from 1 to {MAX_NUDGES_A_DAY}")
    return int(text)


def _choice(*values: str, unset: str) -> Callable[[str], str | None]:
    """Return a parser that takes one of `values`, or the word `unset` for None."""

    def parse_choice(text: str) -> str | None:
        if text.lower() not in (*values, unset):
            raise ValueError(f"should be {', '.join(values)} or {unset}")
        return None if text.lower() == unset else text.lower()

    return parse_choice


def _parse_clock(text: str) -> int:
    if not (found := re.fullmatch(r"(?i)(12|24)(?:[- ]?h(?:ours?)?)?", text)):
        raise ValueError("should be 12 or 24")
    return int(found[1])


def _parse_time(text: str) -> time | None:
    if text.lower() in ("off", "on"):
        return brief_schedule.USUAL_TIME if text.lower() == "on" else None
    if (clock := read_clock(text)) is None:
        raise ValueError("should be a time such as 07:30, or off")
    return clock


# Buttons that were sent name a preference and a choice by position, so add new ones only at the ends.
PREFERENCES = {
    "proactive": Preference("Nudges", "whether I may speak first", _parse_on_off),
    "proactive_minutes": Preference(
        "Minutes between nudges", "the shortest gap between nudges", _parse_minutes, ("15", "30", "60", "180")
    ),
    "quiet_hours": Preference(
        "Quiet hours",
        "no nudges then; reminders still come",
        read_hours,
        ("21:00-07:00", "22:00-08:00", "23:00-07:00", "00:00-09:00", "off"),
    ),
    "daily_nudges": Preference(
        "Nudges a day",
        "nudges a day, before I adjust to your answers; 6 at most",
        _parse_daily_nudges,
        ("1", "2", "4", "6"),
    ),
    "dnd": Preference(
        "Do not disturb",
        "do-not-disturb windows, such as “weekdays 09:00-12:00; sun”",
        quiet_requests.parse_windows,
        ("weekdays 09:00-17:00", "weekends", "off"),
    ),
    "tasks": Preference("Background look-ups", "whether I may look things up in the background", _parse_on_off),
    "discovery": Preference("Task suggestions", "whether I suggest tasks once a day", _parse_on_off),
    "diary": Preference("Diary", "whether I reflect while you are silent", _parse_on_off),
    "brief": Preference(
        "Daily brief", "when the daily brief comes", _parse_time, ("06:30", "07:00", "07:30", "08:00", "09:00", "off")
    ),
    "research": Preference("Goal research", "whether goals' titles and steps may go to a search engine", _parse_on_off),
    "leave_alerts": Preference("When to leave", "whether I say when to leave for a calendar event", _parse_on_off),
    "travel_mode": Preference(
        "Getting around",
        "walk, bike or drive; auto goes by the distance",
        _choice("walk", "bike", "drive", unset="auto"),
        ("walk", "bike", "drive", "auto"),
    ),
    "name_visits": Preference(
        "Naming visits", "whether the spots where you stay may go to the geocoder, to be named", _parse_on_off
    ),
    "date_order": Preference(
        "Date order",
        "how I read 03/04: day-first, month-first or ask",
        _choice("day-first", "month-first", unset="ask"),
        ("day-first", "month-first", "ask"),
    ),
    "clock": Preference("Clock", "whether I show times on a 12-hour or a 24-hour clock", _parse_clock, ("12", "24")),
}


def shown(user: User, defaults: Defaults, name: str) -> str:
    _preference(name)
    value = defaults.quiet_hours_of(user) if name == "quiet_hours" else getattr(user.preferences, name)
    if name == "dnd":
        return "; ".join(map(str, user.preferences.dnd)) or "off"
    if name == "brief":
        return f"{value:%H:%M}" if value else "off"
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value or ("ask" if name == "date_order" else "auto"))


def in_words(name: str, text: str, caller: Caller) -> str:
    """Write a value for the settings menu, with any times on the user's kind of clock."""
    if name == "clock":
        return f"{text}-hour"
    return re.sub(r"\d\d:\d\d", lambda found: formatting.time_of_day(time.fromisoformat(found[0]), caller), text)


def parse(name: str, text: str) -> object:
    try:
        return _preference(name).parse(text.strip())
    except ValueError as error:
        raise Refusal(f"{name} {error}.") from None


def _preference(name: str) -> Preference:
    if name not in PREFERENCES:
        raise Refusal(f"There is no setting called “{clip(name, 40)}”. There are: {', '.join(PREFERENCES)}.")
    return PREFERENCES[name]
