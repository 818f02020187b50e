"""Mends what real calendar programs write and the libraries misread. It works on unfolded text."""

import hashlib
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

import icalendar

from agenda.calendar.ical_text import FLAGS, blocks, line, value, with_line, without, wrapped
from core.zones import find_zone

ZONE_OF_FILE = "X-BETIMES-ZONE"

_TZID = re.compile(r';TZID=("[^"\n]*"|[^;:\n]*)', re.IGNORECASE)
_TZID_LINE = re.compile(r"^TZID:(.*)", FLAGS)
_TIMES = "DTSTART|DTEND|EXDATE|RDATE|RECURRENCE-ID"
_MIDNIGHT = re.compile(r"^(DTSTART|DTEND|EXDATE|RECURRENCE-ID)\b.*:(\d{8})T000000$", FLAGS)
_ZONED_DATE = re.compile(rf"^({_TIMES});.*TZID=.*:(\d{{8}}(?:,\d{{8}})*)$", FLAGS)
_SPACELESS = re.compile(rf'^((?:{_TIMES}|RRULE|EXRULE|DURATION)(?:;(?:"[^"\n]*"|[^:\n"])*)?:)(.*)\n', FLAGS)
# "(UTC+01:00) Amsterdam, Berlin", or only the offset.
_DISPLAYED = re.compile(r"\(?((?:UTC|GMT)?\s*(?:[-+]\s*\d{1,2}(?:[:.]?\d\d)?)?)\s*(?:\)\s*(.*))?", re.IGNORECASE)
_AMERICAN = {"eastern": "New_York", "central": "Chicago", "mountain": "Denver", "pacific": "Los_Angeles"}
_UNITS = {"W": 7 * 86400, "D": 86400, "H": 3600, "M": 60, "S": 1}
_UNUSED = "DESCRIPTION|X-ALT-DESC|ATTACH|ATTENDEE|ORGANIZER"  # Most of a real feed's size.


def with_zones(text: str, known: list[str]) -> tuple[str, list[str], list[str]]:
    """Have icalendar know only these zones. Return the text with names repaired, all zones, and unknown names."""
    icalendar.timezone.tzp.use_zoneinfo()
    text = _TZID.sub(_trimmed, _TZID_LINE.sub(lambda found: f"TZID:{found[1].strip()}", text))
    for zone in blocks(text, "VTIMEZONE"):
        name = value(zone, "TZID")
        if name.casefold().startswith("custom") or (
            any(value(each, "TZID") == name and each != zone for each in known) and not is_iana_zone(name)
        ):
            text = _renamed(text, name.replace("\\", ""), _unique_name(zone))
    zones, unknown = list(dict.fromkeys(known + blocks(text, "VTIMEZONE"))), []
    for zone in zones:
        if not is_iana_zone(value(zone, "TZID")):
            with suppress(Exception):
                icalendar.Calendar.from_ical(wrapped(zone))
    for name in _zones_in(text):
        if _zone(name):
            continue
        if likely := _likely_zone(name):
            text = _renamed(text, name, likely)
        else:
            unknown.append(name)
    return text, zones, sorted(unknown)


def is_iana_zone(name: str) -> bool:
    with suppress(Exception):
        return bool(ZoneInfo(name))
    return False


def mended(block: str, zone_of_file: str) -> str:
    """Return an event as the libraries can read it, without the properties that are never used."""
    block, alarms = without_alarms(without(block, _UNUSED))
    block = _ZONED_DATE.sub(r"\1;VALUE=DATE:\2", _SPACELESS.sub(_tidied, block))
    if (length := duration(value(block, "DURATION"))) is not None:
        sign, length = "-" if length < timedelta(0) else "", abs(length)
        block = with_line(without(block, "DURATION"), f"DURATION:{sign}P{length.days}DT{length.seconds}S")
    start = value(block, "DTSTART")
    if value(block, "X-MICROSOFT-CDO-ALLDAYEVENT").upper() == "TRUE" and "T000000" in start and not start.endswith("Z"):
        block = _MIDNIGHT.sub(r"\1;VALUE=DATE:\2", block)
    elif "T" in start:
        block = re.sub(r"(?<=UNTIL=)(\d{8})(T\d{6})?\b", lambda end: _in_utc(end, block, zone_of_file), block)
    # Files are merged, so each event carries its own file's default zone.
    block = with_line(block, f"{ZONE_OF_FILE}:{zone_of_file}") if zone_of_file else block
    # Alarms go last, since they have properties of the same names as the event's.
    return f"{block[: -len('END:VEVENT') - 1]}{''.join(alarms)}END:VEVENT\n"


