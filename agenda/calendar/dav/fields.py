"""Puts a commitment in its event's terms, and back."""

import hashlib
from dataclasses import replace
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from agenda.calendar.export import commitment_starts
from agenda.calendar.ical_text import one_line, plain_rule
from agenda.calendar.types import MAX_TITLE_LENGTH, NO_TITLE, OWN_UID_PREFIX
from agenda.commitments import dates, wording
from agenda.commitments.dates import Timing
from core.calendar_event import SharedFields, Start
from core.i18n import _
from core.schedule import EVERY_DAY, Pick, wall_time
from core.user import Caller
from storage.commitments import Commitment


def uid_of(commitment: Commitment) -> str:
    """Return the UID of a commitment's event. It is never stored first, so no crash or restore can make two."""
    return OWN_UID_PREFIX + _digest(commitment.id, commitment.at.timestamp())


def fingerprint(c: Commitment) -> str:
    """Return a text that changes whenever the event might have to. A version would not do: Undo takes that back."""
    return _digest(c.title, c.place, c.due_at and c.due_at.timestamp(), c.day, c.repeat, belongs_in_calendar(c))


def belongs_in_calendar(commitment: Commitment) -> bool:
    """Whether the user added a commitment with a date, and has not cancelled it. What is done stays, as a record."""
    dated = commitment.due_at is not None and not commitment.whole_month
    return commitment.asked and dated and commitment.status in ("open", "done")


def fields_of(commitment: Commitment) -> SharedFields | None:
    """Return what a commitment's event should say, or None if it should have none."""
    if not belongs_in_calendar(commitment):
        return None
    title = one_line(commitment.title, MAX_TITLE_LENGTH) or NO_TITLE
    return SharedFields(title, one_line(commitment.place), _start(commitment))


def shown_title(fields: SharedFields) -> str:
    return _("Untitled event") if fields.title == NO_TITLE else fields.title


def following(commitment: Commitment, here: SharedFields, wanted: SharedFields, caller: Caller) -> Commitment | None:
    """Return a commitment changed to have the wanted fields, or None if no commitment can repeat in that way."""
    if wanted.title != here.title:
        commitment = wording.titled(commitment, shown_title(wanted))
    if wanted.place != here.place:
        commitment = replace(commitment, place=wanted.place)
    if (wanted.title, wanted.place) != (here.title, here.place):  # Anyone who shares the calendar may have written it.
        commitment = replace(commitment, forwarded=True)
    if wanted.start == here.start:
        return commitment
    try:
        moved = dates.timed(commitment, _timing(commitment, wanted.start, caller))
        return replace(moved, moves=moved.moves + 1) if _start(moved) == wanted.start else None
    except (ValueError, OverflowError):
        return None


def _timing(commitment: Commitment, start: Start, caller: Caller) -> Timing:
    """Return a start as a timing, with the commitment's own repeat shifted to it if it has a rule."""
    rule, timed = commitment.repeat if start.rule else None, "T" in start.first
    first = datetime.fromisoformat(start.first) if timed else None
    if rule:
        zone = ZoneInfo(rule.zone)
        begins = first or wall_time(date.fromisoformat(start.first), rule.times[0], zone)
        local = begins.astimezone(zone)
        by_date = len(rule.picks) == 1 and rule.picks[0].among == EVERY_DAY and rule.picks[0].n > 0
        rule = replace(
            rule,
            start=begins,
            times=(local.time(),),
            weekdays=(local.weekday(),) if len(rule.weekdays) == 1 else rule.weekdays,
            picks=(Pick(local.day),) if by_date else rule.picks,
            month=rule.month and local.month,
        )
    return Timing(first, repeat=rule) if first else dates.on_day(date.fromisoformat(start.first), caller, rule)


def _start(commitment: Commitment) -> Start:
    (first, rule), *later = commitment_starts(commitment)
    also = [each for each, _rule in later]
    if later:  # Perhaps only the first was moved, and a rule gives the rest.
        second = also[0]
        rest = replace(commitment, due_at=second) if isinstance(second, datetime) else replace(commitment, day=second)
        if (series := next(commitment_starts(rest)))[1]:
            also, (first, rule) = [first], series
    zone = commitment.repeat.zone if commitment.repeat and rule else ""
    return Start(_named(first), rule and plain_rule(rule, first), tuple(sorted(map(_named, also))), zone=zone)


def _named(start: date) -> str:
    return (start.astimezone(UTC).replace(microsecond=0) if isinstance(start, datetime) else start).isoformat()


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
