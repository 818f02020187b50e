"""Reads where someone says that they are."""

import re

from core.zones import find_zone

_PREAMBLE = re.compile(r"^\s*(?:(?:i['’]?m|i am|i live|we['’]?re|it['’]?s)\s+)?(?:(?:in|near)\s+)?|\s+time\W*$", re.I)


def zone_in(text: str) -> str | None:
    """Find the zone that a few words name, such as "I'm in Berlin"."""
    return find_zone(text) or find_zone(_PREAMBLE.sub("", text))
