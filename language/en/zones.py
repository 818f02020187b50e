"""Reads where someone says that they are."""

import re

from core.zones import find_zone, find_zone_in_any_language, local_names, plain_name
from language.word_list import current_word_list

_PREAMBLE = re.compile(
    r"^\s*(?:(?:i['’]?m|i am|i live|we['’]?re|it['’]?s)\s+)?(?P<where>(?:in|near)\s+)?|\s+(?:time|now)\W*$", re.I
)
_MIN_STEM = 4


def zone_in(text: str) -> str | None:
    """Find the zone that a few words name, such as "I'm in Berlin" or "vivo en Moscú"."""
    town = town_in(text)
    return find_zone(text) or find_zone(town) or find_zone_in_any_language(town) or _inflected(text)


def town_in(text: str) -> str:
    """Return the name in "I'm in Berlin now", or else the whole text."""
    return _after_local_preamble(text) or _PREAMBLE.sub("", text).strip(" .!")


def says_where(text: str) -> bool:
    """Whether a text opens as "I live in" does."""
    return bool(_after_local_preamble(text)) or any(each["where"] for each in _PREAMBLE.finditer(text))


def _after_local_preamble(text: str) -> str:
    words, local = text.split(), current_word_list()
    lengths = (n for n in (3, 2, 1) if local and plain_name(" ".join(words[:n])) in local.before_a_town)
    return " ".join(words[n:]).strip(" .!") if (n := next(lengths, 0)) else ""


def _inflected(text: str) -> str | None:
    """Find a city whose last letter a preposition has changed or added: "в Москве", "в Берлине"."""
    stem = plain_name(_after_local_preamble(text))[:-1]
    zones = (
        {zone for name, zone in local_names().items() if stem in (name, name[:-1])} if len(stem) >= _MIN_STEM else ()
    )
    return next(iter(zones)) if len(zones) == 1 and not stem.isascii() else None
