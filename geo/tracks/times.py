"""Reads the times in a track. An ambiguous value is read in the style of the rest of the file."""

import re
import warnings
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime

_NUMBER = re.compile(r"\d+([.,]\d+)?(e\+?\d+)?", re.IGNORECASE)
_GROUPED = re.compile(r"\d{1,3}([,.'’\s]\d{3}){3,}([.,]\d{1,2})?")
_ROUNDED = re.compile(r"\d[.,]?\d{0,7}e\+?\d+", re.IGNORECASE)
_COMPACT = re.compile(r"20[0-9]{2}[01]\d[0-3]\d[0-2]\d[0-5]\d[0-5]\d")
_YEAR_LAST = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b")
_CLOCK = re.compile(r"\d:\d\d")
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC)(?=[+-]\d)")
_DEFAULTS = (datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03"))
_ADVICE = "Write times like 2027-01-31T14:05:00Z, or as Unix seconds"


@dataclass(frozen=True)
class Style:
    day_first: bool | None  # None if no date shows the order.
    serial: bool  # The times are a spreadsheet's day counts.


def detect_style(texts: list[str]) -> Style:
    dates = [match for text in texts if (match := _YEAR_LAST.match(text))]
    orders = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[3])) > 12}
    if not orders and all(date[2] == "." for date in dates):
        orders = {True}
    serial = all(re.fullmatch(r"[3-6]\d{4}([.,]\d+)?", text) for text in texts) and any(len(t) > 5 for t in texts)
    return Style(orders.pop() if len(orders) == 1 else None, serial)


def read(text: str, style: Style) -> datetime:
    """Parse a time, which is naive if the text names no zone. Raise a ValueError worded for the user."""
    if style.serial or _ROUNDED.fullmatch(text):
        raise ValueError(f"the time {text[:40]!r} was rounded or made a day count by a spreadsheet. {_ADVICE}")
    if style.day_first is None and (date := _YEAR_LAST.match(text)) and int(date[1]) != int(date[3]):
        raise ValueError(f"{text[:40]!r} could have the day or the month first. {_ADVICE}")
    with suppress(ValueError, OverflowError, OSError, Warning):
        if len(text) <= 64 and 1970 <= (moment := _parse(text, bool(style.day_first))).year <= 2999:
            return moment
    raise ValueError(f"can't read {text[:40]!r} as a date and time. {_ADVICE}")


def _parse(text: str, day_first: bool) -> datetime:
    if _GROUPED.fullmatch(text):
        text = re.sub(r"\D(?=\d{3})", "", text)
    if _COMPACT.fullmatch(text):
        return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        # Seconds, or milli-, micro- or nanoseconds: for any date since 1973 the size tells.
        return datetime.fromtimestamp(number / 1000 ** sum(number > size for size in (1e11, 1e14, 1e17)), UTC)
    if len(text) > len("2027-01-31"):
        with suppress(ValueError):
            return datetime.fromisoformat(text)
    return _parse_with_dateutil(text, day_first and bool(_YEAR_LAST.match(text)))


def _parse_with_dateutil(text: str, day_first: bool) -> datetime:
    from dateutil import parser

    text = _NAMED_OFFSET.sub("", text)  # dateutil would turn the sign of "GMT+2" round.
    with warnings.catch_warnings(action="error"):  # It only warns of a zone that it doesn't know.
        # It also fills in what is missing, so a whole date is one that two defaults agree on.
        one, other = (parser.parse(text, dayfirst=day_first, default=day) for day in _DEFAULTS)
    if one != other or not _CLOCK.search(text):
        raise ValueError(text)
    return one
