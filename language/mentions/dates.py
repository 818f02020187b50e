"""Puts the date of a remark on the calendar.

A reminder asks where its time is unclear. Nobody wants that for a remark, so this takes the likeliest reading, and
the receipt shows it.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from typing import Literal, get_args

from core.schedule import Repeat, wall_time
from core.user import Caller, DateOrder
from language.en import words as time_words
from language.features import is_a_date
from language.keywords import keywords
from language.when import parts
from language.when.reading import read, scanned
from language.when.resolve import resolve
from language.when.scan import PhraseMatch, Scan
from language.when.slots import Slots
from language.when.types import BeyondLimit, OrderUnknown, ResolveContext, Unclear
from language.when.which_day import shifted
from language.when.which_hour import nearest_to

_PREFIXES = ("", "in ", "at ", "on ", "on the ")  # The tagger leaves these out, and some phrases need them.
_RANGE_OF_DAYS = re.compile(r"\b\w+ ?(?:-|–|to|or) ?(?=\w+ (?:\w+ )?(?:days|weeks)\b)")
_FROM_TODAY = re.compile(r"\b(?:in|within|from now|time)\b", re.IGNORECASE)
_EARLIER = re.compile(r"\b(?:earlier|sooner|early|brought)\b", re.IGNORECASE)
_DOTTED = re.compile(r"\d\d?\.\d\d")
_WEEK = timedelta(days=7)
_JUST_GONE = 320  # Days. A date so far ahead is more likely last month's, and part of the story.
_LONGEST_SHIFT = timedelta(days=366)


@dataclass(frozen=True)
class When:
    day: date
    clock: time | None = None
    whole_month: bool = False  # Only the month was said, and `day` is its first.
    repeat: Repeat | None = None  # Its first turn is on `day`.

    @property
    def words(self) -> str:
        """The date as the time grammar would read it back."""
        return f"{self.day} at {self.clock:%I:%M %p}" if self.clock else str(self.day)


def date_in(pieces: Sequence[str], text: str, speaker: Caller) -> When | None:
    """Return the date that the marked pieces of a remark name, if it is still to come."""
    slots = _slots(pieces)
    if not slots.has_day and pieces and _DOTTED.match(pieces[0]):  # "20.02" may be a time, but here it is the day.
        slots = _slots([f"on {pieces[0]}", *pieces[1:]])
    found = _resolve(slots, text, speaker) if slots.has_day else None
    if found and len(pieces) > 1 and (found.day - speaker.local.date()).days > _JUST_GONE:
        return date_in(pieces[1:], text, speaker) or found
    return found


def with_repeat(due: When | None, text: str, speaker: Caller) -> When | None:
    """Give a remark's date the repeat that is said with it, as in "on the 1st of every month"."""
    scan = scanned(text)
    said = scan.time_words
    dated = [each for each in said if (slots := read(each, speaker).slots).has_day or slots.repeats]
    if len(dated) != 1:
        return due  # The repeat may be of something else.
    reading = read(" ".join(said), speaker, deadline=True)
    rule = reading.schedule.repeat if reading.schedule else None
    if rule is None or rule.unit == "second" or len(rule.times) > 1 or rule.after_done:
        return due
    if not (reading.slots.on_days or reading.slots.has_day):  # "Every month" names no day.
        return due
    first = rule.start.astimezone(speaker.zone)
    return When(first.date(), first.time() if reading.slots.times else None, repeat=rule)


