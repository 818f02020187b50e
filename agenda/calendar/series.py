"""Groups a calendar's events into series, and merges a new file's with those that are known."""

import hashlib
import re
from collections.abc import Collection

from agenda.calendar import repairs
from agenda.calendar.ical_text import FLAGS, blocks, line, value, with_line, without

# The text of each event by UID, and then by the occurrence that it overrides. The series itself is under "".
Series = dict[str, dict[str, str]]

_SESSION = "#session-"


def stored(text: str) -> Series:
    return _grouped(blocks(text, "VEVENT"))


def incoming(text: str, owners: Collection[str]) -> Series:
    """Return the series of a new text, mended. What its owner has declined counts as cancelled."""
    zone = value(text, "X-WR-TIMEZONE")
    zone = zone if zone and repairs.is_iana_zone(zone) else ""
    # Google names a person's main calendar after their address.
    addresses = {each.casefold() for each in (*owners, value(text, "X-WR-CALNAME")) if "@" in each}
    events = (_cancelled(each) if _is_declined(each, addresses) else each for each in blocks(text, "VEVENT"))
    return _grouped([repairs.mended(each, zone) for each in events])


def merged(known: Series, new: Series, *, cancelling: bool) -> Series:
    """Return both, with the newer version of each event. An old invitation may come after a newer one."""
    series, replaced = dict(known), set()
    for uid, parts in new.items():
        before = known.get(uid, {})
        if cancelling:
            parts = {key: _cancelled(before.get(key, each)) for key, each in parts.items()}
        newer = {key: each for key, each in parts.items() if _version(each) >= _version(before.get(key, ""))}
        series[uid] = newer if "" in newer else before | newer  # A change to one occurrence comes without its series.
        replaced |= {uid} if "" in newer else set()
    return {uid: parts for uid, parts in series.items() if uid in new or uid.partition(_SESSION)[0] not in replaced}


def with_head(parts: dict[str, str]) -> dict[str, str]:
    """Return a series in which a change to many occurrences stands for the series itself, if that is missing."""
    if "" not in parts:
        for key, block in sorted(parts.items()):
            if "THISANDFUTURE" in line(block, "RECURRENCE-ID")[0].upper() or value(block, "RDATE"):
                return {"": without(block, "RECURRENCE-ID")} | {other: parts[other] for other in parts if other != key}
    return parts


def _grouped(events: list[str]) -> Series:
    """Group events. Of two versions the later counts, but the same version at another time is another session."""
    series: Series = {}
    for block in sorted(reversed(events), key=_version, reverse=True):
        uid = value(block, "UID") or hashlib.sha256(block.encode()).hexdigest()
        key, start = value(block, "RECURRENCE-ID"), value(block, "DTSTART")
        first = series.setdefault(uid, {}).setdefault(key, block)
        if first is not block and not key and _version(first) == _version(block) and value(first, "DTSTART") != start:
            session = f"{uid}{_SESSION}{start}"
            series.setdefault(session, {"": with_line(without(block, "UID"), f"UID:{session}")})
    return series


def _version(block: str) -> str:
    return value(block, "SEQUENCE").zfill(9)


def _cancelled(block: str) -> str:
    return with_line(without(block, "STATUS"), "STATUS:CANCELLED")


def _is_declined(block: str, addresses: set[str]) -> bool:
    for attendee in re.findall(r'^ATTENDEE;.*PARTSTAT="?DECLINED.*', block, FLAGS) if addresses else ():
        parameters, address = line(attendee.casefold(), "attendee")
        if addresses & {address.removeprefix("mailto:"), *re.findall(r';email="?([^;"]+)', parameters)}:
            return True
    return False