def without_alarms(block: str) -> tuple[str, list[str]]:
    """Return an event less its alarms, and those."""
    own, *pieces = re.split(r"^BEGIN:VALARM\n", block, flags=FLAGS)
    alarms = []
    for piece in pieces:
        alarm, *rest = re.split(r"^END:VALARM\n", piece, maxsplit=1, flags=FLAGS)
        alarms += [f"BEGIN:VALARM\n{alarm}END:VALARM\n"] if rest else []
        own += rest[0] if rest else "END:VEVENT\n" if piece is pieces[-1] else ""
    return own, alarms


def duration(text: str) -> timedelta | None:
    """Read a length of time, wherever its T stands and whichever units it mixes. Months are not lengths."""
    text = text.upper()
    if not re.fullmatch(r"[-+]?P(?:T?\d{1,8}[WDHMS]){1,5}T?", text) or re.match(r"[^TH]*M", text):
        return None
    length = timedelta(seconds=sum(int(number) * _UNITS[unit] for number, unit in re.findall(r"(\d+)(\D)", text)))
    return -length if text.startswith("-") else length


def _tidied(found: re.Match[str]) -> str:
    """Return a property without spaces and empty items, or nothing if no value is left."""
    tidy = re.sub(r"[,;]+(?=;)|,+(?=,)", "", "".join(found[2].split())).strip(",;")
    return f"{found[1]}{tidy}\n" if tidy else ""


def _in_utc(until: re.Match[str], block: str, zone_of_file: str) -> str:
    """Return a rule's end, given as a date or a local time, in UTC."""
    parameters, start = line(block, "DTSTART")
    name = next(iter(_zones_in(parameters)), "" if start.endswith("Z") else zone_of_file)
    local = f"{until[1]}{until[2] or 'T235959'}"
    if name and (zone := _zone(name)):
        with suppress(ValueError, OverflowError):
            return f"{datetime.strptime(local, '%Y%m%dT%H%M%S').replace(tzinfo=zone).astimezone(UTC):%Y%m%dT%H%M%SZ}"
    return f"{local}Z" if start.endswith("Z") else local


def _zone(name: str) -> tzinfo | None:
    with suppress(Exception):
        return icalendar.timezone.tzp.timezone(name)
    return None


def _zones_in(text: str) -> set[str]:
    return {name.strip('"') for name in _TZID.findall(text)}


def _trimmed(parameter: re.Match[str]) -> str:
    name = parameter[1].strip('"').strip()
    return f';TZID="{name}"' if parameter[1].startswith('"') else f";TZID={name}"


def _renamed(text: str, name: str, new: str) -> str:
    text = _TZID.sub(lambda found: f";TZID={new}" if found[1].strip('"') == name else found[0], text)
    return _TZID_LINE.sub(lambda found: f"TZID:{new}" if found[1].replace("\\", "") == name else found[0], text)


def _unique_name(zone: str) -> str:
    """Return a name made from a zone's definition, since Outlook gives every custom zone the same name."""
    return f"Zone {hashlib.sha256(zone.encode()).hexdigest()[:8]}"


def _likely_zone(name: str) -> str | None:
    """Guess the IANA zone for a name that its file does not define: by the first known city, or else the offset."""
    if name.casefold().endswith("/utc"):
        return "UTC"
    found = _DISPLAYED.fullmatch(name)
    offset, cities = (found[1], found[2] or "") if found else ("", name if "," in name else "")
    for city in re.split(r"[,/(&]", cities):
        if american := _AMERICAN.get(city.strip().casefold().removesuffix(" time")):
            return f"America/{american}"
        if city.strip() and (zone := find_zone(city)):
            return zone
    return find_zone(offset.replace(".", ":")) if offset else None