def new_date(pieces: Sequence[str], text: str, speaker: Caller, current: datetime | None) -> When | None:
    """Return where a thing has moved to. What is not said counts from its `current` time."""
    slots = _slots(pieces)
    if current is None:
        return date_in(pieces, text, speaker)
    old = current.astimezone(speaker.zone)
    if slots.times and not (slots.times.end or slots.day_parts) and old.time() != time.min:
        slots = replace(slots, times=parts.Times((nearest_to(slots.times.clocks[0], old.time()),)))
    if slots.delay and not _FROM_TODAY.search(" ".join(pieces)) and not _FROM_TODAY.search(_around(pieces, text)):
        if abs(slots.delay.length.about) > _LONGEST_SHIFT.total_seconds():
            return None
        length = -slots.delay.length if _EARLIER.search(text) else slots.delay.length
        if not length.dated:
            moved = old + timedelta(seconds=length.seconds)
            return When(moved.date(), moved.time())
        slots = replace(slots, delay=None, weekday=None, day=parts.exactly(shifted(old.date(), length)))
    if not slots.has_day:
        return _resolve(replace(slots, day=parts.exactly(old.date())), text, speaker) if slots.times else None
    found = _resolve(slots, text, speaker)
    if found and slots.weekday and not slots.day and slots.weekday.which == "coming":
        # "Moved to Thursday" is the Thursday near its old date, and "the following Thursday" the one after that.
        earliest = old.date() + timedelta(days=1 if {"following", "after"} & set(keywords(text, None)) else -3)
        found = replace(found, day=found.day + _WEEK * max(0, -((found.day - earliest) // _WEEK)))
    return found


def days_in(pieces: Sequence[str]) -> int:
    """Return the days of a length such as "three working days", or 0."""
    delay = _slots(pieces).delay
    return max(0, -(-(delay.length.about + delay.length.workdays * 86400 * 2 // 5) // 86400)) if delay else 0


def day_phrases(text: str) -> list[str]:
    """Return the phrases of a text that the grammar takes for a day."""
    scan = scanned(text)
    timed = {found for run in scan.times for found in run}
    loose = scan.runs([found for found in scan.found if found in timed or is_a_date(scan, found)])
    runs = (run for run in loose if _gathered(run).has_day)
    return [scan.quote(run[0].start, run[-1].end) for run in runs]


def _around(pieces: Sequence[str], text: str) -> str:
    return " ".join(text.partition(pieces[0])[0].split()[-1:])


def _slots(pieces: Sequence[str]) -> Slots:
    return _gathered([found for piece in pieces for found in _phrases(_RANGE_OF_DAYS.sub("", piece))])


def _phrases(piece: str) -> list[PhraseMatch]:
    """Return the time phrases in a piece, read with whichever small word before it explains the most."""

    def explained(scan: Scan) -> tuple[int, bool]:
        lengths = (each.end - each.start for each in scan.found if each.sure > parts.Confidence.NUMBER)
        return sum(lengths) - len(scan.tokens), not any(each.has(parts.For, parts.Until) for each in scan.found)

    piece = re.sub(r"^by (?=\w+ (?:minute|min|hour|day|week|month)s?\b)", "", piece)  # "Delayed by 2 hours".
    scans = [Scan(piece)]
    if explained(scans[0]) < (0, True):
        scans += [Scan(prefix + re.sub(r"^(?:inside|within|another) ", "", piece)) for prefix in _PREFIXES[1:]]
    return [each for each in max(scans, key=explained).found if each.sure > parts.Confidence.NUMBER]


def _gathered(found: Sequence[PhraseMatch]) -> Slots:
    """Return the first day and the first clock time among some phrases. A date goes before a weekday or a length."""
    every = list(_plain_parts(found))
    days = [each for each in every if isinstance(each, parts.Day) and not isinstance(each, parts.Weekday)]
    dated = [
        each for each in days if isinstance(each, parts.EitherOrder) or (isinstance(each, parts.Dates) and each.picks)
    ]
    day = next(iter(dated or days), None)
    weekday = next((each for each in every if isinstance(each, parts.Weekday)), None)
    delay = next((each for each in every if isinstance(each, parts.Delay)), None)
    times = next((each for each in every if isinstance(each, parts.Times)), None)
    day_parts = next((each for each in every if isinstance(each, parts.DayParts)), None)
    if isinstance(day, parts.Dates):
        day = replace(day, picks=day.picks[:1])
    if day == parts.Week(0) and not weekday:
        day = parts.Week(0, (4, 6))  # "This week" ends on Friday, unless that has gone.
    if weekday and isinstance(day, parts.Week) and not day.days:
        day = parts.Week(day.ahead, (weekday.day,))
    if day or (delay and weekday and delay.length.days % 7):
        weekday, delay = None if day else weekday, None
    return Slots(day, weekday, times and replace(times, clocks=times.clocks[:1]), day_parts, delay)


def _plain_parts(found: Sequence[PhraseMatch]) -> Iterator[object]:
    """Yield the parts of some phrases, with "until Friday" as Friday and "for 3 days" as in 3 days."""
    for part in (part for each in found for part in each.parts):
        match part:
            case parts.Until(day, _) | parts.Start(day):
                yield day
            case parts.For(length):
                yield parts.Delay(length)
            case _:
                yield part


def _resolve(slots: Slots, text: str, speaker: Caller) -> When | None:
    said = set(keywords(text, None))
    leaning: Literal["pm"] | None = "pm" if said & time_words.EVENING_TASKS else None
    if slots.day == parts.Week(0, (4, 6)) and speaker.local.weekday() == 6:  # On a Sunday it is the week to come.
        slots = replace(slots, day=parts.Week(1, (4,)))
    orders: Sequence[DateOrder] = [speaker.date_order] if speaker.date_order else get_args(DateOrder)
    day = replace(slots.day, weekday=None) if isinstance(slots.day, parts.Dates) else slots.day
    for attempt in (slots, replace(slots, day=day), replace(slots, day=day, times=None, day_parts=None)):
        moments = []
        for order in orders:  # Of 03/04 and 04/03, the one that comes sooner is likelier.
            with suppress(Unclear, OrderUnknown, BeyondLimit):
                context = ResolveContext(speaker.now, speaker.zone, order, True, leaning)
                moments.append(resolve(attempt, context).schedule.first.astimezone(speaker.zone))
        if moments:
            return _when(min(moments), attempt, speaker)
    return None


def _when(moment: datetime, slots: Slots, speaker: Caller) -> When:
    first = moment.date().replace(day=1)
    is_a_month = isinstance(slots.day, parts.Dates) and not slots.day.picks
    if is_a_month and wall_time(first, time.min, speaker.zone) > speaker.now:
        return When(first, whole_month=True)
    timed = slots.times or (slots.delay and not slots.delay.length.dated)
    return When(moment.date(), moment.time().replace(second=0, microsecond=0) if timed else None)
