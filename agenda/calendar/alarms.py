"""Reads an event's own alarms, and works out when they ring."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from agenda.calendar import repairs
from agenda.calendar.ical_text import instant, line, value, with_line

MAX_ALARMS = 5

_ALARM = "X-BETIMES-ALARM"


def as_properties(block: str) -> str:
    """Return an event with one line in place of each alarm, so that a broken alarm can't break the event."""
    block, alarms = repairs.without_alarms(block)
    # Apple writes ACTION:NONE for "no alarm", and gives an alarm for a place a dummy time.
    wanted = [
        each for each in alarms if value(each, "ACTION").upper() != "NONE" and not value(each, "(?:X-APPLE-)?PROXIMITY")
    ]
    for alarm in wanted[:MAX_ALARMS]:
        parameters, trigger = line(alarm, "TRIGGER")
        related = "END" if "RELATED=END" in parameters.upper() else "START"
        block = with_line(block, f"{_ALARM}:{related}/{trigger}/{value(alarm, 'ACKNOWLEDGED')}")
    return block


def times(component: Any, start: datetime, end: datetime, zone: ZoneInfo) -> Iterator[datetime]:
    """Yield when an occurrence's alarms ring, apart from those that were dismissed elsewhere."""
    given = component.get(_ALARM, [])
    for each in given if isinstance(given, list) else [given]:
        with suppress(ValueError, OverflowError):
            related, trigger, acknowledged = str(each).split("/")
            if (offset := repairs.duration(trigger)) is None:
                moment = instant(datetime.fromisoformat(trigger), zone)
            else:  # Whole days keep the time of day when the clocks change.
                days = timedelta(days=int(offset / timedelta(days=1)))
                local = (end if related == "END" else start).astimezone(zone)
                moment = (local + days).astimezone(UTC) + (offset - days)
            if not acknowledged or instant(datetime.fromisoformat(acknowledged), zone) < moment:
                yield moment
