"""Each preference by name, with how its value is read from text and shown."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import time
from typing import Any

from agenda import brief_schedule
from core import formatting
from core.errors import Refusal
from core.i18n import (
    LazyText,
    _,
    language_code,
    languages,
    lazy,
    lazy_pgettext,
    locale,
)
from core.message import clip
from core.schedule import EVERY_DAY, WEEKEND, WORKDAYS
from core.user import MAX_NUDGES_A_DAY, Caller, Defaults, Hours, User, Window
from core.zones import plain_name
from language.en import quiet_requests
from language.when.hours import read_clock, read_hours
from language.when.local_words import in_english


@dataclass(frozen=True)
class Preference:
    label: LazyText
    meaning: LazyText
    parse: Callable[[str], Any]
    choices: tuple[str, ...] = ("on", "off")  # What the settings menu offers.


def _parse_on_off(text: str) -> bool:
    values = {"on": True, "yes": True, "true": True, "off": False, "no": False, "false": False}
    if text.lower() not in values:
        # Translators: it follows a setting's name, as do the other "should be" messages. Values stay English.
        raise ValueError(_("should be on or off"))
    return values[text.lower()]


def _whole_number(most: int) -> Callable[[str], int]:
    def parse_number(text: str) -> int:
        if not (text.isdecimal() and len(text) < 6 and 1 <= int(text) <= most):
            raise ValueError(_("should be a number from 1 to {most}", most=most))
        return int(text)

    return parse_number


def _choice(*values: str, unset: str) -> Callable[[str], str | None]:
    """Return a parser that takes one of `values`, or the word `unset` for None."""

    def parse_choice(text: str) -> str | None:
        if text.lower() not in (*values, unset):
            raise ValueError(_("should be {choices}", choices=formatting.listed([*values, unset], "or")))
        return None if text.lower() == unset else text.lower()

    return parse_choice


def _parse_clock(text: str) -> int:
    if not (found := re.fullmatch(r"(?i)(12|24)(?:[- ]?h(?:ours?)?)?", text)):
        raise ValueError(_("should be {choices}", choices=formatting.listed(["12", "24"], "or")))
    return int(found[1])


def _parse_time(text: str) -> time | None:
    if text.lower() in ("off", "on"):
        return brief_schedule.USUAL_TIME if text.lower() == "on" else None
    if (clock := read_clock(text)) is None:
        raise ValueError(_("should be a time such as 07:30, or off"))
    return clock


def _parse_language(text: str) -> str:
    """Read a language's code, or its name in any language that the bot speaks."""
    for code in languages():
        names = {plain_name(locale(each).languages[code]) for each in languages()}
        if language_code(text) == code or names & set(plain_name(text).split()):
            return code
    choices = [f"{code} ({language_name(code)})" for code in languages()]
    raise ValueError(_("should be {choices}", choices=formatting.listed(choices, "or")))


def language_name(code: str) -> str:
    """Return a language's name for itself."""
    return str(locale(code).languages[code])


