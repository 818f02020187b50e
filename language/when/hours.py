"""Reads clock times and hours of the day that have no date: settings, and standing windows."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import time, timedelta
from typing import Any

from core.i18n import _
from core.user import Hours
from language.en import time_rules, words
from language.when.grammar import Parser
from language.when.parts import ClockTime, DayParts, Times
from language.when.reading import scanned
from language.when.scan import scan_text
from language.when.tokens import NUMBER
from language.when.types import Unclear
from language.when.which_hour import DAY, offsets, time_of

assert time_rules  # Importing them declares them.

_MAX_TOKENS = 200
_MAX_WORDS_BESIDE = 3  # A clock's time, as in "here it is 3:15".


def read_clock(text: str) -> time | None:
    """Read a text that is one clock time. An hour with no am or pm is on the 24-hour clock."""
    clock = _whole(text, "setting_time")
    return as_written(clock) if clock and is_possible(clock) else None


def clocks_in(text: str) -> list[time]:
    """Return what a clock may show, given an answer such as "it's 3:15". With no am or pm, that is two times."""
    scan = scanned(f"at {text}" if text.strip().isdecimal() else text)
    parts = [part for found in scan.found for part in found.parts]
    clocks = [clock for part in parts if isinstance(part, Times) for clock in part.clocks]
    if len(clocks) != 1 or not is_possible(clocks[0]) or any(not isinstance(each, Times | DayParts) for each in parts):
        return []
    read = {index for found in scan.found for index in range(found.start, found.end)}
    beside = [token for index, token in enumerate(scan.tokens) if index not in read]
    if len(beside) > _MAX_WORDS_BESIDE or any(token.key == NUMBER for token in beside) or scan.opener:
        return []
    day_part = next((each.parts[0] for each in parts if isinstance(each, DayParts)), None)
    with suppress(Unclear):
        return sorted(time_of(each % DAY) for each in offsets(clocks[0], day_part, None))
    return []


def read_hours(text: str) -> Hours:
    """Read a setting such as "23:00-07:00", "9pm to half past six" or "off", as `read_clock` reads each end."""
    if text.strip().lower() == "off":
        return Hours(time(0), time(0))
    span: Times | None = _whole(text, "setting_span")
    if not (span and span.end and is_possible(span.clocks[0]) and is_possible(span.end)):
        # Translators: It follows the name of a setting.
        raise ValueError(_("should look like 23:00-07:00 or 11pm-7am, or be off"))
    return Hours(as_written(span.clocks[0]), as_written(span.end))


def window_parts(text: str) -> Iterator[object]:
    """Yield what each phrase about a standing window means, passing over all other words."""
    parser, index = _parser(text), 0
    while index < len(parser.tokens):
        matches = parser.matches("window_part", index)
        index = max(matches, default=index + 1)
        meant = matches.get(index, ())
        yield from meant if isinstance(meant, tuple) else (meant,)


def is_possible(clock: ClockTime) -> bool:
    return clock.hour <= 24 and clock.minute < 60 and clock.second < 60


def as_written(clock: ClockTime, *, pm_below: int = 0) -> time:
    """Return a clock's time. An hour with no am or pm is after noon if it is below `pm_below`."""
    hour = clock.hour + 12 if not clock.exact and clock.hour < pm_below else clock.hour
    return time_of(timedelta(hours=hour, minutes=clock.minute, seconds=clock.shift) % DAY)


def _whole(text: str, category: str) -> Any:
    parser = _parser(text)
    return parser.matches(category, 0).get(len(parser.tokens)) if len(parser.tokens) < _MAX_TOKENS else None


def _parser(text: str) -> Parser:
    tokens = scan_text(re.sub(r"(?i)(?<=[ap]m)to", " to", text)).tokens[:_MAX_TOKENS]  # "9pmto7am"

    def is_edge(index: int) -> bool:
        key = tokens[index].key if index < len(tokens) else ""
        return key in words.AFTER_A_TIME or not (key[:1].isalpha() or key == NUMBER)

    return Parser(tokens, is_edge)
