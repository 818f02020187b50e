"""Cuts iCalendar text into its parts without parsing it, so that a broken part loses no other."""

import re
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

FLAGS = re.IGNORECASE | re.MULTILINE
MAX_WORDS_LENGTH = 200
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
_DEFAULT_RULE_PARTS = ("", "INTERVAL=1", "WKST=MO")


def unfolded(text: str) -> str:
    lines = re.sub(r"\n[ \t]", "", text.replace("\0", "").replace("\r\n", "\n")).split("\n")
    return "".join(f"{line.rstrip()}\n" for line in lines if line.strip())


def blocks(text: str, name: str) -> list[str]:
    """Return the text of each component with this name. One that has no END line is left out."""
    pieces = re.split(rf"^BEGIN:{name}\n", text, flags=FLAGS)[1:]
    ends = (re.search(rf"^END:{name}\n", piece, FLAGS) for piece in pieces)
    return [f"BEGIN:{name}\n{end.string[: end.end()]}" for end in ends if end]


def line(text: str, name: str) -> tuple[str, str]:
    """Return the parameters and the value of the first property with this name."""
    found = re.search(rf'^{name}(;(?:"[^"\n]*"|[^:\n"])*)?:(.*)', text, FLAGS)
    return (found[1] or "", found[2].strip()) if found else ("", "")


def value(text: str, name: str) -> str:
    return line(text, name)[1]


def without(text: str, names: str) -> str:
    """Remove the properties whose name matches a pattern."""
    return re.sub(rf"^(?:{names})[;:].*\n", "", text, flags=FLAGS)


def with_line(block: str, new: str) -> str:
    """Add a line at the top of a component."""
    return block.replace("\n", f"\n{new}\n", 1)


def wrapped(text: str) -> str:
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{text}END:VCALENDAR\n"


def without_controls(text: str) -> str:
    """Remove the control characters that iCalendar forbids, and that a terminal would obey."""
    return _CONTROL.sub("", text)


def one_line(text: str, length: int = MAX_WORDS_LENGTH) -> str:
    """Return a title or a location as one line of limited length."""
    parts = (" ".join(without_controls(each).split()) for each in text.splitlines())
    joined = ", ".join(filter(None, parts))
    return joined if len(joined) <= length else joined[: length - 1].rstrip() + "…"


def plain_rule(rule: str, first: date) -> str:
    """Return an RRULE in one spelling, whichever program wrote it: sorted, and less what its first date implies."""
    given = (part.partition("=") for part in rule.upper().split(";") if part not in _DEFAULT_RULE_PARTS)
    parts = {f"{name}={','.join(sorted(values.split(',')))}" for name, _, values in given}
    implied = {
        "FREQ=WEEKLY": {f"BYDAY={WEEKDAYS[first.weekday()]}"},
        "FREQ=MONTHLY": {f"BYMONTHDAY={first.day}"},
        "FREQ=YEARLY": {f"BYMONTH={first.month}", f"BYMONTHDAY={first.day}"},
    }
    for frequency, spare in implied.items():
        if frequency in parts and {part for part in parts if part.startswith("BY")} == spare:
            parts -= spare
    return ";".join(sorted(parts))


def instant(given: date, zone: ZoneInfo) -> datetime:
    """Return a date or a time in UTC. One that has no zone of its own is in `zone`."""
    moment = given if isinstance(given, datetime) else datetime.combine(given, time(0))
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)
