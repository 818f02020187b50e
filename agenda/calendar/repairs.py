"""Mends what real calendar programs write and the libraries misread. It works on unfolded text."""

import hashlib
import re
from contextlib import suppress
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from core.zones import find_zone

FLAGS = re.IGNORECASE | re.MULTILINE
ZONE_OF_FILE = "X-BETIMES-ZONE"

_TZID = re.compile(r';TZID=("[^"\n]*"|[^;:\n]*)', re.IGNORECASE)
_TZID_LINE = re.compile(r"^TZID:(.*)", FLAGS)
_MIDNIGHT = re.compile(r"^(DTSTART|DTEND|EXDATE|RECURRENCE-ID)\b.*:(\d{8})T000000$", FLAGS)
_DISPLAYED = re.compile(r"\((?:UTC|GMT)[^)]*\)\s*([^,(&]+)")  # "(UTC+01:00) Amsterdam, Berlin".
_AMERICAN = {"eastern": "New_York", "central": "Chicago", "mountain": "Denver", "pacific": "Los_Angeles"}


def value(text: str, name: str) -> str:
    found = re.search(rf'^{name}(?:;(?:"[^"\n]*"|[^:\n"])*)?:(.*)', text, FLAGS)
    return found[1].strip() if found else ""


def zones_in(text: str) -> set[str]:
    return {name.strip('"') for name in _TZID.findall(text)}


def renamed(text: str, name: str, new: str) -> str:
    text = _TZID.sub(lambda found: f";TZID={new}" if found[1].strip('"') == name else found[0], text)
    return _TZID_LINE.sub(lambda found: f"TZID:{new}" if found[1].replace("\\", "") == name else found[0], text)


def unique_name(zone: str) -> str:
    """Return a name made from a zone's definition, since Outlook gives every custom zone the same name."""
    return f"Zone {hashlib.sha256(zone.encode()).hexdigest()[:8]}"


def likely_zone(name: str) -> str | None:
    """Guess the IANA zone for a name that its file does not define."""
    if name.casefold().endswith("/utc"):
        return "UTC"
    if not (found := _DISPLAYED.match(name)):
        return None
    words = found[1].strip()
    american = _AMERICAN.get(words.casefold().removesuffix(" time"))
    return f"America/{american}" if american else find_zone(words)


def mended(block: str, zone_of_file: str) -> str:
    start = value(block, "DTSTART")
    if value(block, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE" and "T000000" in start and not start.endswith("Z"):
        block = _MIDNIGHT.sub(r"\1;VALUE=DATE:\2", block)
    elif "T" in start:
        block = re.sub(r"(?<=UNTIL=)\d{8}\b", lambda day: _end_of(day[0], block), block)
    # Files are merged, so each event carries its own file's default zone.
    return block.replace("\n", f"\n{ZONE_OF_FILE}:{zone_of_file}\n", 1) if zone_of_file else block


def _end_of(day: str, block: str) -> str:
    for name in zones_in(block):
        with suppress(Exception):
            end = datetime.strptime(f"{day} 235959", "%Y%m%d %H%M%S").replace(tzinfo=ZoneInfo(name))
            return f"{end.astimezone(UTC):%Y%m%dT%H%M%SZ}"
    return f"{day}T235959Z"
