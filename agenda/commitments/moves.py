"""Reads where a commitment is to be moved: to a time, or by a length such as "an hour later"."""

import re
from datetime import timedelta

from agenda.commitments import parse
from agenda.commitments.dates import Occurrence, Timing, on_day, yearly
from core.errors import Refusal
from core.i18n import _
from core.schedule import wall_time
from core.user import Caller
from language import when
from language.when.parts import Length
from language.when.which_day import shifted
from storage.commitments import Kind

_FROM = re.compile(r"^from\s.+?\sto\s+", re.IGNORECASE)
_SHIFT = re.compile(
    r"(?:(?P<lead>later|earlier) )?(?P<by>by |for )?(?P<length>(?!in ).+?)"
    r"(?: (?P<way>later|earlier|sooner))?(?:,? (?P<clock>at .+))?"
)
_UNIT = re.compile(r"(?:min(?:ute)?|hour|day|week|fortnight|month|year)s?$")
_MAX_SHIFT_DAYS = 5 * 366


def timing(words: str, kind: Kind, speaker: Caller, current: Occurrence | None) -> Timing:
    """Read a move. In "from Thursday to Friday" only the end counts, and a length counts from `current`."""
    words = _FROM.sub("", " ".join(words.split()))
    if current is None or (found := shift(words, speaker)) is None:
        return parse.timing(words, kind, speaker, current)
    length, clock = found
    if abs(length.about) > _MAX_SHIFT_DAYS * 86400:
        raise Refusal(_("That is a long way. Give me the date instead."))
    day = shifted(current.day, length)
    if clock:
        return parse.timing(f"{day.isoformat()} {clock}", kind, speaker, current)
    if not current.all_day:
        start = wall_time(day, current.at.astimezone(speaker.zone).time(), speaker.zone) if length.dated else current.at
        moved = Timing(start + timedelta(seconds=length.seconds))
    elif length.seconds:
        raise Refusal(_("That has no time of day to count from. Give me one, such as “3pm”."))
    else:
        moved = yearly(day, speaker) if kind == "occasion" else on_day(day, speaker)
    if moved.first <= speaker.now or day < speaker.local.date():
        raise Refusal(_("That would be in the past. Try a time such as “Friday 3pm”."))
    return moved


def shift(words: str, speaker: Caller) -> tuple[Length, str] | None:
    """Return the signed length in "a day earlier at 4pm" or "by 2 hours", and the words of any clock time."""
    found = _SHIFT.fullmatch(" ".join(words.casefold().strip(" .").split()))
    if found is None or not (found["lead"] or found["by"] or found["way"] or _UNIT.search(found["length"])):
        return None
    reading = when.read(f"in {found['length']}", speaker)
    delay = reading.slots.delay
    if delay is None or reading.task or reading.slots != when.Slots(delay=delay):
        return None
    earlier = (found["lead"] or found["way"]) in ("earlier", "sooner")
    return -delay.length if earlier else delay.length, found["clock"] or ""