# Buttons that were sent name a preference and a choice by position, so add new ones only at the ends.
PREFERENCES = {
    "proactive": Preference(lazy("Nudges"), lazy("whether I may speak first"), _parse_on_off),
    "proactive_minutes": Preference(
        lazy("Minutes between nudges"),
        lazy("the shortest gap between nudges"),
        _whole_number(1440),
        ("15", "30", "60", "180"),
    ),
    "quiet_hours": Preference(
        lazy("Quiet hours"),
        lazy("no nudges then; reminders still come"),
        read_hours,
        ("21:00-07:00", "22:00-08:00", "23:00-07:00", "00:00-09:00", "off"),
    ),
    "daily_nudges": Preference(
        lazy("Nudges a day"),
        lazy("nudges a day, before I adjust to your answers; 6 at most"),
        _whole_number(MAX_NUDGES_A_DAY),
        ("1", "2", "4", "6"),
    ),
    "dnd": Preference(
        lazy("Do not disturb"),
        lazy("do-not-disturb windows, such as “weekdays 09:00-12:00; sun”"),
        quiet_requests.parse_windows,
        ("weekdays 09:00-17:00", "weekends", "off"),
    ),
    "tasks": Preference(
        lazy("Background look-ups"), lazy("whether I may look things up in the background"), _parse_on_off
    ),
    "discovery": Preference(lazy("Task suggestions"), lazy("whether I suggest tasks once a day"), _parse_on_off),
    "diary": Preference(lazy("Diary"), lazy("whether I reflect while you are silent"), _parse_on_off),
    "brief": Preference(
        lazy("Daily brief"),
        lazy("when the daily brief comes"),
        _parse_time,
        ("06:30", "07:00", "07:30", "08:00", "09:00", "off"),
    ),
    "research": Preference(
        lazy("Goal research"), lazy("whether goals' titles and steps may go to a search engine"), _parse_on_off
    ),
    "leave_alerts": Preference(
        lazy("When to leave"), lazy("whether I say when to leave for a calendar event"), _parse_on_off
    ),
    "travel_mode": Preference(
        lazy("Getting around"),
        lazy("walk, bike or drive; auto goes by the distance"),
        _choice("walk", "bike", "drive", unset="auto"),
        ("walk", "bike", "drive", "auto"),
    ),
    "name_visits": Preference(
        lazy("Naming visits"),
        lazy("whether the spots where you stay may go to the geocoder, to be named"),
        _parse_on_off,
    ),
    "date_order": Preference(
        lazy("Date order"),
        lazy("how I read 03/04: day-first, month-first or ask"),
        _choice("day-first", "month-first", unset="ask"),
        ("day-first", "month-first", "ask"),
    ),
    "clock": Preference(
        lazy_pgettext("setting", "Clock"),
        lazy("whether I show times on a 12-hour or a 24-hour clock"),
        _parse_clock,
        ("12", "24"),
    ),
    "language": Preference(lazy("Language"), lazy("the language that I speak"), _parse_language, ()),
}
# A value as it is typed and stored, and as it is shown. Either may be typed.
_VALUE_NAMES = {
    "on": lazy_pgettext("value of a setting", "on"),
    "off": lazy_pgettext("value of a setting", "off"),
    "ask": lazy_pgettext("value of a setting", "ask"),
    "auto": lazy_pgettext("value of a setting", "auto"),
    "walk": lazy_pgettext("value of a setting", "walk"),
    "bike": lazy_pgettext("value of a setting", "bike"),
    "drive": lazy_pgettext("value of a setting", "drive"),
    "day-first": lazy_pgettext("value of a setting", "day-first"),
    "month-first": lazy_pgettext("value of a setting", "month-first"),
}


def value_of(user: User, defaults: Defaults, name: str) -> Any:
    """Return the value that holds for a user, which may be the operator's."""
    _preference(name)
    if name == "quiet_hours":
        return defaults.quiet_hours_of(user)
    return defaults.language_of(user) if name == "language" else getattr(user.preferences, name)


def shown(user: User, defaults: Defaults, name: str) -> str:
    """Return a user's value as it is typed, in English."""
    return _as_typed(name, value_of(user, defaults, name))


def in_words(name: str, value: Any, caller: Caller) -> str:
    """Write a value in the user's language, with any times on their kind of clock."""
    if (text := _as_typed(name, value)) in _VALUE_NAMES:
        return _(_VALUE_NAMES[text])
    match name:
        case "clock":
            return _("{count}-hour", count=text)
        case "language":
            return language_name(value)
        case "brief":
            return formatting.time_of_day(value, caller)
        case "quiet_hours":
            return _hours_in_words(value, caller)
        case "dnd":
            return "; ".join(_window_in_words(each, caller) for each in value)
    return text


def _as_typed(name: str, value: Any) -> str:
    if name == "dnd":
        return "; ".join(map(str, value)) or "off"
    if name == "brief":
        return f"{value:%H:%M}" if value else "off"
    if isinstance(value, bool):
        return "on" if value else "off"
    return str(value or ("ask" if name == "date_order" else "auto"))


def _hours_in_words(hours: Hours, caller: Caller) -> str:
    return f"{formatting.time_of_day(hours.start, caller)}-{formatting.time_of_day(hours.end, caller)}"


def _window_in_words(window: Window, caller: Caller) -> str:
    names = [formatting.weekday(day, short=True) for day in window.weekdays]
    if window.last_day:
        days = formatting.day(caller.midnight(window.last_day), caller)
    elif window.weekdays == EVERY_DAY:
        days = "" if window.hours else f"{names[0]}-{names[-1]}"
    else:
        days = {WORKDAYS: _("weekdays"), WEEKEND: _("weekends")}.get(window.weekdays, " ".join(names))
    return f"{days} {_hours_in_words(window.hours, caller)}".strip() if window.hours else days


def parse(name: str, text: str) -> object:
    """Read a preference's value as it was typed, or raise Refusal."""
    typed = next((value for value, shown in _VALUE_NAMES.items() if plain_name(_(shown)) == plain_name(text)), None)
    try:
        return _preference(name).parse(typed or (in_english(text) if name == "dnd" else text.strip()))
    except ValueError as error:
        # Translators: {problem} is one of the "should be" messages.
        raise Refusal(_("{setting} {problem}.", setting=name, problem=error)) from None


def _preference(name: str) -> Preference:
    if name not in PREFERENCES:
        raise Refusal(
            _(
                "There is no setting called “{name}”. There are: {settings}.",
                name=clip(name, 40),
                settings=", ".join(PREFERENCES),
            )
        )
    return PREFERENCES[name]
