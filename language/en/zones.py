"""Reads where someone says that they are."""

import re

from core.zones import find_zone

_PREAMBLE = re.compile(
    r"^\s*(?:(?:i['’]?m|i am|i live|we['’]?re|it['’]?s)\s+)?(?P<where>(?:in|near)\s+)?|\s+(?:time|now)\W*$", re.I
)


def zone_in(text: str) -> str | None:
    """Find the zone that a few words name, such as "I'm in Berlin"."""
    return find_zone(text) or find_zone(town_in(text))


def town_in(text: str) -> str:
    """Return the name in "I'm in Berlin now", or else the whole text."""
    return _PREAMBLE.sub("", text).strip(" .!")


def says_where(text: str) -> bool:
    """Whether a text opens as "I live in" does."""
    return any(each["where"] for each in _PREAMBLE.finditer(text))
